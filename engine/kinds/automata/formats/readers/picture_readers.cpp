// The formats that draw their cells in letters: plaintext, and Life 1.05 with its twin, 1.06.

#include "kinds/automata/formats/readers/pattern_draft.h"
#include "kinds/automata/formats/readers/run_collector.h"

#include <fmt/format.h>

#include <utility>

namespace tessera {
namespace {

constexpr std::string_view kLiveLetters = "Oo*Xx@";
constexpr std::string_view kDeadLetters = ".,_ \t";
/// In a picture, $ stands for this many dead cells.
constexpr Index kDollarCells = 10;

void takePictureRow(PatternInput& input, std::string_view row, Point next, RunCollector& runs) {
    Index count = 0;
    for (std::size_t at = 0; at < row.size(); ++at) {
        const char symbol = row[at];
        const bool live = kLiveLetters.find(symbol) != std::string::npos;
        input.pointAt(row.substr(at));
        if (symbol >= '0' && symbol <= '9') {
            count = 10 * count + symbol - '0';
        } else if (live || symbol == '$' || kDeadLetters.find(symbol) != std::string::npos) {
            const Index length =
                std::max<Index>(1, std::exchange(count, 0)) * (symbol == '$' ? kDollarCells : 1);
            runs.add(next, length, live ? 1 : 0);
            next.x += length;
        } else {
            throw InputError(
                fmt::format("unexpected {}: this is no known kind of pattern file, nor "
                            "a picture in . and O",
                            inQuotes({&symbol, 1})));
        }
        if (next.x + count > kCoordinateLimit) {
            throw InputError("the pattern passes the limit of 2^48 cells a side");
        }
    }
}

Point takeCoordinates(PatternInput& input, std::string_view text) {
    const Index x = wholeNumber("x", input.pointAt(takeWord(text, " \t,")));
    return {x, wholeNumber("y", input.pointAt(text))};
}

/// What follows a comment's letter, less the one blank between them.
std::string_view afterLetter(std::string_view line) {
    return line.substr(std::min<std::size_t>(line.size(), line.substr(1).find(' ') == 1 ? 3 : 2));
}

} // namespace

Pattern readPlaintext(PatternDraft& draft) {
    PatternInput& input = draft.input();
    RunCollector runs(draft.options());
    Size size;
    bool commented = false;
    bool begun = false;
    while (const auto line = input.nextLine()) {
        const std::string_view text = trimmed(*line);
        begun = begun || !text.empty();
        if (text.starts_with('!')) {
            commented = true;
            draft.addProse(text.substr(1));
        } else if (begun) {
            // Only in a bare picture are blanks dead cells.
            const std::string_view row = commented ? text : *line;
            takePictureRow(input, row, {0, size.height}, runs);
            size = {std::max<Index>(size.width, std::ssize(row)), size.height + 1};
        }
    }
    const Point origin = draft.origin().value_or(Point{});
    const Region box = Region::at(origin, {size.width, runs.bounds().bottom});
    return draft.finish(runs.cells(origin), draft.origin().has_value(), box);
}

Pattern readLife(PatternDraft& draft) {
    PatternInput& input = draft.input();
    RunCollector runs(draft.options());
    Point row;
    while (const auto line = input.nextLine()) {
        const std::string_view text = trimmed(*line);
        const std::string mark = lowerCase(text.substr(0, 2));
        if (mark == "#p") {
            row = text.size() > 2 ? takeCoordinates(input, trimmed(text.substr(2))) : Point{};
        } else if (mark == "#r") {
            draft.setRule(std::string(input.pointAt(trimmed(text.substr(2)))));
        } else if (mark == "#d" || mark == "#c") {
            draft.addProse(afterLetter(text));
        } else if (text.starts_with('#')) {
            // A bare #N selects Life, which is the default.
            if (mark != "#l" && text.size() > 2) {
                draft.addComment(std::string(text));
            }
        } else if (text.find_first_not_of("0123456789-, \t") != std::string::npos) {
            takePictureRow(input, text, row, runs);
            ++row.y;
        } else if (!text.empty()) {
            runs.add(takeCoordinates(input, text), 1, 1);
        }
    }
    return draft.finish(runs.cells({}), true);
}

} // namespace tessera
