#pragma once

#include "kinds/automata/search/catalogue.h"

namespace tessera::search {

/// Small ships that are off a plane for as long as nothing can reach them, and so cost nothing to
/// step. One that comes near anything is put back, so no result depends on it.
class Fleet {
public:
    Fleet(SoupPlane& plane, Catalogue& catalogue) : plane_(plane), catalogue_(catalogue) {}

    void clear() { ships_.clear(); }
    /// Takes up those that fly in the clear. It follows a long step.
    void lift(Index generation);
    /// Puts back those that the next long step might touch.
    void dropThoseAtRisk(Index generation);
    void dropAll(Index generation);
    /// Whether none would ever meet another, or the plane's cells if they stayed as they are.
    bool hasLeft(Index generation) const;

    std::vector<Catalogue::Entry*> entries() const;

private:
    struct Ship {
        Catalogue::Entry* entry;
        Point origin;
        Index liftedAt;
        Course course;
        /// Until these, no cell of the plane and no other ship can be near it.
        Index clearUntil;
        std::optional<Index> meetsAt;
    };

    bool isAtRisk(Ship& ship, Index generation);
    void drop(const Ship& ship, Index generation);

    SoupPlane& plane_;
    Catalogue& catalogue_;
    std::vector<Ship> ships_;
    std::vector<Region> patches_;
    CellList cells_;
};

} // namespace tessera::search
