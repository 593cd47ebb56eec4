#include "kinds/stencils/blocks/field_cut.h"

#include <fmt/format.h>

#include <cmath>

namespace tessera {
namespace {

/// The last that can be cut, since its slices lie together in memory.
int slabAxisOf(const stencil::Program& program) {
    int axis = program.dimensions - 1;
    while (axis > 0 && !canCut(program, axis)) {
        --axis;
    }
    return axis;
}

Triple haloFor(const stencil::Program& program, Index steps) {
    Triple halo = reachOutsideSteps(program);
    std::ranges::transform(halo, reachOf(program, program.stepStages(), steps), halo.begin(),
                           std::ranges::max);
    return halo;
}

Partition::Rules rulesFor(const stencil::Program& program) {
    const int axis = slabAxisOf(program);
    // Each size of block is compiled anew, so there are few.
    Partition::Rules rules{.whole = program.grid.box(),
                           .slabAxis = axis,
                           .slabUnit = ceilDiv(program.grid.size[axis], 128),
                           .thinnest = std::max<Index>(1, haloFor(program, 1)[axis])};
    std::ranges::transform(program.edges, rules.wraps.begin(),
                           [](stencil::Edge edge) { return edge == stencil::Edge::Torus; });
    return rules;
}

} // namespace

FieldCut::FieldCut(const stencil::Program& program, const Cutting& cutting, int ranks)
    : Partition(rulesFor(program), cutting, ranks), size_(program.grid.size) {
    for (int axis = 0; axis < kAxes; ++axis) {
        if (counts()[axis] > 1 && !canCut(program, axis)) {
            throw InputError(
                fmt::format("a torus cannot be cut along {}, since a field is staggered that way",
                            "xyz"[axis]));
        }
    }
    chooseRound(program);
}

/// The longest whose halos add no more than a sixth to the work.
void FieldCut::chooseRound(const stencil::Program& program) {
    constexpr Index kBlockToHalo = 12;
    for (const Index steps : {12, 6, 4, 2, 1}) {
        roundSteps_ = steps;
        halo_ = haloFor(program, steps);
        bool fits = true;
        bool thrifty = true;
        for (int axis = 0; axis < kAxes; ++axis) {
            halo_[axis] = counts()[axis] > 1 ? halo_[axis] : 0;
            thrifty = thrifty && kBlockToHalo * halo_[axis] * counts()[axis] <= size_[axis];
            fits = fits && leastThickness(axis) >= std::max<Index>(1, halo_[axis]);
        }
        if (fits && ((thrifty && !program.isLed()) || steps == 1)) {
            return;
        }
    }
    throw InputError(
        fmt::format("a {} grid is too small for {} blocks: across a cut, each needs {}",
                    formatSides(program.sides()), formatSides(counts()),
                    formatCount(std::max<Index>(1, std::ranges::max(halo_)), "cell")));
}

std::optional<int> FieldCut::rankBeside(int rank, int axis, int side) const {
    Triple direction{};
    direction[axis] = side;
    const std::optional<Neighbour> other = neighbourOf(rank, direction);
    return other ? std::optional(other->rank) : std::nullopt;
}

stencil::Placement FieldCut::placementOf(int rank) const {
    const Box held = block(rank);
    stencil::Placement placement{.own = {.count = held.count}, .wholeSize = size_};
    for (int axis = 0; axis < kAxes; ++axis) {
        placement.own.first[axis] = rankBeside(rank, axis, -1) ? halo_[axis] : 0;
        placement.origin[axis] = held.first[axis] - placement.own.first[axis];
    }
    return placement;
}

Triple FieldCut::sizeOf(int rank) const {
    const Box own = placementOf(rank).own;
    Triple size{};
    for (int axis = 0; axis < kAxes; ++axis) {
        size[axis] = own.end(axis) + (rankBeside(rank, axis, 1) ? halo_[axis] : 0);
    }
    return size;
}

} // namespace tessera
