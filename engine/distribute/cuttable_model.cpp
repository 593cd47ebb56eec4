#include "distribute/cuttable_model.h"

#include "distribute/teams/workers.h"

namespace tessera {

std::unique_ptr<Simulation> CuttableModel::makeShared(const Execution& execution,
                                                      const Interrupt& interrupt) const {
    Execution known = execution;
    if (execution.backend == Backend::Hybrid) {
        known.devices = hybridDevices(execution);
        return distribute(sharingAmongDevices(known, copy()), known);
    }
    const std::shared_ptr<Leader> workers = workersFor(execution.cluster, interrupt);
    known.cluster.ranks = workers->size();
    return distribute(sharingAmongRanks(known, workers), known);
}

} // namespace tessera
