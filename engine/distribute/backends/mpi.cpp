#include "base/process.h"
#include "base/text.h"
#include "distribute/backends/driver.h"
#include "distribute/workers.h"
#include "kinds/automata/blocks/partitioned_simulation.h"
#include "kinds/automata/cells/growing_simulation.h"
#include "kinds/stencils/blocks/partitioned_fields.h"

#include <fmt/format.h>

namespace tessera {
namespace {

BackendInfo describeMpi(const Execution& /*settings*/) {
    if (!findWorkerProgram()) {
        return {false, "tessera-worker is not installed"};
    }
    return {true, findProgram("mpirun")
                      ? "worker ranks, here or on a cluster"
                      : "worker ranks, if you name a launcher: mpirun is missing"};
}

std::unique_ptr<Simulation> instantiateOnRanks(const Model& model, const Execution& execution,
                                               const Interrupt& interrupt) {
    if (!model.hasGrid()) {
        // The model says why it cannot be shared, and no workers start.
        return model.instantiate(execution);
    }
    const std::shared_ptr<Leader> workers = workersFor(execution.cluster, interrupt);
    Execution counted = execution;
    counted.cluster.ranks = workers->size();
    if (const FieldModel* fields = model.fields()) {
        return std::make_unique<PartitionedFields>(workers, *fields, FieldCutting{}, counted,
                                                   executionsOfRanks(counted, workers->size()));
    }
    return simulationOf(model, [workers, counted](const Model& held, const Grid& grid) {
        return makeRankSimulation(workers, held, grid, {1, workers->size()}, counted);
    });
}

std::string ranksText(const Execution& execution) {
    return fmt::format("{} on {}", formatCount(rankCountOf(execution.cluster), "rank"),
                       nameOf(execution.cluster.backend));
}

void keepCluster(const Execution& from, Execution& kept) {
    kept.cluster = from.cluster;
}

} // namespace

template <> Driver driverOf<Backend::Mpi>() {
    return {describeMpi, instantiateOnRanks, ranksText, keepCluster};
}

} // namespace tessera
