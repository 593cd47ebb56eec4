#include "kinds/stencils/blocks/field_cut.h"

#include "base/text.h"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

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

} // namespace

FieldCut::FieldCut(const stencil::Program& program, const FieldCutting& cutting, int ranks)
    : size_(program.grid.size), edges_(program.edges), holders_(ranks) {
    std::iota(holders_.begin(), holders_.end(), 0);
    const int slabAxis = slabAxisOf(program);
    Triple blocks = cutting.blocks;
    if (blocks == Triple{}) {
        blocks = {1, 1, 1};
        blocks.at(slabAxis) = ranks;
    }
    for (int axis = 0; axis < kAxes; ++axis) {
        if (blocks[axis] > 1 && !canCut(program, axis)) {
            throw InputError(
                fmt::format("a torus cannot be cut along {}, since a field is staggered that way",
                            "xyz"[axis]));
        }
        for (Index block = 0; block <= blocks[axis]; ++block) {
            starts_[axis].push_back(size_[axis] * block / blocks[axis]);
        }
    }
    if (!cutting.shares.empty()) {
        cutByShares(slabAxis, cutting.shares, std::max<Index>(1, haloFor(program, 1)[slabAxis]));
    }
    chooseRound(program);
}

void FieldCut::cutByShares(int axis, const std::vector<double>& shares, Index thinnest) {
    // Each size of block is compiled anew, so there are few.
    const Index unit = ceilDiv(size_[axis], 128);
    std::vector<Index> thicknesses;
    for (const double share : shares) {
        const Index thickness =
            static_cast<Index>(share * static_cast<double>(size_[axis])) / unit * unit;
        thicknesses.push_back(thickness < thinnest ? 0 : thickness);
    }
    thicknesses[std::ranges::max_element(shares) - shares.begin()] +=
        size_[axis] - std::reduce(thicknesses.begin(), thicknesses.end());

    starts_[axis] = {0};
    std::erase_if(holders_, [&](int rank) { return thicknesses[rank] == 0; });
    for (const int rank : holders_) {
        starts_[axis].push_back(starts_[axis].back() + thicknesses[rank]);
    }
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
            fits = fits && std::ranges::adjacent_find(starts_[axis], [&](Index first, Index end) {
                               return end - first < std::max<Index>(1, halo_[axis]);
                           }) == starts_[axis].end();
        }
        if (fits && (thrifty || steps == 1)) {
            return;
        }
    }
    throw InputError(
        fmt::format("a {} grid is too small for {} blocks: across a cut, each needs {}",
                    formatSides(program.sides()), formatSides(counts()),
                    formatCount(std::max<Index>(1, std::ranges::max(halo_)), "cell")));
}

Triple FieldCut::counts() const {
    return {std::ssize(starts_[0]) - 1, std::ssize(starts_[1]) - 1, std::ssize(starts_[2]) - 1};
}

Triple FieldCut::placeOf(int rank) const {
    const Index index = std::ranges::lower_bound(holders_, rank) - holders_.begin();
    const auto [across, down, deep] = counts();
    return {index % across, index / across % down, index / across / down};
}

std::optional<int> FieldCut::neighbourOf(int rank, int axis, int side) const {
    const Triple blocks = counts();
    Triple place = placeOf(rank);
    const Index beside = place[axis] + side;
    place[axis] = floorMod(beside, blocks[axis]);
    if (blocks[axis] == 1 || (place[axis] != beside && edges_[axis] != stencil::Edge::Torus)) {
        return std::nullopt;
    }
    return holders_[(place[2] * blocks[1] + place[1]) * blocks[0] + place[0]];
}

stencil::Placement FieldCut::placementOf(int rank) const {
    const Triple place = placeOf(rank);
    stencil::Placement placement{.wholeSize = size_};
    for (int axis = 0; axis < kAxes; ++axis) {
        const Index first = starts_[axis][place[axis]];
        placement.own.first[axis] = neighbourOf(rank, axis, -1) ? halo_[axis] : 0;
        placement.own.count[axis] = starts_[axis][place[axis] + 1] - first;
        placement.origin[axis] = first - placement.own.first[axis];
    }
    return placement;
}

Triple FieldCut::sizeOf(int rank) const {
    const Box own = placementOf(rank).own;
    Triple size{};
    for (int axis = 0; axis < kAxes; ++axis) {
        size[axis] = own.end(axis) + (neighbourOf(rank, axis, 1) ? halo_[axis] : 0);
    }
    return size;
}

} // namespace tessera
