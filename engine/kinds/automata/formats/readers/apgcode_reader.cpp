#include "kinds/automata/formats/readers/pattern_draft.h"
#include "kinds/automata/formats/readers/run_collector.h"

#include <fmt/format.h>

namespace tessera {
namespace {

constexpr std::string_view kBase36 = "0123456789abcdefghijklmnopqrstuvwxyz";
constexpr Index kStripRows = 5;

/// Each of 0 to v is a column of a strip. The other letters skip columns, or start the next strip.
void takeStrips(PatternInput& input, std::string_view code, RunCollector& runs) {
    const auto digitAt = [&](std::size_t at) {
        const std::string_view symbol = input.pointAt(code.substr(at, 1));
        const std::size_t digit = kBase36.find(lowerCase(symbol));
        if (symbol.empty() || digit == std::string::npos) {
            throw InputError("expected a letter or a digit of the apgcode");
        }
        return static_cast<Index>(digit);
    };
    Point next;
    for (std::size_t at = 0; at < code.size(); ++at) {
        const Index digit = digitAt(at);
        const char letter = kBase36[digit];
        if (letter == 'z') {
            next = {0, next.y + kStripRows};
        } else if (letter >= 'w') {
            next.x += 2 + letter - 'w' + (letter == 'y' ? digitAt(++at) : 0);
        } else {
            for (Index row = 0; row < kStripRows; ++row) {
                runs.add(next + Point{0, row}, 1, static_cast<State>((digit >> row) & 1));
            }
            ++next.x;
        }
    }
}

} // namespace

bool looksLikeApgcode(std::string_view text) {
    const std::string prefix = lowerCase(text.substr(0, 2));
    const std::size_t end = text.find_first_not_of("0123456789", 2);
    const bool numbered = end != std::string::npos && end > 2 && text[end] == '_';
    return (numbered && (prefix == "xs" || prefix == "xp" || prefix == "xq" || prefix == "yl")) ||
           ((prefix == "ov" || prefix == "zz") && end == 2 && text[end] == '_');
}

Pattern readApgcode(PatternDraft& draft) {
    PatternInput& input = draft.input();
    RunCollector runs(draft.options());
    bool found = false;
    while (const auto line = input.nextLine()) {
        std::string_view rest = input.pointAt(trimmed(*line));
        if (rest.empty() || rest.starts_with('#')) {
            continue;
        }
        // Catagolue's addresses put the rule after a slash.
        const std::string_view code = takeWord(rest, "/");
        if (found) {
            throw InputError("expected nothing after the apgcode");
        }
        if (!lowerCase(code).starts_with('x')) {
            throw InputError(fmt::format(
                "the apgcode {} holds no cells: only xs, xp and xq codes do", inQuotes(code)));
        }
        found = true;
        draft.addComment("#N " + std::string(code));
        takeStrips(input, code.substr(code.find('_') + 1), runs);
        draft.setRule(std::string(input.pointAt(rest)));
    }
    return draft.finish(runs.cells({}), false);
}

} // namespace tessera
