#pragma once

#include "kinds/automata/search/fleet.h"

namespace tessera::search {

/// Runs patterns until they settle, and tells what they leave.
class SoupRunner : Pinned {
public:
    /// Throws InputError or UnavailableError.
    SoupRunner(const Rule& rule, const Execution& resolved);

    /// A kind of the catalogue for each object. It holds until the next call.
    const std::vector<Index>& objectsFrom(const CellList& start);
    const Catalogue& catalogue() const { return catalogue_; }

private:
    /// What to do about cells that never come back.
    enum class Growth { Fails, IsNamed, AnythingGoes };

    SoupRunner(const BlockTable& table, const SoupStepper& stepper);

    /// Returns false if the pattern has not settled in the time that nearly all take.
    bool settleQuickly(const CellList& start);
    void settleSlowly();
    /// Counts the pattern as that if it has.
    bool hasExploded();

    void countQuietPlane();
    /// Runs on for so many generations, and counts the clusters if they will always go on as they
    /// do.
    bool tryToCount(Index generations, Growth growth);
    void count(Catalogue::Entry& entry);

    SoupPlane plane_;
    Catalogue catalogue_;
    Fleet fleet_;
    Index generation_ = 0;
    std::vector<Index> populations_;
    std::vector<Index> objects_;
};

/// The ways to arrange a soup's bits.
std::vector<std::string> soupSymmetries();
/// apgsearch's soup. Throws InputError for an unknown symmetry.
CellList hashSoup(const std::string& root, Index index, const std::string& symmetry);

} // namespace tessera::search
