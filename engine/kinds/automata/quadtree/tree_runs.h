#pragma once

#include "kinds/automata/quadtree/quadtree.h"

namespace tessera {

/// Lists a tree's live cells in reading order, at a cost that follows their number. `Coordinate` is
/// Index for a tree whose cells all lie within kCoordinateLimit, or else mpz_class.
template <class Coordinate> class TreeRuns {
public:
    /// Given runs of up to a leaf's width, so one may continue the last.
    using Visit =
        std::function<void(const Coordinate& x, const Coordinate& y, Index length, State state)>;

    TreeRuns(const Quadtree& tree, Visit visit) : tree_(tree), visit_(std::move(visit)) {}

    void run() const {
        const Coordinate corner = Coordinate(0) - (Coordinate(1) << (tree_.rootLevel() - 1));
        visitBand(tree_.rootLevel(), corner + tree_.format().middleRow, {{corner, tree_.root()}});
    }

private:
    /// Nodes that lie side by side, each with its left column.
    using Band = std::vector<std::pair<Coordinate, NodeId>>;

    void visitBand(int level, const Coordinate& top, const Band& band) const {
        if (level == tree_.leafLevel()) {
            for (int row = 0; row < tree_.format().leafSide(); ++row) {
                for (const auto& [left, leaf] : band) {
                    visitRow(tree_.wordsOf(level, leaf), row, left, top + row);
                }
            }
            return;
        }
        const Coordinate half = Coordinate(1) << (level - 1);
        for (int south = 0; south < 2; ++south) {
            Band lower;
            for (const auto& [left, node] : band) {
                for (int east = 0; east < 2; ++east) {
                    if (const NodeId child = tree_.childrenOf(level, node)[2 * south + east];
                        child != 0) {
                        lower.emplace_back(left + east * half, child);
                    }
                }
            }
            if (!lower.empty()) {
                visitBand(level - 1, top + south * half, lower);
            }
        }
    }

    void visitRow(const std::uint32_t* leaf, int row, const Coordinate& left,
                  const Coordinate& y) const {
        const Quadtree::Format& format = tree_.format();
        std::uint32_t live = 0;
        for (int plane = 0; plane < format.planes; ++plane) {
            live |= format.row(leaf, plane, row);
        }
        while (live != 0) {
            const int x = std::countr_zero(live);
            const int length = format.planes == 1 ? std::countr_one(live >> x) : 1;
            unsigned state = 0;
            for (int plane = 0; plane < format.planes; ++plane) {
                state |= ((format.row(leaf, plane, row) >> x) & 1U) << plane;
            }
            visit_(left + x, y, length, static_cast<State>(state));
            live &= ~0U << (x + length);
        }
    }

    const Quadtree& tree_;
    Visit visit_;
};

} // namespace tessera
