#pragma once

#include "kinds/automata/search/periodic_object.h"

#include <unordered_map>

namespace tessera::search {

/// A pattern past either of these is taken to explode.
inline constexpr Index kMostSoupCells = 100'000;
inline constexpr Index kMostSoupEffort = Index{1} << 22;

inline bool isPastLimits(SoupPlane& plane) {
    return plane.effort() > kMostSoupEffort || plane.population() > kMostSoupCells;
}

/// What patterns do when they are alone. It remembers, but what it has seen changes no answer.
class Catalogue {
public:
    struct Entry {
        /// Has no phases if none was found.
        PeriodicObject object;
        /// The generations that it was run for.
        Index watched = 0;
        /// See `kindsIn`.
        std::vector<Index> kinds;
    };

    Catalogue(const BlockTable& table, SoupStepper stepper)
        : table_(table), plane_(std::move(stepper)) {}

    /// Null unless the cells come back within so many generations. They may be reordered and moved.
    Entry* find(CellList& cells, Index longestPeriod);
    /// The true objects that it is made of.
    const std::vector<Index>& kindsIn(Entry& entry);
    /// Of cells that never come back. Nothing if they do not grow either.
    std::optional<std::string> growthOf(const CellList& cells);

    /// Kinds are numbered from 0, as they turn up.
    Index kindNamed(const std::string& apgcode);
    const std::string& nameOf(Index kind) const { return names_[kind]; }

    /// Forgets its entries if they have grown large.
    void prune();

private:
    Entry& entryOf(CellList& cells);
    PeriodicObject watch(const CellList& cells, Index longestPeriod);

    BlockTable table_;
    SoupPlane plane_;
    /// Those that fit in 8x8 cells, by their bits, and the others by their cells' bytes.
    std::unordered_map<std::uint64_t, Entry> small_;
    std::unordered_map<std::string, Entry> large_;
    Index keptCells_ = 0;
    std::map<std::string, Index> kinds_;
    std::vector<std::string> names_;
};

} // namespace tessera::search
