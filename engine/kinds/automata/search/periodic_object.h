#pragma once

#include "kinds/automata/search/soup_plane.h"

#include <optional>

namespace tessera::search {

Region boundsOf(const CellList& cells);
/// Puts them in reading order, with their box at the origin. Returns where that was.
Point normalise(CellList& cells);

/// A pattern that comes back to its own shape.
struct PeriodicObject {
    /// One for each generation of its period. The first is in reading order, and has its box at the
    /// origin.
    std::vector<CellList> phases;
    Point displacement;

    Index period() const { return std::ssize(phases); }
    bool moves() const { return displacement != Point{}; }
    /// Where the phase of that age lies.
    Point offsetAt(Index age) const {
        return {age / period() * displacement.x, age / period() * displacement.y};
    }
    std::string apgcode() const;
};

/// Where an object will be, for ever: a box that holds it, and moves evenly.
class Course {
public:
    /// Of an object whose first phase lies there then.
    Course(const PeriodicObject& object, Point origin, Index generation);
    explicit Course(const Region& still);

    /// Holds the object during these generations.
    Region during(Index first, Index last) const;
    bool keepsPaceWith(const Course& other) const { return speed_ == other.speed_; }
    /// The first generation from this one on in which the two might act on each other.
    std::optional<Index> meeting(const Course& other, Index from) const;

private:
    /// Along x and y, at generation 0.
    std::array<double, 2> low_{};
    std::array<double, 2> high_{};
    std::array<double, 2> speed_{};
};

/// Groups of its cells that each evolve alone as they do together, in its first phase. None if it
/// is a true object.
std::vector<CellList> splitOnce(const PeriodicObject& object, const BlockTable& table);

} // namespace tessera::search
