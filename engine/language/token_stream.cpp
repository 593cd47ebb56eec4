#include "language/token_stream.h"

#include <fmt/format.h>

#include <utility>

namespace tessera {
namespace {

constexpr std::size_t kLongestName = 100;
constexpr std::string_view kNameLetters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
constexpr std::string_view kNumerals = "0123456789";

bool isNumeralAt(std::string_view text, std::size_t at) {
    return at < text.size() && kNumerals.find(text[at]) != std::string::npos;
}

} // namespace

Token TokenStream::take() {
    takenUpTo_ = at_;
    return std::exchange(next_, scan());
}

bool TokenStream::accept(std::string_view word) {
    return sees(word) && take().text == word;
}

void TokenStream::expect(std::string_view word) {
    if (!accept(word)) {
        expected(inQuotes(word));
    }
}

Token TokenStream::expect(Token::Kind kind, std::string_view what) {
    if (next_.kind != kind) {
        expected(what);
    }
    return take();
}

void TokenStream::expected(std::string_view what) const {
    source_.fail(next_.place,
                 fmt::format("expected {}, not {}", what,
                             next_.kind == Token::Kind::End ? "the end" : inQuotes(next_.text)));
}

void TokenStream::moveTo(Place place) {
    at_ = place;
    next_ = scan();
}

std::unique_ptr<int, void (*)(int*)> TokenStream::deeper() {
    if (++nesting_ > lexicon_.deepestNesting) {
        source_.fail(next_.place,
                     fmt::format("nesting passes the limit of {} levels", lexicon_.deepestNesting));
    }
    return {&nesting_, [](int* nesting) { --*nesting; }};
}

std::size_t TokenStream::endOfNumber() const {
    const std::string_view text = source_.text();
    const auto afterDigits = [&](std::size_t from) {
        return std::min(text.find_first_not_of(kNumerals, from), text.size());
    };
    std::size_t end = afterDigits(at_);
    if (text.substr(end, 1) == "." && text.substr(end, 2) != "..") {
        end = afterDigits(end + 1);
    }
    if (lowerCase(text.substr(end, 1)) == "e") {
        const std::size_t digits = end + (isNumeralAt(text, end + 1) ? 1 : 2);
        end = isNumeralAt(text, digits) ? afterDigits(digits) : end;
    }
    return end;
}

void TokenStream::skipBlanksAndComments() {
    const std::string_view text = source_.text();
    for (;;) {
        at_ = std::min(text.find_first_not_of(" \t\n\f", at_), text.size());
        if (text.substr(at_).starts_with(lexicon_.lineComment)) {
            at_ = text.find('\n', at_);
        } else if (!lexicon_.blockComments || text.substr(at_, 2) != "/*") {
            return;
        } else if (const std::size_t end = text.find("*/", at_ + 2); end != std::string::npos) {
            at_ = end + 2;
        } else {
            source_.fail(at_, "this comment is never closed");
        }
    }
}

Token TokenStream::scanText() {
    const std::string_view text = source_.text();
    Token token{Token::Kind::Text, "", at_};
    while (++at_ < text.size() && (lexicon_.longTexts || text[at_] != '\n')) {
        if (text[at_] == '"') {
            ++at_;
            return token;
        }
        const std::string_view pair = text.substr(at_, 2);
        at_ += lexicon_.longTexts && (pair == R"(\")" || pair == R"(\\)") ? 1 : 0;
        token.text += text[at_];
    }
    source_.fail(token.place, lexicon_.longTexts ? "this text has no closing quote"
                                                 : "this text has no closing quote on its line");
}

Token TokenStream::scan() {
    const std::string_view text = source_.text();
    const auto skipTo = [&](std::size_t found) { at_ = std::min(found, text.size()); };
    skipBlanksAndComments();
    const Place start = at_;
    const auto upTo = [&](Token::Kind kind, std::size_t end) {
        skipTo(end);
        if (at_ - start > kLongestName) {
            source_.fail(start, fmt::format("a word passes the limit of {} letters", kLongestName));
        }
        return Token{kind, std::string(text.substr(start, at_ - start)), start};
    };
    if (at_ == text.size()) {
        return {Token::Kind::End, "", text.find_last_not_of(" \t\n") + 1};
    }
    if (isNumeralAt(text, at_) || (text[at_] == '.' && isNumeralAt(text, at_ + 1))) {
        return upTo(Token::Kind::Number, endOfNumber());
    }
    if (kNameLetters.find(text[at_]) != std::string::npos) {
        return upTo(Token::Kind::Name, text.find_first_not_of(kNameLetters, at_));
    }
    if (text[at_] == '"') {
        return scanText();
    }
    for (std::string_view rest = lexicon_.symbols; !rest.empty();) {
        const std::string_view symbol = rest.substr(0, rest.find(' '));
        if (text.substr(at_).starts_with(symbol)) {
            return upTo(Token::Kind::Symbol, at_ + symbol.size());
        }
        rest.remove_prefix(std::min(symbol.size() + 1, rest.size()));
    }
    source_.fail(at_, text[at_] < 0 ? "only comments and texts may go beyond ASCII"
                                    : "unexpected " + inQuotes(text.substr(at_, 1)));
}

std::array<Token, 3> openingTokens(std::string_view start, const Lexicon& lexicon) {
    std::array<Token, 3> tokens;
    try {
        const SourceText source("", start.substr(0, kLongestSource));
        TokenStream stream(source, lexicon);
        for (Token& token : tokens) {
            token = stream.peek();
            stream.take();
        }
    } catch (const InputError&) {
        return tokens;
    }
    return tokens;
}

} // namespace tessera
