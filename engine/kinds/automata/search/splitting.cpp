// Pseudo-objects, such as two blocks side by side, are counted as their parts.

#include "kinds/automata/search/periodic_object.h"

#include <numeric>

namespace tessera::search {
namespace {

class DisjointSets {
public:
    explicit DisjointSets(std::size_t count) : parents_(count) {
        std::iota(parents_.begin(), parents_.end(), 0);
    }

    void join(Index one, Index other) { parents_[rootOf(one)] = rootOf(other); }

    /// For each item, the number of its set. They are numbered in the order of their first items.
    std::vector<Index> numbered() {
        std::vector<Index> ofRoots(parents_.size(), -1);
        std::vector<Index> numbers;
        for (Index item = 0, sets = 0; item < std::ssize(parents_); ++item) {
            Index& number = ofRoots[rootOf(item)];
            number = number < 0 ? sets++ : number;
            numbers.push_back(number);
        }
        return numbers;
    }

private:
    Index rootOf(Index item) {
        while (parents_[item] != item) {
            item = parents_[item] = parents_[parents_[item]];
        }
        return item;
    }

    std::vector<Index> parents_;
};

/// The live cells around a place, as their owners and their bits in its block.
using Site = std::vector<std::pair<Index, unsigned>>;

/// An island is a set of cells that touch, in one generation or in two that follow. So islands meet
/// only at dead cells that stay dead, and a group of them evolves alone if it makes none of those
/// live.
class Splitter {
public:
    Splitter(const PeriodicObject& object, const BlockTable& table) : table_(table) {
        std::vector<Index> firsts{0};
        for (const CellList& phase : object.phases) {
            firsts.push_back(firsts.back() + std::ssize(phase));
        }
        DisjointSets touching(firsts.back());
        std::vector<Site> sites;
        for (Index age = 0; age < object.period(); ++age) {
            const Index next = (age + 1) % object.period();
            std::vector<Touch> touches = touchesOf(object.phases[age], firsts[age]);
            for (Index cell = firsts[next]; const Point place : object.phases[next]) {
                const auto [x, y] = place + object.offsetAt(age + 1);
                touches.push_back({y, x, 0, cell++});
            }
            joinOrList(std::move(touches), touching, sites);
        }
        islandOf_ = touching.numbered();
        hazards_.resize(std::ranges::max(islandOf_) + 1);
        std::ranges::for_each(sites, std::bind_front(&Splitter::keepIfHazard, this));
    }

    /// For each cell of the first phase, a group. All have the same if there is no split.
    std::vector<Index> groups(Index mostGroups) {
        DisjointSets bound(hazards_.size());
        for (Index island = 0; island < std::ssize(hazards_); ++island) {
            for (const Site& site : hazards_[island]) {
                for (const auto& [other, bits] : site) {
                    bound.join(island, other);
                }
            }
        }
        groupOf_ = bound.numbered();
        for (Index count = 2;
             count <= std::min(mostGroups, std::ssize(hazards_)) && std::ranges::max(groupOf_) == 0;
             ++count) {
            if (!assignFrom(1, 1, count)) {
                std::ranges::fill(groupOf_, 0);
            }
        }
        std::vector<Index> ofCells(islandOf_.size());
        std::ranges::transform(islandOf_, ofCells.begin(),
                               [&](Index island) { return groupOf_[island]; });
        return ofCells;
    }

private:
    /// A live cell in the block of a place. One with no bit lives there in the next generation.
    struct Touch {
        Index y;
        Index x;
        unsigned bit;
        Index cell;

        auto operator<=>(const Touch&) const = default;
    };

    static std::vector<Touch> touchesOf(const CellList& phase, Index cell) {
        std::vector<Touch> touches;
        for (const auto [x, y] : phase) {
            for (Index bit = 0; bit < 9; ++bit) {
                touches.push_back({y + 1 - bit / 3, x + 1 - bit % 3, 1U << bit, cell});
            }
            ++cell;
        }
        return touches;
    }

    static void joinOrList(std::vector<Touch> touches, DisjointSets& touching,
                           std::vector<Site>& sites) {
        std::ranges::sort(touches);
        for (auto first = touches.begin(); first != touches.end();) {
            const std::span here(first, std::find_if(first, touches.end(), [&](const Touch& each) {
                                     return each.x != first->x || each.y != first->y;
                                 }));
            first += std::ssize(here);
            if (here.front().bit == 0 || std::ranges::count(here, kBlockCentre, &Touch::bit) > 0) {
                for (const Touch& each : here) {
                    touching.join(here.front().cell, each.cell);
                }
            } else if (here.size() > 1) {
                std::ranges::transform(
                    here, std::back_inserter(sites.emplace_back()),
                    [](const Touch& each) { return std::pair(each.cell, each.bit); });
            }
        }
    }

    void keepIfHazard(const Site& cells) {
        std::map<Index, unsigned> byIsland;
        for (const auto& [cell, bit] : cells) {
            byIsland[islandOf_[cell]] |= bit;
        }
        std::vector<unsigned> blocks{0};
        for (const auto& [island, bits] : byIsland) {
            for (std::size_t at = 0, count = blocks.size(); at < count; ++at) {
                blocks.push_back(blocks[at] | bits);
            }
        }
        if (std::ranges::any_of(blocks, [&](unsigned block) { return table_[block]; })) {
            hazards_[byIsland.rbegin()->first].emplace_back(byIsland.begin(), byIsland.end());
        }
    }

    bool staysDead(const Site& site) const {
        return std::ranges::none_of(site, [&](const auto& one) {
            unsigned block = 0;
            for (const auto& [island, bits] : site) {
                block |= groupOf_[island] == groupOf_[one.first] ? bits : 0;
            }
            return table_[block];
        });
    }

    /// Looks for a way to put the rest of the islands into just so many groups.
    bool assignFrom(Index island, Index used, Index count) {
        if (island == std::ssize(hazards_)) {
            return used == count;
        }
        for (Index group = 0;
             group < std::min(used + 1, count) && island < kMostIslands && --tries_ > 0; ++group) {
            groupOf_[island] = group;
            if (std::ranges::all_of(hazards_[island],
                                    std::bind_front(&Splitter::staysDead, this)) &&
                assignFrom(island + 1, std::max(used, group + 1), count)) {
                return true;
            }
        }
        return false;
    }

    static constexpr Index kMostIslands = 1000;

    const BlockTable& table_;
    /// For each cell of each phase.
    std::vector<Index> islandOf_;
    /// For each island, the sites where some group would give birth, and it is the last to take
    /// part.
    std::vector<std::vector<Site>> hazards_;
    std::vector<Index> groupOf_;
    /// A tangle that outlasts these counts as one object.
    Index tries_ = Index{1} << 20;
};

} // namespace

std::vector<CellList> splitOnce(const PeriodicObject& object, const BlockTable& table) {
    constexpr Index kMostGroups = 8;
    const std::vector<Index> groups = Splitter(object, table).groups(kMostGroups);
    std::vector<CellList> parts(std::ranges::max(groups) + 1);
    for (Index cell = 0; const Point place : object.phases.front()) {
        parts[groups[cell++]].push_back(place);
    }
    return parts.size() > 1 ? parts : std::vector<CellList>();
}

} // namespace tessera::search
