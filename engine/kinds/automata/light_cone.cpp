#include "kinds/automata/automaton.h"

// How a backend is held against `reference` on a grid that is too large for `reference` to step.

namespace tessera {
namespace {

/// More than one refresh of a margin, and a multiple of no kernel's depth.
constexpr Index kConeReach = 75;
constexpr Index kWindowRadius = 24;

/// A `reference` simulation of the cells around a window, with a torus unrolled.
std::unique_ptr<Simulation> coneAround(const Region& window, Index reach, const Automaton& model,
                                       const GridSimulation& source) {
    const Grid& grid = source.shape();
    const Region around = window.grown(reach);
    const Region cone = grid.joinsEdges() ? around : around.intersected(grid.bounds());
    Bitmap cells = source.read(cone);
    if (grid.joinsEdges()) {
        const Grid joined{.extent = grid.bounds(), .shift = grid.shift};
        const Region core = cone.intersected(joined.extent);
        for (Index y = cone.top; y < cone.bottom; ++y) {
            for (Index x = cone.left; x < cone.right;) {
                // As many cells as stay side by side on the grid.
                const Point far = joined.wrapped({x, y});
                const Index run = std::min(cone.right - x, joined.extent.right - far.x);
                if (!core.contains(Point{x, y})) {
                    cells.paste(source.read(Region::at(far, {run, 1})).moved(Point{x, y} - far));
                }
                x += run;
            }
        }
    }
    auto simulation = model.on({cone, Edges::Plane})->instantiate({.backend = Backend::Reference});
    simulation->expect<GridSimulation>().write(cells);
    simulation->setGeneration(source.generation());
    return simulation;
}

} // namespace

Scenario Automaton::reduced(const Scenario& whole, const Execution& fast) const {
    // `reference` takes about a second for one step of 8192 cells a side, at a radius of 1.
    const Index side = 3 * Index{8192} / (2 * radius() + 1);
    if (grid_.extent.size().area() <= Size{side, side}.area()) {
        return whole;
    }
    const Region middle =
        Region::at(grid_.extent.centre(), {}).grown(side / 2).intersected(grid_.extent);
    return {.model = on({middle}), .fill = [=](Simulation& part) {
                part.expect<GridSimulation>().write(
                    whole.start(fast)->expect<GridSimulation>().read(middle));
            }};
}

/// The windows are at the corners, the sides and the centre. Each is stepped with all the cells
/// that can influence it.
std::optional<bool> Automaton::agreesOnLightCones(const Scenario& whole,
                                                  const Execution& execution) const {
    const std::unique_ptr<Simulation> tested = whole.start(execution);
    const Index steps = ceilDiv(kConeReach, radius());
    const Index reach = steps * radius();
    // A twisted join cannot be unrolled, so there the windows keep away from the edges.
    const bool twisted = grid_.joinsEdges() && grid_.edges != Edges::Torus;
    const Region grid = grid_.extent.grown(twisted ? -reach : 0);
    std::vector<std::pair<Region, std::unique_ptr<Simulation>>> cones;
    for (const Index y : {grid.top, grid.centre().y, grid.bottom}) {
        for (const Index x : {grid.left, grid.centre().x, grid.right}) {
            const Region window = Region::at({x, y}, {}).grown(kWindowRadius).intersected(grid);
            if (!window.empty()) {
                cones.emplace_back(
                    window, coneAround(window, reach, *this, tested->expect<GridSimulation>()));
            }
        }
    }
    if (cones.empty()) {
        cones.emplace_back(grid_.extent, whole.start({.backend = Backend::Reference}));
    }
    tested->advance(steps);
    return std::all_of(cones.begin(), cones.end(), [&](const auto& cone) {
        const auto& [window, expected] = cone;
        expected->advance(steps);
        return expected->template expect<GridSimulation>().read(window) ==
               tested->expect<GridSimulation>().read(window);
    });
}

} // namespace tessera
