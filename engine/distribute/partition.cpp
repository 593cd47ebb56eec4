#include "distribute/partition.h"

#include <numeric>

namespace tessera {

Partition::Partition(const Rules& rules, const Cutting& cutting, int ranks)
    : rules_(rules), holders_(ranks) {
    std::iota(holders_.begin(), holders_.end(), 0);
    for (int axis = 0; axis < kAxes; ++axis) {
        const Index slabs = axis == rules.slabAxis ? ranks : 1;
        cutEvenly(axis, cutting.blocks == Triple{} ? slabs : cutting.blocks[axis]);
    }
    if (!cutting.shares.empty()) {
        cutByShares(cutting.shares);
    }
}

void Partition::cutEvenly(int axis, Index blocks) {
    const Index unit = axis == 0 ? rules_.columnUnit : 1;
    const Index first = floorDiv(rules_.whole.first[axis], unit);
    const Index units = ceilDiv(rules_.whole.end(axis), unit) - first;
    for (Index block = 0; block <= blocks; ++block) {
        // In two parts, so as not to overflow.
        const Index before = units / blocks * block + units % blocks * block / blocks;
        starts_[axis].push_back(
            std::clamp((first + before) * unit, rules_.whole.first[axis], rules_.whole.end(axis)));
    }
}

void Partition::cutByShares(const std::vector<double>& shares) {
    const Index total = rules_.whole.count[rules_.slabAxis];
    std::vector<Index> thicknesses;
    for (const double share : shares) {
        const Index thickness = static_cast<Index>(share * static_cast<double>(total)) /
                                rules_.slabUnit * rules_.slabUnit;
        thicknesses.push_back(thickness < rules_.thinnest ? 0 : thickness);
    }
    thicknesses[std::ranges::max_element(shares) - shares.begin()] +=
        total - std::reduce(thicknesses.begin(), thicknesses.end());
    std::erase_if(holders_, [&](int rank) { return thicknesses[rank] == 0; });
    std::vector<Index>& starts = starts_[rules_.slabAxis];
    starts.resize(1);
    for (const int rank : holders_) {
        starts.push_back(starts.back() + thicknesses[rank]);
    }
}

Triple Partition::counts() const {
    return {std::ssize(starts_[0]) - 1, std::ssize(starts_[1]) - 1, std::ssize(starts_[2]) - 1};
}

Triple Partition::placeOf(int rank) const {
    const Index index = std::ranges::lower_bound(holders_, rank) - holders_.begin();
    const auto [across, down, deep] = counts();
    return {index % across, index / across % down, index / across / down};
}

Box Partition::block(int rank) const {
    Box box;
    for (int axis = 0; axis < kAxes && std::ranges::binary_search(holders_, rank); ++axis) {
        const Index place = placeOf(rank)[axis];
        box.first[axis] = starts_[axis][place];
        box.count[axis] = starts_[axis][place + 1] - box.first[axis];
    }
    return box;
}

Index Partition::leastThickness(int axis) const {
    std::vector<Index> gaps(starts_[axis].size());
    std::adjacent_difference(starts_[axis].begin(), starts_[axis].end(), gaps.begin());
    return *std::min_element(gaps.begin() + 1, gaps.end());
}

std::optional<Partition::Neighbour> Partition::neighbourOf(int rank,
                                                           const Triple& direction) const {
    const Triple blocks = counts();
    Triple place = placeOf(rank);
    Triple offset{};
    for (int axis = 0; axis < kAxes; ++axis) {
        const Index laps = floorDiv(place[axis] + direction[axis], blocks[axis]);
        if (laps != 0 && (blocks[axis] == 1 || !rules_.wraps[axis])) {
            return std::nullopt;
        }
        place[axis] += direction[axis] - laps * blocks[axis];
        offset[axis] = laps * rules_.whole.count[axis];
    }
    return Neighbour{holders_[(place[2] * blocks[1] + place[1]) * blocks[0] + place[0]], offset};
}

} // namespace tessera
