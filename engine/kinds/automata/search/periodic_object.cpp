#include "kinds/automata/search/periodic_object.h"

#include "kinds/automata/objects/apgcode.h"

#include <cmath>

namespace tessera::search {

Region boundsOf(const CellList& cells) {
    Region box = cells.empty() ? Region{} : Region::at(cells.front(), {1, 1});
    for (const auto [x, y] : cells) {
        box = {std::min(box.left, x), std::min(box.top, y), std::max(box.right, x + 1),
               std::max(box.bottom, y + 1)};
    }
    return box;
}

Point normalise(CellList& cells) {
    const Point origin = boundsOf(cells).origin();
    for (Point& cell : cells) {
        cell = cell - origin;
    }
    std::ranges::sort(cells, {}, [](Point cell) { return std::pair(cell.y, cell.x); });
    return origin;
}

std::string PeriodicObject::apgcode() const {
    ShapeCode code;
    for (const CellList& cells : phases) {
        Phase phase{.bounds = boundsOf(cells)};
        for (const auto [x, y] : cells) {
            phase.cells.push_back({y, x, 1});
        }
        code.add(phase);
    }
    const Identity::Kind resting =
        period() == 1 ? Identity::Kind::StillLife : Identity::Kind::Oscillator;
    return code.apgcode({.kind = moves() ? Identity::Kind::Spaceship : resting,
                         .period = period(),
                         .leastPopulation = std::ssize(phases.front())});
}

Course::Course(const Region& still)
    : low_{static_cast<double>(still.left), static_cast<double>(still.top)},
      high_{static_cast<double>(still.right), static_cast<double>(still.bottom)} {}

Course::Course(const PeriodicObject& object, Point origin, Index generation)
    : low_{HUGE_VAL, HUGE_VAL}, high_{-HUGE_VAL, -HUGE_VAL},
      speed_{shareOf(object.displacement.x, object.period()),
             shareOf(object.displacement.y, object.period())} {
    for (const CellList& cells : object.phases) {
        const Course phase(boundsOf(cells).moved(origin));
        for (std::size_t axis = 0; axis < speed_.size(); ++axis) {
            const double travelled = speed_.at(axis) * static_cast<double>(generation);
            low_.at(axis) = std::min(low_.at(axis), phase.low_.at(axis) - travelled);
            high_.at(axis) = std::max(high_.at(axis), phase.high_.at(axis) - travelled);
        }
        ++generation;
    }
}

Region Course::during(Index first, Index last) const {
    const auto along = [&](std::size_t axis) {
        const auto [least, most] = std::minmax({speed_.at(axis) * static_cast<double>(first),
                                                speed_.at(axis) * static_cast<double>(last)});
        // Cells lie on whole numbers, so rounding to the nearest leaves none out.
        const auto nearest = [](double place) {
            return static_cast<Index>(place + std::copysign(0.5, place));
        };
        return std::pair(nearest(low_.at(axis) + least), nearest(high_.at(axis) + most));
    };
    const auto [left, right] = along(0);
    const auto [top, bottom] = along(1);
    return {left, top, right, bottom};
}

std::optional<Index> Course::meeting(const Course& other, Index from) const {
    // Boxes with a gap of one cell share neighbours. The half allows for rounding.
    constexpr double kGap = 1.5;
    auto first = static_cast<double>(from);
    double last = HUGE_VAL;
    for (std::size_t axis = 0; axis < speed_.size(); ++axis) {
        const double closing = speed_.at(axis) - other.speed_.at(axis);
        const double near = other.low_.at(axis) - high_.at(axis) - kGap;
        const double far = other.high_.at(axis) - low_.at(axis) + kGap;
        if (closing != 0) {
            first = std::max(first, std::min(near / closing, far / closing));
            last = std::min(last, std::max(near / closing, far / closing));
        } else if (near > 0 || far < 0) {
            return std::nullopt;
        }
    }
    return first <= last ? std::optional(static_cast<Index>(first)) : std::nullopt;
}

} // namespace tessera::search
