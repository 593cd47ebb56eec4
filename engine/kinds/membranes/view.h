#pragma once

#include "kinds/membranes/kernels/reading_kernels.h"
#include "kinds/membranes/launcher.h"
#include "kinds/membranes/system.h"

#include <map>

namespace tessera::membrane {

/// Lists of terms, on the host.
struct TermLists {
    std::vector<Term> terms;
    std::vector<Index> starts{0};

    void add(std::span<const Term> more, Word factor = 1);
    void endList() { starts.push_back(std::ssize(terms)); }
    Index count() const { return std::ssize(starts) - 1; }
    /// For the launcher's present round.
    Sums stagedOn(Launcher& launcher, Index rows) const {
        return {launcher.stage(terms), launcher.stage(starts), rows};
    }
};

/// A number for each membrane, which says how near it is to a solution.
struct Score {
    Count base = 0;
    /// What each copy of an object adds. They may be negative.
    std::vector<Amount> weights;
    Count top = 1;
    /// Whether those with the top score are solutions.
    bool decided = false;
};

/// A simulator's configuration, in a form that all can give without copying it. It is valid until
/// the next step. The outer membranes come first, and then the rows.
class View {
public:
    using Symbols = std::map<Index, std::vector<Term>>;

    /// `parents` has one for each row, unless all lie directly within the skin or the environment.
    View(const System& system, Launcher& launcher, Configuration outer, Index rows, Symbols symbols,
         std::span<const Index> parents = {});

    const Configuration& outer() const { return outer_; }
    Index rows() const { return rows_; }
    /// With the environment.
    Index membranes() const { return std::ssize(outer_) + rows_; }

    Membrane membraneAt(Index number) const;
    Configuration configuration() const;
    /// A hash of the configuration, which does not depend on which membranes are the outer ones.
    std::uint64_t checksum() const;
    /// For each object that is present anywhere: how many membranes hold it, the environment aside.
    const std::map<Index, Index>& holders() const;

    /// A list for each of those objects, which counts the outer membranes too.
    TermLists listsOfObjects() const;
    TermLists listOf(const Score& score) const;
    /// The rows with the top score: the first so many.
    std::vector<Index> rowsWithTop(const Score& score, Index most) const;

private:
    TermLists listsOfSymbols() const;
    Index groups() const { return ceilDiv(rows_, kWordCells); }
    Index usualParent() const { return system_.outerCount() - 1; }

    const System& system_;
    Launcher& launcher_;
    Configuration outer_;
    Index rows_;
    Symbols symbols_;
    std::span<const Index> parents_;
    mutable std::optional<std::map<Index, Index>> holders_;
};

} // namespace tessera::membrane
