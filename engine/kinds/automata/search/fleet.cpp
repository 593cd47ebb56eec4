#include "kinds/automata/search/fleet.h"

namespace tessera::search {
namespace {

constexpr Index kStep = SoupPlane::kLongestStep;
/// In a step's last generation, cells from this far away can share a neighbour with a ship.
constexpr Index kDanger = kStep + 1;
/// Round what has changed, so that a ship is seldom put back at once.
constexpr Index kClearance = kDanger + 2;
constexpr Index kWidestShip = 8;
constexpr Index kMostShipCells = 18;
/// Each is held against all others.
constexpr std::size_t kMostShips = 256;

Index gapBetween(const Region& one, const Region& other) {
    return std::max({one.left - other.right, other.left - one.right, one.top - other.bottom,
                     other.top - one.bottom});
}

} // namespace

void Fleet::lift(Index generation) {
    plane_.findSmallChanges(kWidestShip + kStep / 2, patches_);
    for (const Region& patch : patches_) {
        if (ships_.size() == kMostShips ||
            !plane_.list(patch.grown(kClearance), kMostShipCells, cells_) || cells_.empty()) {
            continue;
        }
        const Region box = boundsOf(cells_);
        if (std::max(box.width(), box.height()) > kWidestShip) {
            continue;
        }
        Catalogue::Entry* const entry = catalogue_.find(cells_, kStep);
        if (entry == nullptr || !entry->object.moves()) {
            continue;
        }
        Ship ship{
            entry, box.origin(), generation, {entry->object, box.origin(), generation}, generation};
        for (Ship& other : ships_) {
            if (const std::optional<Index> meeting =
                    ship.course.meeting(other.course, generation)) {
                ship.meetsAt = std::min(*meeting, ship.meetsAt.value_or(*meeting));
                other.meetsAt = std::min(*meeting, other.meetsAt.value_or(*meeting));
            }
        }
        plane_.toggle(entry->object.phases.front(), box.origin());
        ships_.push_back(ship);
    }
}

bool Fleet::isAtRisk(Ship& ship, Index generation) {
    if (ship.meetsAt && *ship.meetsAt <= generation + kStep) {
        return true;
    }
    if (generation < ship.clearUntil) {
        return false;
    }
    const Region danger = ship.course.during(generation, generation + kStep).grown(kDanger);
    // Neither moves by more than a cell in a generation.
    const Index gap = gapBetween(danger, plane_.reach());
    ship.clearUntil = generation + gap / 2;
    return gap < 0 && !plane_.isEmpty(danger);
}

void Fleet::drop(const Ship& ship, Index generation) {
    const PeriodicObject& object = ship.entry->object;
    const Index age = generation - ship.liftedAt;
    plane_.toggle(object.phases[age % object.period()], ship.origin + object.offsetAt(age));
}

void Fleet::dropThoseAtRisk(Index generation) {
    for (auto ship = ships_.begin(); ship != ships_.end();) {
        if (!isAtRisk(*ship, generation)) {
            ++ship;
            continue;
        }
        drop(*ship, generation);
        ships_.erase(ship);
        // It may be a danger to any of the others now.
        for (Ship& other : ships_) {
            other.clearUntil = generation;
        }
        ship = ships_.begin();
    }
}

void Fleet::dropAll(Index generation) {
    for (const Ship& ship : ships_) {
        drop(ship, generation);
    }
    ships_.clear();
}

bool Fleet::hasLeft(Index generation) const {
    // An oscillator's other phases lie within a step's reach of this one.
    const Course plane(plane_.reach().grown(kStep));
    return std::ranges::none_of(ships_, [&](const Ship& ship) {
        return ship.meetsAt || ship.course.meeting(plane, generation);
    });
}

std::vector<Catalogue::Entry*> Fleet::entries() const {
    std::vector<Catalogue::Entry*> all(ships_.size());
    std::ranges::transform(ships_, all.begin(), &Ship::entry);
    return all;
}

} // namespace tessera::search
