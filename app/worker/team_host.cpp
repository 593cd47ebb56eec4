#include "worker/team_host.h"

#include "cli/terminal.h"
#include "device/gpu.h"
#include "device/host/host_memory.h"
#include "device/host/processor.h"
#include "distribute/cuttable_model.h"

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

StudySetting TeamHost::settingFor(const ExecutionOptions& options) const {
    StudySetting setting{options.settings, leader_};
    setting.execution.backend = Backend::Mpi;
    setting.execution.cluster.backend = options.backend.value_or(Backend::Serial);
    return setting;
}

Loading TeamHost::loading() const {
    return {.roomOnRanks = availableHostMemory() * leader_->size()};
}

std::unique_ptr<Simulation> TeamHost::instantiate(const Model& model,
                                                  const ExecutionOptions& options,
                                                  std::optional<Index> /*steps*/) {
    const auto* cuttable = model.as<CuttableModel>();
    if (cuttable == nullptr) {
        // The model says why it cannot be shared.
        return model.instantiate({.backend = Backend::Mpi});
    }
    Execution execution = options.settings;
    execution.backend = Backend::Mpi;
    model.requireAlgorithm(execution);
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
    return cuttable->distribute(sharingAmongRanks(execution, leader_, {blocks}), execution);
}

std::optional<TeamReport> TeamHost::report() {
    const std::vector<RankSeconds> ranks = leader_->seconds();
    const auto spreadOf = [&](std::string_view name, double RankSeconds::*part) {
        const auto [least, most] = std::ranges::minmax(ranks, {}, part);
        return TeamReport::Spread{name, least.*part, most.*part};
    };
    return TeamReport{
        {spreadOf("fill", &RankSeconds::fill), spreadOf("evolve", &RankSeconds::evolve),
         spreadOf("halo", &RankSeconds::halo), spreadOf("output", &RankSeconds::output)},
        parcels_ == Residence::Device};
}

} // namespace tessera
