#pragma once

#include "kinds/membranes/multiset.h"
#include "model/simulation.h"

#include <span>

namespace tessera::membrane {

/// A Sevilla carpet: how often each rule fired in each step. Only what is not zero is kept.
class Carpet {
public:
    struct Entry {
        /// From 1.
        Index step;
        Index rule;
        Count count;

        bool operator==(const Entry&) const = default;
    };

    /// Some rule fires in every step.
    Index steps() const { return entries_.empty() ? 0 : entries_.back().step; }
    Count height() const { return height_; }
    /// By step, and then by rule.
    const std::vector<Entry>& entries() const { return entries_; }
    /// The number of pieces that the carpet is saved in. Short ones leave little to pack anew.
    Index pieces() const { return ceilDiv(std::ssize(entries_), kPieceEntries); }
    std::span<const Entry> piece(Index number) const;
    /// Those of the steps from `first` to `last`.
    std::span<const Entry> entriesOf(Index first, Index last) const;
    /// Weight, surface, height, average weight and variance, for so many rules.
    Values descriptors(Index rules) const;

    /// It keeps its memory.
    void clear();
    /// Makes room for a step. Throws MemoryError if there is none.
    void reserveStep(Index rules);
    void addStep(const Firings& firings);
    void add(const Entry& entry);

private:
    static constexpr Index kPieceEntries = 4096;

    std::vector<Entry> entries_;
    Total weight_ = 0;
    Count height_ = 0;
};

} // namespace tessera::membrane
