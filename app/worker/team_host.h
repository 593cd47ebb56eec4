#pragma once

#include "cli/run_host.h"
#include "distribute/teams/leader.h"

namespace tessera {

/// Makes `run` and the studies use every rank of a team.
class TeamHost final : public RunHost {
public:
    TeamHost(std::shared_ptr<Leader> leader, Residence parcels)
        : leader_(std::move(leader)), parcels_(parcels) {}

    void declare(Command& command, Execution& execution) override;
    StudySetting settingFor(const ExecutionOptions& options) const override;
    Loading loading() const override;
    std::unique_ptr<Simulation> instantiate(const Model& model, const ExecutionOptions& options,
                                            std::optional<Index> steps) override;
    std::optional<TeamReport> report() override;

private:
    std::shared_ptr<Leader> leader_;
    Residence parcels_;
    /// The number of blocks along each axis. Empty unless the user has asked for some.
    std::vector<Index> blocks_;
};

} // namespace tessera
