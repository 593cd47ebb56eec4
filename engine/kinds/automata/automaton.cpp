#include "kinds/automata/automaton.h"
#include "kinds/automata/transposed_simulation.h"

#include "base/choice.h"
#include "device/gpu.h"
#include "distribute/backends.h"
#include "kinds/automata/adaptive_simulation.h"
#include "kinds/automata/blocks/grid_block.h"
#include "kinds/automata/blocks/partitioned_simulation.h"
#include "kinds/automata/blocks/streamed_simulation.h"
#include "kinds/automata/cpu/reference_simulation.h"
#include "kinds/automata/cpu/vector_simulation.h"
#include "kinds/automata/cuda/device_simulation.h"
#include "kinds/automata/editing/edit.h"
#include "kinds/automata/formats/grid_suffix.h"
#include "kinds/automata/formats/pattern_writer.h"
#include "kinds/automata/growing_simulation.h"
#include "kinds/automata/hash/hash_simulation.h"
#include "kinds/automata/logic/rule_program.h"
#include "kinds/automata/quadtree/tree_cells.h"
#include "kinds/automata/quadtree/tree_measures.h"
#include "kinds/automata/rules/state_conversion.h"
#include "kinds/automata/tiles/tile_kernel.h"

#include <fmt/format.h>

namespace tessera {
namespace {

void requireSuitable(const Rule& rule, const Grid& grid) {
    if (grid.extent.empty() || !Region{}.grown(kCoordinateLimit).contains(grid.extent)) {
        throw InputError(
            "a grid must have at least one cell, and none more than 2^48 from the origin");
    }
    if (grid.edges == Edges::Sphere && grid.extent.width() != grid.extent.height()) {
        throw InputError("a sphere must be as wide as it is high");
    }
    if (grid.grows() && !rule.keepsEmptySpaceEmpty()) {
        throw InputError(rule.name + " brings empty space to life, so it needs a bounded grid");
    }
    if (rule.radius() > 1 && grid.joinsEdges() && !grid.isPlainTorus()) {
        throw InputError("a rule with a radius above 1 runs only on a plane, an open grid or a "
                         "torus with no shift");
    }
}

/// "640x480 torus", "∞x80 plane" or "open grid"
std::string gridTitle(const Grid& grid) {
    if (grid.edges == Edges::Open) {
        return "open grid";
    }
    const auto side = [&](Axis axis, Index cells) {
        return grid.growsAlong(axis) ? "∞" : std::to_string(cells);
    };
    const Index shift = grid.shift.x + grid.shift.y;
    return fmt::format("{}x{} {}{}", side(Axis::X, grid.extent.width()),
                       side(Axis::Y, grid.extent.height()),
                       grid.edges == Edges::Klein ? "Klein bottle" : nameOf(grid.edges),
                       shift == 0 ? "" : fmt::format(", shifted {}", shift));
}

Traits traitsOf(const Rule& rule, const Grid& grid) {
    // A multiple of every backend's preferred steps.
    constexpr Index kRound = 48;
    // Wide neighbourhoods and many states cost far more than Life.
    const bool isCostly = rule.radius() > 1 || rule.stateCount() > 2;
    const double rounds = (isCostly ? 2e9 : 3e10) / grid.extent.size().area() / kRound;
    return {.noun = "rule",
            .edges = std::string(nameOf(grid.edges)),
            .gridTitle = gridTitle(grid),
            .cellCost = isCostly ? 64.0 : 1.0,
            .benchmarkSteps = kRound * static_cast<Index>(std::clamp(rounds, 1.0, 100.0)),
            .round = kRound,
            .passesYield = true};
}

std::string lossBetween(const BigCount& before, const BigCount& after) {
    const BigCount lost = before - after;
    return lost > 0 ? fmt::format("the change leaves out {} live {}, which Undo brings back",
                                  formatCount(lost), lost == 1 ? "cell" : "cells")
                    : "";
}

} // namespace

Automaton::Automaton(std::shared_ptr<const Rule> rule, const Grid& grid)
    : CuttableModel(automataKind(), traitsOf(*rule, grid)), rule_(std::move(rule)), grid_(grid),
      kernels_(std::make_shared<KernelChoice>(rule_)) {
    requireSuitable(*rule_, grid);
}

Soup Automaton::soup(double density, std::uint64_t seed) const {
    // History's other states are marks, and its walls would cut a soup to pieces.
    return {density, seed,
            std::holds_alternative<HistoryRule>(rule_->dynamics) ? 1 : rule_->stateCount() - 1};
}

std::shared_ptr<const Automaton> Automaton::on(const Grid& grid) const {
    auto other = std::make_shared<Automaton>(rule_, grid);
    other->kernels_ = kernels_;
    return other;
}

std::shared_ptr<const Automaton> Automaton::transposed() const {
    const std::shared_ptr<KernelChoice> kernels = kernels_->transposed();
    auto other = std::make_shared<Automaton>(
        kernels->rule(), Grid{.extent = grid_.extent.transposed(),
                              .edges = grid_.edges,
                              .shift = {grid_.shift.y, grid_.shift.x},
                              .twisted = grid_.twisted == Axis::X ? Axis::Y : Axis::X});
    other->kernels_ = kernels;
    return other;
}

std::unique_ptr<GridSimulation> Automaton::instantiateFixed(const Grid& grid,
                                                            const Execution& execution) const {
    switch (execution.backend) {
    case Backend::Reference:
        return std::make_unique<ReferenceSimulation>(rule_, grid, resolved(execution));
    case Backend::Serial:
    case Backend::OpenMp:
        return std::make_unique<VectorSimulation>(*kernels_, grid, resolved(execution));
    case Backend::Cuda:
        requireGpu();
        return makeCudaSimulation(*kernels_, grid, resolved(execution));
    default:
        throw InputError(fmt::format("{} is not one device: choose from {}",
                                     nameOf(execution.backend), namesOf(kDeviceBackends)));
    }
}

std::vector<std::string> Automaton::algorithms() const {
    return {std::string(kDense), std::string(kTiles), std::string(kHash)};
}

std::string Automaton::obstacleTo(std::string_view algorithm, Backend backend) const {
    const bool isCpu = backend == Backend::Serial || backend == Backend::OpenMp;
    if (algorithm == kHash) {
        return isCpu
                   ? obstacleToHashing(*rule_, grid_)
                   : fmt::format("hash runs on serial and openmp, and not on {}", nameOf(backend));
    }
    if (algorithm == kTiles && !isCpu && backend != Backend::Cuda) {
        return fmt::format("tiles runs on serial, openmp and cuda, and not on {}", nameOf(backend));
    }
    return algorithm == kTiles && grid_.edges != Edges::Open ? "tiles needs an open grid" : "";
}

std::unique_ptr<Simulation> Automaton::makeOnDevice(const Execution& execution) const {
    const bool mayUseCpu = execution.automatic && execution.backend == Backend::Cuda;
    const bool hasChoice =
        obstacleTo(kTiles, execution.backend).empty() ||
        obstacleTo(kHash, mayUseCpu ? Backend::OpenMp : execution.backend).empty();
    // Only `dense` computes every cell, or streams a grid through a GPU's memory.
    if (execution.algorithm.empty() && hasChoice && execution.skip && execution.deviceMemory == 0) {
        return makeAdaptiveSimulation(*this, resolved(execution));
    }
    return instantiateNamed(execution);
}

std::unique_ptr<GridSimulation> Automaton::instantiateNamed(const Execution& execution) const {
    if (execution.algorithm == kHash) {
        return makeHashSimulation(*kernels_, grid_, resolved(execution));
    }
    if (execution.algorithm == kTiles) {
        return makeTileSimulation(*this, resolved(execution));
    }
    if (isBetterTransposed(grid_) && execution.backend != Backend::Reference &&
        execution.deviceMemory == 0) {
        return makeTransposedSimulation(*this, execution);
    }
    return simulationOf(*this, [execution](const Automaton& held, const Grid& grid) {
        return residentOrStreamed(held, grid, execution);
    });
}

std::unique_ptr<Simulation> Automaton::scratchCopyOf(const Clipping& cells,
                                                     const BigCount& generation) const {
    std::unique_ptr<Simulation> scratch;
    std::vector<std::string> unheard;
    tryOrFallBack({}, unheard, [&](Execution execution) {
        execution.algorithm = obstacleTo(kTiles, execution.backend).empty() ? kTiles : kDense;
        scratch = instantiate(execution);
    });
    pasteEdit(cells, PasteMode::Or).apply(*scratch);
    scratch->setGeneration(generation);
    return scratch;
}

Demanding::Demand Automaton::demandOn(const Execution& resolved) const {
    const bool hasWideGates =
        resolved.backend == Backend::Cuda || resolved.instructionSet == InstructionSet::Avx512;
    const auto program = programFor(*rule_, hasWideGates ? GateSet::ThreeInput : GateSet::TwoInput);
    // At the least, a wide count takes two sums and two comparisons, of 16 bits each.
    const double withoutCircuit = std::holds_alternative<RangeRule>(rule_->dynamics) ? 64 : 0;
    return {.operations = program ? program->gates : withoutCircuit,
            .bytes = 2 * planesFor(rule_->stateCount()) / 8.0};
}

std::unique_ptr<Simulation> Automaton::distribute(const Sharing& sharing,
                                                  const Execution& execution) const {
    return simulationOf(*this, [sharing, execution](const Automaton& held, const Grid& grid) {
        return std::make_unique<PartitionedSimulation>(sharing, held, grid, execution);
    });
}

std::unique_ptr<Block> Automaton::makeBlock(const Cutting& cutting, Message& details, Team& team,
                                            const Execution& execution) const {
    return std::make_unique<GridBlock>(
        *this, Decomposition(details.take<Grid>(), cutting, team.size(), radius()), team,
        execution);
}

std::string Automaton::inherit(const Model& before, const Simulation& from, Simulation& to,
                               Inherited /*what*/) const {
    const StateConversion converted(before.expect<Automaton>().rule_.get(), *rule_);
    const auto& source = from.expect<GridSimulation>();
    auto& target = to.expect<GridSimulation>();
    if (source.isSparse() && grid_.edges == Edges::Open) {
        const std::shared_ptr<const Quadtree> cells = source.tree();
        Quadtree changed({planesFor(rule_->stateCount()), cells->leafLevel()});
        copyTree(*cells, changed, converted);
        target.plant(changed);
        return lossBetween(populationOf(*cells), populationOf(changed));
    }
    const Census old = source.census();
    const Region bounds = target.bounds();
    const Point offset =
        bounds.contains(old.bounds) ? Point{} : bounds.centre() - old.bounds.centre();
    target.reserve(old.bounds.moved(offset));
    for (const Region& piece : piecesOf(old.bounds.intersected(bounds.moved(Point{} - offset)))) {
        target.write(converted(source.read(piece).moved(offset)));
    }
    return lossBetween(old.population, target.census().population);
}

Keys Automaton::keys() const {
    return keysOfRule(name() + gridSuffix(grid_), rule_->states.size(), rule_->definition);
}

Keys Automaton::keysOfState(const Simulation& simulation) const {
    return {keyOfBox(simulation.summary().content)};
}

std::vector<Format> Automaton::formats() const {
    const auto writeCells = [this](const std::filesystem::path& path, const Saving& saving) {
        savePattern(path,
                    sourceOf(*this, saving.simulation.expect<GridSimulation>(), saving.comments),
                    saving.progress);
    };
    std::vector<Format> formats;
    for (const PatternFormat& format : patternFormats()) {
        formats.push_back(format.extension == ".tessera"
                              ? Model::formats().front()
                              : Format{.title = std::string(format.name),
                                       .extension = format.extension,
                                       .write = writeCells,
                                       .holdsState = true,
                                       .obstacle = format.obstacleTo(rule_->stateCount())});
    }
    return formats;
}

Edit Automaton::paint(Shape shape, const Brush& brush, const FieldView& /*view*/) const {
    return paintEdit(std::move(shape), static_cast<State>(brush.value));
}

Scenario Automaton::resized(const std::vector<Index>& sides) const {
    return soupScenario(on({Region::centred(parseSize(formatSides(sides))), grid_.edges}),
                        soup(Soup{}.density, Soup{}.seed));
}

Scenario soupScenario(const std::shared_ptr<const Automaton>& model, const Soup& soup) {
    return {.model = model, .fill = [soup, extent = model->grid().extent](Simulation& simulation) {
                if (soup.density > 0) {
                    simulation.expect<GridSimulation>().fill(extent, soup);
                }
            }};
}

} // namespace tessera
