#pragma once

#include "kinds/automata/formats/pattern_reader.h"
#include "kinds/automata/formats/readers/pattern_input.h"

namespace tessera {

/// An InputError that already says where.
class PlacedError : public InputError {
public:
    PlacedError(const std::string& place, const std::string& cause)
        : InputError(place + ": " + cause) {}
};

/// A pattern that is being read: all that the formats have in common.
class PatternDraft {
public:
    PatternDraft(PatternInput& input, const ReadOptions& options,
                 std::optional<std::filesystem::path> folder);

    PatternInput& input() const { return input_; }
    const ReadOptions& options() const { return options_; }
    /// For a reader that changes the cells after collecting them.
    void spoilScan() const;
    void warn(std::string_view warning);

    /// As RLE has it, with its # and letter.
    void addComment(std::string comment);
    bool hasComments() const { return !pattern_.comments.empty(); }
    /// A comment with no letter. It may hold what the format has no other place for.
    void addProse(std::string_view prose);
    /// A line of a rule file that comes with the pattern.
    void attachRuleLine(std::string_view line);
    /// "Pos=-1,-1 Gen=0 Rule=B3/S23", or any of these.
    void takeSettings(std::string_view settings);

    void setGeneration(std::string_view digits);
    /// With any grid suffix. It is looked up when the file has been read.
    void setRule(std::string text);
    void addGridSuffix(std::string_view suffix) { ruleText_ += suffix; }
    const std::string& ruleText() const { return ruleText_; }
    /// Where the file says that its first cell lies.
    const std::optional<Point>& origin() const { return origin_; }

    /// The same, however far away. `origin` is 0,0 if this is past kCoordinateLimit.
    const BigPoint& exactOrigin() const { return exactOrigin_; }

    /// Looks up the rule and the grid. The file must have been read.
    const Pattern& resolve();
    /// Leaves out the cells beyond `kept` and the grid. `box` is what the file declares.
    Pattern finish(PatternCells cells, bool positioned, const Region& box = {},
                   const std::optional<Region>& kept = {});
    /// Throws PlacedError if the rule lacks the state, and is needed.
    void requireState(State state, const std::string& place) const;

private:
    void countText(std::size_t bytes);

    PatternInput& input_;
    const ReadOptions& options_;
    std::optional<std::filesystem::path> folder_;
    Pattern pattern_;
    std::optional<Point> origin_;
    BigPoint exactOrigin_;
    std::string ruleText_;
    std::string rulePlace_;
    std::string attachedRule_;
    std::size_t textBytes_ = 0;
    bool resolved_ = false;
};

/// Throws InputError, saying `what` it was meant to be, unless it is in the range.
Index wholeNumber(std::string_view what, std::string_view digits, Index least = -kCoordinateLimit,
                  Index most = kCoordinateLimit);

// Each format's reader takes the input from its start. It throws InputError about the input's
// place.
Pattern readRle(PatternDraft& draft);
Pattern readPlaintext(PatternDraft& draft);
Pattern readLife(PatternDraft& draft);
Pattern readMacrocell(PatternDraft& draft);
Pattern readMCell(PatternDraft& draft);
Pattern readApgcode(PatternDraft& draft);
Pattern readSnapshot(PatternDraft& draft);
Pattern readPng(PatternDraft& draft);

/// Whether the line starts like "x = 3".
bool isRleHeader(std::string_view line);

} // namespace tessera
