#include "kinds/automata/editing/advance.h"

#include "kinds/automata/editing/edit.h"

namespace tessera {
namespace {

Clipping steppedOnce(const Automaton& model, const Clipping& cells, const BigCount& generation,
                     const Region& kept) {
    const std::unique_ptr<Simulation> scratch = model.scratchCopyOf(cells, generation);
    scratch->advance(1);
    return {scratch->expect<GridSimulation>(), kept};
}

std::shared_ptr<const Automaton> aloneIn(const Automaton& model, const Region& room) {
    return model.on(model.rule()->keepsEmptySpaceEmpty()
                        ? Grid{Region::centred({1, 1}), Edges::Open}
                        : Grid{room, Edges::Plane});
}

} // namespace

Clipping advanced(const Automaton& model, const Clipping& cells, const BigCount& generation) {
    const Region room = cells.box().grown(model.radius());
    const Clipping later = steppedOnce(*aloneIn(model, room), cells, generation, room);
    // Growing on all sides keeps the middle, by which a paste is held, where it was.
    Region box = cells.box();
    while (!box.contains(later.liveBounds())) {
        box = box.grown(1);
    }
    Clipping result(box);
    for (const Bitmap& piece : later.pieces()) {
        result.add(piece);
    }
    return result;
}

Edit advanceInsideEdit(std::shared_ptr<const Automaton> model, const Region& region,
                       const Lens& lens) {
    return throughLens(lens, {[model = std::move(model), region](Simulation& simulation) {
                           const auto& grid = simulation.expect<GridSimulation>();
                           const bool feelsJoins =
                               model->grid().joinsEdges() &&
                               !grid.bounds().contains(region.grown(model->radius()));
                           Clipping later =
                               steppedOnce(*(feelsJoins ? model : aloneIn(*model, region)),
                                           {grid, region}, grid.generation(), region);
                           return pasteEdit(std::move(later), PasteMode::Copy).apply(simulation);
                       }});
}

Edit advanceOutsideEdit(const Region& region, const Lens& lens) {
    return {[=](Simulation& simulation) {
        Clipping kept;
        throughLens(lens, {[&](Simulation& grid) {
                        kept = {grid.expect<GridSimulation>(), region};
                        return soupEdit(region, {.density = 0}).apply(grid);
                    }})
            .apply(simulation);
        const auto putBack = [&, generation = simulation.generation()] {
            simulation.setGeneration(generation);
            throughLens(lens, pasteEdit(kept, PasteMode::Copy)).apply(simulation);
        };
        try {
            simulation.advance(1);
        } catch (const InputError&) {
            putBack();
            throw;
        }
        putBack();
        return Edit::Outcome{};
    }};
}

} // namespace tessera
