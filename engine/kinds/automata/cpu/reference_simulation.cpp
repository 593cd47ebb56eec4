#include "kinds/automata/cpu/reference_simulation.h"

#include "base/stopwatch.h"
#include "kinds/automata/kernels/word_operations.h"

namespace tessera {
namespace {

constexpr Index kReadsBetweenInterrupts = Index{1} << 21;

/// What a rule's `next` is given. Away from the edges, no position needs checking.
template <bool kNearEdge> struct Surroundings {
    const HostPlanes& cells;
    const Grid& grid;
    Point centre;
    Index generation;

    State operator()(Index dx, Index dy) const {
        const Point cell = centre + Point{dx, dy};
        if (!kNearEdge || grid.extent.contains(cell)) {
            return stateAt(cells, cell);
        }
        return grid.joinsEdges() ? stateAt(cells, grid.wrapped(cell)) : 0;
    }
};

} // namespace

template <class Family>
void ReferenceSimulation::stepCells(const Family& dynamics, const Region& cells) const {
    const HostPlanes before = current();
    const HostPlanes after = next();
    const Region interior = extent().grown(-rule_->radius());
    for (Index x = cells.left; x < cells.right; ++x) {
        const Point cell{x, cells.top};
        const State state = interior.contains(cell)
                                ? dynamics.next(Surroundings<false>{before, shape(), cell, clock()})
                                : dynamics.next(Surroundings<true>{before, shape(), cell, clock()});
        for (int plane = 0; plane < after.layout.planes; ++plane) {
            CellWord& word = *after.at(wordOf(x), cell.y, plane);
            word = blend(word, planeOf(state, plane), CellWord{1} << bitOf(x));
        }
    }
}

Index ReferenceSimulation::advanceSome(Index /*steps*/, const Interrupt& interrupt) {
    const Region grid = extent();
    const Index side = 2 * rule_->radius() + 1;
    const Index portion = ceilDiv(kReadsBetweenInterrupts, side * side);
    Index sinceInterrupt = 0;
    for (Index y = grid.top; y < grid.bottom; ++y) {
        for (Index x = grid.left; x < grid.right; x += portion) {
            if (sinceInterrupt >= portion) {
                sinceInterrupt = 0;
                if (interrupt()) {
                    return 0;
                }
            }
            const ScopedTimer timer(ownTimings().evolve);
            const Region cells{x, y, std::min(x + portion, grid.right), y + 1};
            std::visit([&](const auto& dynamics) { stepCells(dynamics, cells); }, rule_->dynamics);
            sinceInterrupt += cells.width();
        }
    }
    addWork({.updates = grid.size().area()});
    makeNextCurrent();
    return 1;
}

} // namespace tessera
