#pragma once

#include "kinds/automata/rules/tree_rule.h"

#include <string>
#include <string_view>
#include <vector>

namespace tessera {

/// Walks through the text of a rule file, and places errors in it.
class RuleLines {
public:
    /// Both must outlast the reader and its copies. `source` is what messages call the text.
    RuleLines(std::string_view text, std::string_view source);

    /// Moves on to the next line that starts with '@'. False at the end of the text.
    bool nextSection();
    /// Moves on to the section's next line that holds more than a comment. False at its end.
    bool next();
    /// Without its comment and the blanks round it.
    std::string_view line() const { return line_; }
    /// Everything after the line.
    std::string_view rest() const { return rest_; }
    /// The parts of the line between blanks and these separators. Valid until the next call.
    const std::vector<std::string_view>& words(std::string_view separators);

    /// Throws InputError at `place`, which is a part of the line.
    [[noreturn]] void fail(std::string_view place, std::string_view cause) const;
    [[noreturn]] void fail(std::string_view cause) const { fail(line_, cause); }
    /// Fails unless the word is a number in the range. `what` is its name in the message.
    int number(std::string_view word, int lowest, int highest, std::string_view what) const;

private:
    void advance();

    std::string_view source_;
    std::string_view rest_;
    std::string_view wholeLine_;
    std::string_view line_;
    Index lineNumber_ = 0;
    std::vector<std::string_view> words_;
};

/// Reads the rest of a @TABLE section. Throws InputError.
TreeRule readRuleTable(const RuleLines& lines);

/// Reads the rest of a @TREE section. Throws InputError.
TreeRule readRuleTree(RuleLines lines);

} // namespace tessera
