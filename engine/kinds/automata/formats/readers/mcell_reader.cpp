#include "kinds/automata/formats/readers/pattern_draft.h"
#include "kinds/automata/formats/readers/run_decoder.h"

#include <fmt/format.h>

#include <numeric>

namespace tessera {
namespace {

/// MCell's own tables for Life and LifeHistory. More after the latter marks an extended form.
constexpr std::string_view kLifeTable = "1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1";
constexpr std::string_view kHistoryTable =
    "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2";

class MCellParser {
public:
    explicit MCellParser(PatternDraft& draft)
        : draft_(draft), input_(draft.input()),
          body_(input_, RunDecoder::Dialect::MCell, draft.options()) {
        std::iota(states_.begin(), states_.end(), 0);
    }

    Pattern read() {
        while (const auto line = input_.nextLine()) {
            std::string_view value = trimmed(*line);
            const std::string key = lowerCase(takeWord(value));
            takeField(key, input_.pointAt(value));
        }
        body_.endFile();
        Point origin;
        if (board_) {
            draft_.addGridSuffix(
                fmt::format(":{}{},{}", wraps_ ? 'T' : 'P', board_->width, board_->height));
            const Size live = body_.runs().bounds().size();
            origin = Region::centred(*board_).origin() +
                     Point{std::max<Index>(0, board_->width + 1 - live.width) / 2,
                           std::max<Index>(0, board_->height + 1 - live.height) / 2};
        }
        return draft_.finish(translated(body_.runs().cells(origin)), board_.has_value());
    }

private:
    void takeField(const std::string& key, std::string_view value) {
        if (key == "#l") {
            body_.take(value);
        } else if (key == "#d") {
            draft_.addProse(value);
        } else if (key == "#board") {
            board_ = parseSize(value);
        } else if (key == "#wrap") {
            wraps_ = wholeNumber("#WRAP", value) != 0;
        } else if ((key == "#rule" || key == "#golly") && draft_.ruleText().empty()) {
            takeRule(value);
        }
    }

    void takeRule(std::string_view rule) {
        if (rule.starts_with(kHistoryTable)) {
            if (rule.size() > kHistoryTable.size()) {
                std::swap(states_[3], states_[5]);
                states_[8] = 4;
            }
            rule = "LifeHistory";
        }
        draft_.setRule(std::string(rule == kLifeTable ? "B3/S23" : rule));
    }

    /// As in MCell, a state that the rule lacks becomes 1.
    PatternCells translated(PatternCells cells) {
        const std::shared_ptr<const Rule>& rule = draft_.resolve().rule;
        draft_.spoilScan();
        for (State& state : states_) {
            state = !rule || state < rule->stateCount() ? state : 1;
        }
        return std::move(cells).converted(
            [this](const Bitmap& piece) { return piece.mapped(states_); },
            rule ? rule->stateCount() : kStateLimit);
    }

    PatternDraft& draft_;
    PatternInput& input_;
    RunDecoder body_;
    std::optional<Size> board_;
    bool wraps_ = false;
    std::array<State, kStateLimit> states_{};
};

} // namespace

Pattern readMCell(PatternDraft& draft) {
    return MCellParser(draft).read();
}

} // namespace tessera
