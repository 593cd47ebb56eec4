#include "kinds/automata/formats/macrocell.h"
#include "kinds/automata/formats/pattern_writer.h"

#include <fmt/format.h>

#include <unordered_map>
#include <utility>

namespace tessera {
namespace {

/// Cells are read in squares of this level.
constexpr int kReadLevel = 11;

/// Writes each distinct node once, after its children. A node is known by its line.
class QuadtreeWriter {
public:
    QuadtreeWriter(const PatternSource& source, const ByteSink& sink)
        : source_(source), sink_(sink) {}

    void write() {
        // Golly 3.3 reads a lone leaf as empty.
        int level = macrocell::kLeafLevel + 1;
        while (!macrocell::rootSquare(level).contains(source_.box)) {
            ++level;
        }
        node(level, macrocell::rootSquare(level).origin());
        sink_(text_);
    }

private:
    /// Returns its number, or 0 if it is empty. At level 0, the cell's state.
    Index node(int level, Point corner) {
        const Region square = Region::at(corner, {Index{1} << level, Index{1} << level});
        if (square.intersected(source_.box).empty()) {
            return 0;
        }
        if (level <= kReadLevel && !cells_.region().contains(square)) {
            sink_(std::exchange(text_, {}));
            cells_ = source_.read(square);
            live_ = cells_.liveBounds();
        }
        if (level <= kReadLevel && square.intersected(live_).empty()) {
            return 0;
        }
        if (level == 0) {
            return cells_.get(corner);
        }
        if (level == macrocell::kLeafLevel) {
            std::string rows = leafAt(corner);
            if (rows.empty() || source_.states.size() == 2) {
                return rows.empty() ? 0 : numberOf(std::move(rows));
            }
        }
        std::array<Index, 4> children{};
        for (int index = 0; index < 4; ++index) {
            children[index] = node(level - 1, corner + macrocell::childOffset(level, index));
        }
        return children == std::array<Index, 4>{}
                   ? 0
                   : numberOf(fmt::format("{} {}", level, fmt::join(children, " ")));
    }

    /// Empty if every cell is dead.
    std::string leafAt(Point corner) const {
        std::string rows;
        for (Index y = corner.y; y < corner.y + macrocell::kLeafSide; ++y) {
            for (CellWord live =
                     (cells_.cellsOtherThan(wordOf(corner.x), y) >> bitOf(corner.x)) & 0xFFU;
                 live != 0; live >>= 1U) {
                rows += (live & 1U) != 0 ? '*' : '.';
            }
            rows += '$';
        }
        const std::size_t last = rows.rfind('*');
        return last == std::string::npos ? "" : rows.substr(0, last + 2);
    }

    Index numberOf(std::string line) {
        const auto [entry, isNew] = numbers_.try_emplace(std::move(line), std::ssize(numbers_) + 1);
        if (isNew) {
            text_.append(entry->first) += '\n';
        }
        return entry->second;
    }

    const PatternSource& source_;
    const ByteSink& sink_;
    Bitmap cells_;
    Region live_;
    std::unordered_map<std::string, Index> numbers_;
    std::string text_;
};

} // namespace

void writeMacrocell(const PatternSource& source, const ByteSink& sink) {
    sink(fmt::format("[M2] (tessera {})\n#R {}{}\n#G {}\n{}", TESSERA_VERSION, source.rule,
                     source.gridSuffix, source.generation.digits(), proseLines(source, "#C ")));
    QuadtreeWriter(source, sink).write();
}

} // namespace tessera
