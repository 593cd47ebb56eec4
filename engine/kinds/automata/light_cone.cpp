#include "kinds/automata/light_cone.h"

namespace tessera {
namespace {

/// More than one refresh of a margin, and a multiple of no kernel's depth.
constexpr Index kConeReach = 75;
constexpr Index kWindowRadius = 24;

/// A `reference` simulation of the cells around a window, with a torus unrolled.
std::unique_ptr<Simulation> coneAround(const Region& window, Index reach, const Model& model,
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
    simulation->grid()->write(cells);
    simulation->setGeneration(source.generation());
    return simulation;
}

} // namespace

bool agreesOnLightCones(const Scenario& scenario, const Execution& execution) {
    const std::unique_ptr<Simulation> tested = scenario.start(execution);
    const Grid& shape = scenario.model->grid();
    const Index steps = ceilDiv(kConeReach, scenario.model->radius());
    const Index reach = steps * scenario.model->radius();
    // A twisted join cannot be unrolled, so there the windows keep away from the edges.
    const bool twisted = shape.joinsEdges() && shape.edges != Edges::Torus;
    const Region grid = shape.extent.grown(twisted ? -reach : 0);
    std::vector<std::pair<Region, std::unique_ptr<Simulation>>> cones;
    for (const Index y : {grid.top, grid.centre().y, grid.bottom}) {
        for (const Index x : {grid.left, grid.centre().x, grid.right}) {
            const Region window = Region::at({x, y}, {}).grown(kWindowRadius).intersected(grid);
            if (!window.empty()) {
                cones.emplace_back(window,
                                   coneAround(window, reach, *scenario.model, *tested->grid()));
            }
        }
    }
    if (cones.empty()) {
        cones.emplace_back(shape.extent, scenario.start({.backend = Backend::Reference}));
    }
    tested->advance(steps);
    return std::all_of(cones.begin(), cones.end(), [&](const auto& cone) {
        const auto& [window, expected] = cone;
        expected->advance(steps);
        return expected->grid()->read(window) == tested->grid()->read(window);
    });
}

} // namespace tessera
