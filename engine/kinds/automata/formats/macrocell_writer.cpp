#include "kinds/automata/formats/pattern_writer.h"
#include "kinds/automata/quadtree/tree_cells.h"

#include <fmt/format.h>

#include <map>
#include <utility>

namespace tessera {
namespace {

constexpr int kWrittenLeaf = 3;

/// Writes each distinct node once, after its children. A node is known by the number of its line.
class QuadtreeWriter {
public:
    QuadtreeWriter(const Quadtree& tree, bool hasTwoStates, const ByteSink& sink)
        : tree_(tree), hasTwoStates_(hasTwoStates), sink_(sink) {}

    void write() {
        const auto bottom = [this](NodeId leaf) {
            const std::uint32_t* cells = tree_.wordsOf(kWrittenLeaf, leaf);
            return hasTwoStates_ ? add(rowsOf(cells)) : partOf(cells, kWrittenLeaf, {});
        };
        tree_.fold(kWrittenLeaf, Index{0}, bottom,
                   [this](int level, const std::array<const Index*, 4>& children) {
                       return add(fmt::format("{} {} {} {} {}", level, *children[0], *children[1],
                                              *children[2], *children[3]));
                   });
        sink_(text_);
    }

private:
    std::string rowsOf(const std::uint32_t* cells) const {
        std::string rows;
        for (int y = 0; y < tree_.format().leafSide(); ++y) {
            for (std::uint32_t live = tree_.format().row(cells, 0, y); live != 0; live >>= 1U) {
                rows += (live & 1U) != 0 ? '*' : '.';
            }
            rows += '$';
        }
        return rows.substr(0, rows.rfind('*') + 2);
    }

    /// With more states, nodes go down to single cells. At level 0, this is the cell's state.
    Index partOf(const std::uint32_t* cells, int level, Point corner) {
        std::array<Index, 5> key{level};
        for (int plane = 0; level == 0 && plane < tree_.format().planes; ++plane) {
            key[1] |=
                ((tree_.format().row(cells, plane, static_cast<int>(corner.y)) >> corner.x) & 1U)
                << plane;
        }
        if (level == 0) {
            return key[1];
        }
        for (int child = 0; child < 4; ++child) {
            key[1 + child] = partOf(cells, level - 1, corner + childOffset(level, child));
        }
        const auto [entry, isNew] = parts_.try_emplace(key, 0);
        if (isNew && key != std::array<Index, 5>{level}) {
            entry->second = add(fmt::to_string(fmt::join(key, " ")));
        }
        return entry->second;
    }

    Index add(std::string_view line) {
        constexpr std::size_t kPortionBytes = 1 << 20;
        text_.append(line) += '\n';
        if (text_.size() > kPortionBytes) {
            sink_(std::exchange(text_, {}));
        }
        return ++lines_;
    }

    const Quadtree& tree_;
    bool hasTwoStates_;
    const ByteSink& sink_;
    std::map<std::array<Index, 5>, Index> parts_;
    Index lines_ = 0;
    std::string text_;
};

} // namespace

void writeMacrocell(const PatternSource& source, const ByteSink& sink) {
    Quadtree tree({planesFor(static_cast<int>(source.states.size())), kWrittenLeaf});
    if (source.tree) {
        copyTree(*source.tree, tree);
    }
    for (const Region& piece : piecesOf(source.tree ? Region{} : source.box)) {
        writeCells(tree, source.read(piece));
    }
    sink(fmt::format("[M2] (tessera {})\n#R {}{}\n#G {}\n{}", TESSERA_VERSION, source.rule,
                     source.gridSuffix, source.generation.digits(), proseLines(source, "#C ")));
    QuadtreeWriter(tree, source.states.size() == 2, sink).write();
}

} // namespace tessera
