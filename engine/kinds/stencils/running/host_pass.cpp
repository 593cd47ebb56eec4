// Several steps in one pass through the host's memory. A thread copies a tile and its halo into
// fields of its own, which stay in its cache, makes the steps there, and copies the tile out.

#include "device/host/parallel_for.h"
#include "device/host/processor.h"
#include "fields/host_cells.h"
#include "kinds/stencils/running/stage_runner.h"
#include "kinds/stencils/running/wavefront.h"

#include <atomic>
#include <cmath>

namespace tessera::stencil {
namespace {

/// Cells that lie together both on the grid and in a tile.
struct Overlap {
    Index onGrid;
    Index inTile;
    Index count;
};

class TilePass {
public:
    TilePass(const Program& program, const Execution& execution, const PassPlan& plan)
        : program_(program), execution_(execution), steps_(plan.steps),
          layouts_(layoutsOf(program)), used_(componentsOfSteps(program)),
          written_(program.writtenInSteps()),
          halo_(reachOf(program, program.stepStages(), plan.steps)) {
        std::array<bool, kAxes> cut{};
        for (int axis = 0; axis < kAxes; ++axis) {
            cut[axis] = plan.tile[axis] < program.grid.size[axis];
            halo_[axis] = cut[axis] ? halo_[axis] : 0;
            own_[axis] = plan.tile[axis] - 2 * halo_[axis];
            counts_[axis] = ceilDiv(program.grid.size[axis], own_[axis]);
        }
        tile_ = partOf(program, plan.tile, cut);
        // It needs neither start values nor reports.
        tile_.stages.erase(tile_.stages.begin(),
                           tile_.stages.begin() + std::exchange(tile_.startStages, 0));
        tile_.reductions.clear();

        const auto module = compileForHost(tile_, execution);
        workspaces_.reserve(execution.threads);
        for (int thread = 0; thread < execution.threads; ++thread) {
            workspaces_.emplace_back(tile_, device_, makeHostStages(tile_, {.threads = 1}, module),
                                     false);
        }
    }

    void run(const Call& call, ThreadShares& shares) {
        if (*call.failure != kNoFailure) {
            return;
        }
        std::atomic<bool> failed = false;
        shares.resize(Box{{}, counts_}.cells());
        parallelFor(execution_, Box{{}, counts_}.cells(), [&](Index number, int thread) {
            StageRunner& workspace = workspaces_[thread];
            const Placement placement = placementOf(number);
            shares[number] = {placement.own.from(Box{}.from(placement.origin).first), thread};
            copyIn(call, placement, workspace);
            for (Call step = call; step.step - call.step < steps_; ++step.step) {
                workspace.runStep(step, placement);
            }
            copyOut(workspace, placement, call);
            if (workspace.kernels().takeFailure() != kNoFailure) {
                failed = true;
            }
        });
        *call.failure = failed ? call.failureCode(0) : kNoFailure;
    }

private:
    /// All tiles have one size. Those at an edge that is not joined lie flush with it.
    Placement placementOf(Index number) const {
        Placement placement{.wholeSize = program_.grid.size};
        for (int axis = 0; axis < kAxes; number /= counts_[axis++]) {
            const Index size = program_.grid.size[axis];
            const Index first = number % counts_[axis] * own_[axis];
            const Index origin = first - halo_[axis];
            placement.origin[axis] =
                program_.edges[axis] == Edge::Torus
                    ? origin
                    : std::clamp<Index>(origin, 0, size - tile_.grid.size[axis]);
            placement.own.first[axis] = first - placement.origin[axis];
            placement.own.count[axis] = std::min(own_[axis], size - first);
        }
        return placement;
    }

    CellArray onGrid(void* first, Index component) const {
        return {static_cast<std::byte*>(first), program_.layers[component].storage,
                layouts_[component].size, layouts_[component].stride};
    }

    /// The second is empty unless the tile hangs over the edge of a torus.
    std::array<Overlap, 2> overlapsOf(Index component, int axis, const Placement& placement) const {
        const Index size = layouts_[component].size[axis];
        const Index count = tile_.layers[component].shape.size[axis];
        const Index first = floorMod(placement.origin[axis], size);
        const Index before = std::min(count, size - first);
        return {Overlap{first, 0, before}, Overlap{0, before, count - before}};
    }

