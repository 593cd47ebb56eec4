#include "worker/team_host.h"

#include "cli/terminal.h"
#include "compute/gpu.h"
#include "compute/host_memory.h"
#include "compute/processor.h"
#include "core/growing_simulation.h"
#include "core/text.h"

#include <fmt/format.h>

namespace tessera {

void TeamHost::declare(Command& command, Execution& /*execution*/) {
    command.option(
        "--decompose", "AxB", "Blocks across and down, one for each rank (default: slabs)",
        [this](const std::string& text) {
            blocks_ = parseSize(text);
            if (blocks_.area() != leader_->size()) {
                throw InputError(fmt::format("{} blocks do not suit {}", formatSize(blocks_),
                                             formatCount(leader_->size(), "rank")));
            }
        });
}

Scenario TeamHost::load(const ModelOptions& options) {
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
                                                  const ExecutionOptions& options) {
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
    return simulationOf(model, [this, execution](const Model& held, const Grid& grid) {
        auto simulation = makeRankSimulation(leader_, held, grid, blocks_, execution);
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
