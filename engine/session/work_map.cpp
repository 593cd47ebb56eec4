#include "session/work_map.h"

#include "distribute/cuttable_model.h"

namespace tessera {

WorkMap WorkMap::of(const Model& model, const Simulation& simulation, const Viewport& view) {
    constexpr Index kMostFineSamples = 1 << 18;
    const Index coarseness = view.sampleCount() > kMostFineSamples ? 2 : 1;
    WorkMap map{{view.origin,
                 {ceilDiv(view.size.width, coarseness), ceilDiv(view.size.height, coarseness)},
                 view.stride * coarseness}};
    map.threads.resize(map.lattice.sampleCount());
    const auto* grid = model.as<CuttableModel>();
    const auto mark = [&, &lattice = map.lattice](const Box& box, int thread) {
        const Region cells = grid->regionShowing(view.field, box).intersected(lattice.cells());
        const Region inside = cells.moved(Point{} - lattice.origin);
        const Index first = inside.left / lattice.stride;
        for (Index row = inside.top / lattice.stride;
             !cells.empty() && row * lattice.stride < inside.bottom; ++row) {
            std::fill_n(&map.threads[row * lattice.size.width + first],
                        ceilDiv(inside.right, lattice.stride) - first,
                        static_cast<std::uint8_t>(1 + thread % 255));
        }
    };
    if (grid == nullptr || view.field.orbit || !simulation.visitWork(mark)) {
        map.threads.clear();
    }
    return map;
}

} // namespace tessera