    void copyIn(const Call& call, const Placement& placement, StageRunner& workspace) const {
        for (const Index component : used_) {
            for (const Overlap& z : overlapsOf(component, 2, placement)) {
                for (const Overlap& y : overlapsOf(component, 1, placement)) {
                    for (const Overlap& x : overlapsOf(component, 0, placement)) {
                        const Triple count{x.count, y.count, z.count};
                        copyCells(onGrid(call.sources[component], component)
                                      .part({{x.onGrid, y.onGrid, z.onGrid}, count}),
                                  workspace.cellsOf(component).part(
                                      {{x.inTile, y.inTile, z.inTile}, count}));
                    }
                }
            }
            workspace.noteWritten(component);
        }
    }

    void copyOut(const StageRunner& workspace, const Placement& placement, const Call& call) const {
        for (const Index component : written_) {
            const Box own = placement.ownCells(tile_, tile_.layers[component].shape);
            // An axis that the field lacks has no stride, so any position along it will do.
            const CellArray target =
                onGrid(call.targets[component], component).part({placement.origin});
            copyCells(workspace.cellsOf(component).part(own), target.part(own));
        }
    }

    const Program& program_;
    Execution execution_;
    Index steps_;
    std::vector<FieldLayout> layouts_;
    std::set<Index> used_;
    std::set<Index> written_;
    Triple halo_;
    Triple own_{};
    Triple counts_{};
    Program tile_;
    /// One for each thread.
    Device device_{Execution{}};
    std::vector<StageRunner> workspaces_;
};

/// A tile of about so many cells, with rows of this length and its other sides alike.
Triple tileOf(const Program& program, Index cells, Index width) {
    Triple tile = program.grid.size;
    for (int axis = 0; axis < program.dimensions; ++axis) {
        const int left = program.dimensions - axis;
        const Index even = left == 1 ? cells : static_cast<Index>(std::sqrt(cells));
        if (canCut(program, axis)) {
            tile[axis] = std::clamp<Index>(axis == 0 && left > 1 ? width : even, 1, tile[axis]);
        }
        cells /= tile[axis];
    }
    return tile;
}

/// Cells computed for each that is kept. Nothing if a tile would be all halo.
std::optional<double> wasteOf(const Program& program, const Triple& tile, const Triple& halo) {
    double waste = 1;
    for (int axis = 0; axis < kAxes; ++axis) {
        const Index size = program.grid.size[axis];
        const Index own = tile[axis] < size ? tile[axis] - 2 * halo[axis] : size;
        if (own < 1) {
            return std::nullopt;
        }
        waste *= shareOf(ceilDiv(size, own) * tile[axis], size);
    }
    return waste;
}

} // namespace

PassKernel makeHostPass(const Program& program, const Execution& execution, const PassPlan& plan) {
    return {[pass = std::make_shared<TilePass>(program, execution, plan)](
                const Call& call, ThreadShares& shares) { pass->run(call, shares); }};
}

std::vector<PassPlan> cpuPlansFor(const Program& program) {
    // A smaller grid stays in the shared cache anyway.
    constexpr double kBytesWorthTiling = 32 << 20;
    // Moving a cell in and out, against a step in cache.
    constexpr double kCopyCost = 8;
    constexpr double kCostWithoutTiles = 6;
    constexpr double kMostWaste = 2;

    const double bytes = StageRunner::bytesFor(program, false);
    if (bytes < kBytesWorthTiling) {
        return {};
    }
    std::multimap<double, PassPlan> byCost = wavefrontPlansFor(program);
    byCost.emplace(1, PassPlan{});
    const auto cells = static_cast<Index>(0.6 * static_cast<double>(coreCacheBytes()) *
                                          static_cast<double>(program.grid.cells()) / bytes);

    for (const int steps : {1, 2, 4, 5, 6, 10, 12, 24, 25}) {
        if (steps * program.stepStages().size() == 1) {
            continue;
        }
        const Triple halo = reachOf(program, program.stepStages(), steps);
        std::map<double, PassPlan> shapes;
        for (const Index width : {64, 128, 256, 512, 1024}) {
            const Triple tile = tileOf(program, cells, width);
            if (const auto waste = wasteOf(program, tile, halo);
                waste && *waste < kMostWaste && Box{{}, tile}.cells() <= 2 * cells) {
                // Every row has a start and an end that vectors do not fill.
                shapes.emplace(*waste * (1 + shareOf(192, tile[0])) * (1 + kCopyCost / steps) /
                                   kCostWithoutTiles,
                               PassPlan{steps, tile});
            }
        }
        byCost.insert(shapes.begin(), shapes.empty() ? shapes.end() : std::next(shapes.begin()));
    }
    std::vector<PassPlan> plans;
    for (const auto& [cost, plan] : byCost) {
        plans.push_back(plan);
    }

    return plans;
}

} // namespace tessera::stencil
