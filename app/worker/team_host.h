#pragma once

#include "cli/run_host.h"
#include "kinds/automata/blocks/partitioned_simulation.h"

namespace tessera {

/// Makes `run` use every rank of a team.
class TeamHost final : public RunHost {
public:
    TeamHost(std::shared_ptr<Leader> leader, Residence parcels)
        : leader_(std::move(leader)), parcels_(parcels) {}

    void declare(Command& command, Execution& execution) override;
    Scenario load(const ModelOptions& options) override;
    std::unique_ptr<Simulation> instantiate(const Model& model, const ExecutionOptions& options,
                                            std::optional<Index> steps) override;
    void save(const std::filesystem::path& path, const PatternSource& source) override;
    std::optional<TeamReport> report() override;

private:
    std::shared_ptr<Leader> leader_;
    Residence parcels_;
    /// Along each axis. Empty until they are asked for, or chosen.
    std::vector<Index> blocks_;
    /// The one that holds the cells now. An open grid replaces it as it grows.
    PartitionedSimulation* current_ = nullptr;
};

} // namespace tessera
