#include "kinds/automata/formats/readers/pattern_draft.h"
#include "kinds/automata/formats/readers/run_decoder.h"

namespace tessera {
namespace {

/// Sorts a file's lines into comments, the header, the body and a rule file.
class RleParser {
public:
    explicit RleParser(PatternDraft& draft)
        : draft_(draft), input_(draft.input()), awaitsHeader_(startsWithHeader(input_)),
          body_(input_, RunDecoder::Dialect::Rle, draft.options()) {}

    Pattern read() {
        while (const auto line = input_.nextLine()) {
            takeLine(*line);
        }
        body_.endFile();
        if (!size_ && !body_.started()) {
            throw InputError("there is no pattern here: expected a line like x = 3, y = 3");
        }
        if (size_ && !body_.closed() && body_.runs().bounds().bottom < size_->height) {
            draft_.warn("it ends early and without a !, so it may have been cut short");
        }
        return placed();
    }

private:
    static bool startsWithHeader(PatternInput& input) {
        const std::string_view start = input.start();
        PatternInput lines(bytesOf(start.substr(0, start.find('\0'))), "");
        for (auto line = lines.nextLine(); line; line = lines.nextLine()) {
            if (isRleHeader(trimmed(*line))) {
                return true;
            }
            // A header after the end belongs to another pattern.
            if (line->ends_with("o!")) {
                break;
            }
        }
        return false;
    }

    void takeLine(std::string_view line) {
        const std::string_view text = trimmed(line);
        inRuleFile_ = inRuleFile_ || (body_.closed() && text.starts_with("@RULE"));
        if (inRuleFile_) {
            draft_.attachRuleLine(line);
        } else if (text.empty()) {
            return;
        } else if (body_.closed()) {
            takeRemark(text);
        } else if (text.starts_with('#')) {
            takeComment(text);
        } else if (!body_.started() && !size_ && isRleHeader(text)) {
            takeBody(takeHeader(text));
        } else if (!awaitsHeader_ || size_) {
            takeBody(text);
        }
        // Anything else is a web page's own text, such as "Code: Select all".
    }

    void takeBody(std::string_view text) {
        if (!body_.started()) {
            body_.startAt(draft_.exactOrigin());
        }
        if (const std::string_view rest = text.empty() ? text : trimmed(body_.take(text));
            !rest.empty()) {
            takeRemark(rest);
        }
    }

    /// Text after the closing '!'.
    void takeRemark(std::string_view text) {
        const bool marked = lowerCase(text.substr(0, 3)) == "#c ";
        draft_.addComment(marked ? std::string(text) : "#C " + std::string(text));
    }

    void takeComment(std::string_view text) {
        if (lowerCase(text.substr(0, 6)) == "#cxrle") {
            if (!draft_.hasComments() && !size_ && !body_.started()) {
                draft_.takeSettings(text);
            } else {
                draft_.warn("#CXRLE is ignored, as it is not the first line");
            }
        } else if (!text.starts_with("#r ")) {
            draft_.addComment(std::string(text));
        } else if (draft_.ruleText().empty()) {
            draft_.setRule(std::string(input_.pointAt(trimmed(text.substr(2)))));
        }
    }

    /// "x = 3, y = 3, rule = B3/S23:T10,8". Returns the body, if a web page has joined the lines.
    std::string_view takeHeader(std::string_view rest) {
        size_ = Size{};
        const bool joined = rest.find_first_of("$!") != std::string::npos;
        while (!rest.empty()) {
            const std::size_t equals = rest.find('=');
            if (joined && equals == std::string::npos) {
                break;
            }
            const std::string key = lowerCase(trimmed(input_.pointAt(rest).substr(0, equals)));
            if (equals == std::string::npos || (key != "x" && key != "y" && key != "rule")) {
                throw InputError("expected a header like x = 3, y = 3, rule = B3/S23");
            }
            rest = input_.pointAt(trimmed(rest.substr(equals + 1)));
            if (key == "rule") {
                const std::string_view rule = takeWord(rest, joined ? " \t" : "");
                draft_.setRule(
                    std::string(rule.substr(0, rule.size() - (rule.ends_with(',') ? 1 : 0))));
                break;
            }
            const std::string_view digits = takeWord(rest, ", \t");
            const std::optional<BigCount> side = BigCount::parse(digits);
            // A vast size only tells that the pattern is vast.
            (key == "x" ? size_->width : size_->height) =
                side > kCoordinateLimit ? 0 : wholeNumber(key, digits, 0);
        }
        return rest;
    }

    /// Where Golly puts the body's first cell.
    Point bodyOrigin(Size declared, const std::optional<Grid>& grid) const {
        if (draft_.origin() || !grid) {
            return draft_.origin().value_or(Point{});
        }
        const Region centred = Region::centred(declared);
        if (!centred.empty() && grid->bounds().contains(centred)) {
            return centred.origin();
        }
        return {grid->growsAlong(Axis::X) ? 0 : grid->extent.left,
                grid->growsAlong(Axis::Y) ? 0 : grid->extent.top};
    }

    Pattern placed() {
        const Pattern& known = draft_.resolve();
        const Size declared = size_.value_or(Size{});
        const Point origin = bodyOrigin(declared, known.grid);
        PatternCells cells = body_.runs().cells(origin);
        if (body_.looksCapitalised() && known.rule && known.rule->stateCount() == 2) {
            // O is an odd state, and B an even one.
            draft_.spoilScan();
            const auto oddOf = [](const Bitmap& piece) {
                Bitmap odd(piece.region());
                odd.update(odd.region(), [&](CellWord, Index word, Index y, int) {
                    return piece.word(word, y, 0);
                });
                return odd;
            };
            cells = std::move(cells).converted(oddOf, 2);
        } else {
            for (int state = 2; state < kStateLimit; ++state) {
                if (const std::string& place = body_.placeOf(static_cast<State>(state));
                    !place.empty()) {
                    draft_.requireState(static_cast<State>(state), place);
                }
            }
        }
        const auto kept = known.grid
                              ? std::optional(Region::at(origin, known.grid->bounds().size()))
                              : std::nullopt;
        return draft_.finish(
            std::move(cells), draft_.origin().has_value(),
            Region::at(origin, declared).intersected(Region{}.grown(kCoordinateLimit)), kept);
    }

    PatternDraft& draft_;
    PatternInput& input_;
    bool awaitsHeader_;
    bool inRuleFile_ = false;
    RunDecoder body_;
    std::optional<Size> size_;
};

} // namespace

bool isRleHeader(std::string_view line) {
    const std::size_t equals = line.substr(0, 16).find('=');
    const std::string key =
        lowerCase(trimmed(line.substr(0, equals == std::string::npos ? 0 : equals)));
    return key == "x" || key == "y" || key == "rule";
}

Pattern readRle(PatternDraft& draft) {
    return RleParser(draft).read();
}

} // namespace tessera
