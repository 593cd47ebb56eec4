#include "worker/team_host.h"

#include "base/text.h"
#include "cli/terminal.h"
#include "device/gpu.h"
#include "device/host/host_memory.h"
#include "device/host/processor.h"
#include "kinds/automata/cells/growing_simulation.h"
#include "kinds/stencils/blocks/partitioned_fields.h"
#include "kinds/stencils/field_scenario.h"

#include <fmt/format.h>
#include <numeric>

namespace tessera {

void TeamHost::declare(Command& command, Execution& /*execution*/) {
    command.option(
        "--decompose", "AxB[xC]", "Blocks along each axis, one for each rank (default: slabs)",
        [this](const std::string& text) {
            blocks_ = parseSides(text);
            if (std::accumulate(blocks_.begin(), blocks_.end(), 1.0,
                                [](double product, Index factor) {
                                    return product * static_cast<double>(factor);
                                }) != leader_->size()) {
                throw InputError(fmt::format("{} blocks do not suit {}", formatSides(blocks_),
                                             formatCount(leader_->size(), "rank")));
            }
        });
}

Scenario TeamHost::load(const ModelOptions& options) {
    if (std::optional<Scenario> fields = loadFieldScenario(options)) {
        return std::move(*fields);
    }
    // With another rule or grid, the cells may have to be moved or changed on their way in.
    const bool asSaved =
        options.source && !options.rule && !options.size && !options.edges && !options.density;
    std::optional<snapshot::Outline> outline =
        asSaved ? snapshot::outlineOf(*options.source) : std::nullopt;
    if (!outline) {
        return scanScenario(options, availableHostMemory() * leader_->size());
    }
    const Region box = outline->pattern.box;
    Scenario scenario = scenarioOf(std::move(outline->pattern), options);
    if (Grid grid = scenario.model->grid(); grid.grows()) {
        grid.extent = wholeOf(grid, box);
        scenario.model = scenario.model->on(grid);
    }
    scenario.fill = [this, box, path = *options.source,
                     pieces = std::move(outline->pieces)](Simulation& simulation) {
        simulation.grid()->reserve(box);
        current_->loadSnapshot(path, pieces);
    };
    return scenario;
}

std::unique_ptr<Simulation> TeamHost::instantiate(const Model& model,
                                                  const ExecutionOptions& options,
                                                  std::optional<Index> /*steps*/) {
    if (!model.hasGrid()) {
        return model.instantiate({.backend = Backend::Mpi});
    }
    Execution execution = options.settings;
    execution.backend = Backend::Mpi;
    execution.cluster.ranks = leader_->size();
    execution.cluster.backend =
        options.backend ? *options.backend : (gpu().available() ? Backend::Cuda : Backend::Serial);
    if (execution.cluster.backend == Backend::OpenMp && execution.threads > usableCoreCount()) {
        printWarning(fmt::format("each rank has {} but may use only {}: give mpirun --bind-to none "
                                 "or --map-by slot:PE={}",
                                 formatCount(execution.threads, "thread"),
                                 formatCount(usableCoreCount(), "core"), execution.threads));
    }
    const std::size_t axes = model.sides().size();
    if (blocks_.size() > axes) {
        throw InputError("--decompose: this model has only " +
                         formatCount(static_cast<Index>(axes), "dimension"));
    }
    Triple blocks{};
    if (!blocks_.empty()) {
        blocks_.resize(kAxes, 1);
        std::ranges::copy(blocks_, blocks.begin());
    }
    if (const FieldModel* fields = model.fields()) {
        auto simulation =
            std::make_unique<PartitionedFields>(leader_, *fields, FieldCutting{blocks}, execution,
                                                executionsOfRanks(execution, leader_->size()));
        blocks = simulation->cut().counts();
        blocks_.assign(blocks.begin(), blocks.begin() + static_cast<Index>(axes));
        return simulation;
    }
    blocks_ = blocks_.empty() ? std::vector<Index>{1, leader_->size()}
                              : std::vector{blocks[0], blocks[1]};
    return simulationOf(model, [this, execution](const Model& held, const Grid& grid) {
        auto simulation =
            makeRankSimulation(leader_, held, grid, {blocks_[0], blocks_[1]}, execution);
        current_ = simulation.get();
        return simulation;
    });
}

void TeamHost::save(const std::filesystem::path& path, const PatternSource& source) {
    if (formatOf(path).extension == ".tessera") {
        current_->saveSnapshot(path, source);
    } else {
        RunHost::save(path, source);
    }
}

std::optional<TeamReport> TeamHost::report() {
    const std::vector<RankSeconds> ranks = leader_->seconds();
    const auto spreadOf = [&](std::string_view name, double RankSeconds::*part) {
        const auto [least, most] = std::ranges::minmax(ranks, {}, part);
        return TeamReport::Spread{name, least.*part, most.*part};
    };
    return TeamReport{
        blocks_,
        {spreadOf("fill", &RankSeconds::fill), spreadOf("evolve", &RankSeconds::evolve),
         spreadOf("halo", &RankSeconds::halo), spreadOf("output", &RankSeconds::output)},
        parcels_ == Residence::Device};
}

} // namespace tessera
