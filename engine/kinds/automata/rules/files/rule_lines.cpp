#include "kinds/automata/rules/files/rule_lines.h"

#include "base/errors.h"
#include "base/text.h"

#include <fmt/format.h>

#include <array>

namespace tessera {
namespace {

/// Text copied from a web page has these for blanks.
constexpr std::string_view kRuleHardBlank = "\u00A0";

std::string_view withoutRuleBlanks(std::string_view text) {
    for (text = trimmed(text); text.starts_with(kRuleHardBlank);) {
        text = trimmed(text.substr(kRuleHardBlank.size()));
    }
    while (text.ends_with(kRuleHardBlank)) {
        text = trimmed(text.substr(0, text.size() - kRuleHardBlank.size()));
    }
    return text;
}

} // namespace

RuleLines::RuleLines(std::string_view text, std::string_view source)
    : source_(source), rest_(text) {
    constexpr std::string_view kByteOrderMark = "\uFEFF";
    rest_.remove_prefix(rest_.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
}

void RuleLines::advance() {
    const auto* end =
        std::ranges::find_if(rest_, [](char byte) { return byte == '\n' || byte == '\r'; });
    wholeLine_ = {rest_.begin(), end};
    rest_.remove_prefix(wholeLine_.size());
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest_.size(), 1));
    line_ = withoutRuleBlanks(wholeLine_.substr(0, wholeLine_.find('#')));
    ++lineNumber_;
}

bool RuleLines::nextSection() {
    while (!rest_.empty()) {
        advance();
        if (line_.starts_with('@')) {
            return true;
        }
    }
    return false;
}

bool RuleLines::next() {
    while (!rest_.empty()) {
        const std::string_view before = rest_;
        advance();
        if (line_.starts_with('@')) {
            rest_ = before;
            --lineNumber_;
            wholeLine_ = line_ = {};
            return false;
        }
        if (!line_.empty()) {
            return true;
        }
    }
    return false;
}

const std::vector<std::string_view>& RuleLines::words(std::string_view separators) {
    std::array<bool, 256> separates{};
    for (const std::string_view some : {separators, std::string_view(" \t")}) {
        for (const char byte : some) {
            separates[static_cast<unsigned char>(byte)] = true;
        }
    }
    // No line needs more, and a list of millions would take too much memory.
    constexpr std::size_t kMostWords = 100'000;
    words_.clear();
    for (std::size_t start = 0, end = 0; end <= line_.size(); ++end) {
        const bool hard = line_.substr(end).starts_with(kRuleHardBlank);
        if (hard || end == line_.size() || separates[static_cast<unsigned char>(line_[end])]) {
            if (end > start) {
                words_.push_back(line_.substr(start, end - start));
            }
            start = end + (hard ? kRuleHardBlank.size() : 1);
        }
        if (words_.size() > kMostWords) {
            fail(fmt::format("the line has more than {} entries", formatCount(kMostWords)));
        }
    }
    return words_;
}

void RuleLines::fail(std::string_view place, std::string_view cause) const {
    throw InputError(fmt::format("{}:{}:{}: {}", source_, lineNumber_,
                                 place.data() - wholeLine_.data() + 1, cause));
}

int RuleLines::number(std::string_view word, int lowest, int highest, std::string_view what) const {
    const auto value = parseNumber<int>(word);
    if (!value || *value < lowest || *value > highest) {
        fail(word, fmt::format("expected {} from {} to {}, not {}", what, lowest, highest,
                               inQuotes(word)));
    }
    return *value;
}

} // namespace tessera
