#include "kinds/stencils/ready/formula_tokens.h"

#include "base/text.h"
#include "kinds/stencils/ready/model_draft.h"

#include <fmt/format.h>

namespace tessera::ready {
namespace {

std::string_view afterBlanksAndComments(std::string_view text) {
    while (true) {
        text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
        if (text.starts_with("//")) {
            text.remove_prefix(std::min(text.find('\n'), text.size()));
        } else if (const std::size_t end = text.starts_with("/*") ? text.find("*/", 2) : 0;
                   end == std::string::npos) {
            throw InputError("a comment is not closed");
        } else if (end > 0) {
            text.remove_prefix(end + 2);
        } else {
            return text;
        }
    }
}

} // namespace

bool startsNumber(std::string_view word) {
    word.remove_prefix(word.starts_with('.') ? 1 : 0);
    return !word.empty() && word[0] >= '0' && word[0] <= '9';
}

FormulaTokens::FormulaTokens(std::string_view text)
    : text_(text), at_(text.size() - afterBlanksAndComments(text).size()) {}

std::string_view FormulaTokens::peek() const {
    constexpr std::size_t kLongestCWord = 100;
    const std::string_view rest = text_.substr(at_);
    const bool isNumber = startsNumber(rest);
    const auto continuesNumber = [&](std::size_t at) {
        return rest[at] == '.' || ((rest[at] == '+' || rest[at] == '-') &&
                                   (rest[at - 1] == 'e' || rest[at - 1] == 'E'));
    };
    std::size_t length = 0;
    while (length < rest.size() &&
           (isNameLetter(rest[length]) || (isNumber && continuesNumber(length)))) {
        if (++length > kLongestCWord) {
            throw InputError(fmt::format("a word passes the limit of {} letters", kLongestCWord));
        }
    }
    for (const std::string_view pair : {"<=", ">=", "==", "!=", "&&", "||",
                                        "+=", "-=", "*=", "/=", "%=", "++", "--", "<<", ">>"}) {
        length = rest.starts_with(pair) ? 2 : length;
    }
    return rest.substr(0, std::max<std::size_t>(length, 1));
}

std::string_view FormulaTokens::take() {
    const std::string_view word = peek();
    const std::size_t end =
        text_.size() - afterBlanksAndComments(text_.substr(at_ + word.size())).size();
    spend(static_cast<Index>(end - at_));
    at_ = end;
    return word;
}

bool FormulaTokens::accept(std::string_view word) {
    return peek() == word && take() == word;
}

void FormulaTokens::expect(std::string_view word) {
    if (!accept(word)) {
        expected(inQuotes(word));
    }
}

std::string FormulaTokens::takeName() {
    if (peek().empty() || !isNameLetter(peek()[0]) || startsNumber(peek())) {
        expected("a name or a value");
    }
    return std::string(take());
}

void FormulaTokens::expected(std::string_view what) const {
    const std::string_view word = peek();
    for (const auto& [symbol, construct] : {std::pair("#", "a preprocessor directive (#)"),
                                            {".", "a vector's component (.x)"},
                                            {"&", "the operator &"},
                                            {"|", "the operator |"},
                                            {"^", "the operator ^"},
                                            {"~", "the operator ~"},
                                            {"<<", "the operator <<"},
                                            {">>", "the operator >>"}}) {
        if (word == symbol) {
            throw InputError(fmt::format("{} cannot be imported", construct));
        }
    }
    throw InputError(
        fmt::format("expected {}, not {}", what, word.empty() ? "the end" : inQuotes(word)));
}

void FormulaTokens::skipPast(std::string_view close) {
    for (Index depth = 0; depth > 0 || !accept(close);) {
        if (peek().empty()) {
            expected(inQuotes(close));
        }
        const std::string_view word = take();
        depth += (word == "(" || word == "{" ? 1 : 0) - (word == ")" || word == "}" ? 1 : 0);
    }
}

Index FormulaTokens::line() const {
    return 1 + std::ranges::count(text_.substr(0, at_), '\n');
}

void FormulaTokens::spend(Index effort) {
    constexpr Index kMostFormulaEffort = 1 << 19;
    effort_ += effort;
    if (effort_ > kMostFormulaEffort) {
        throw InputError("with its loops and branches written out, it passes the limit of 512 KiB");
    }
}

} // namespace tessera::ready
