#pragma once

// An MPI job that a program without MPI starts, and leads over a link to its rank 0.

#include "distribute/teams/leader.h"

#include <filesystem>

namespace tessera {

/// Looks for tessera-worker beside this program, and then on the search path.
std::optional<std::filesystem::path> findWorkerProgram();
/// For a cluster with no launcher of its own.
inline constexpr std::string_view kDefaultLauncher = "mpirun --oversubscribe --bind-to none";
/// The cluster's number of ranks, with the default filled in.
int rankCountOf(const Cluster& cluster);

/// Starts the job, unless one with these ranks and this launcher is still held. It ends when the
/// last holder lets go. A launcher may wait long for its nodes, so `interrupt` is asked meanwhile.
/// Throws UnavailableError if it does not start. Once it has died, orders throw DeviceError.
std::shared_ptr<Leader> workersFor(const Cluster& cluster, const Interrupt& interrupt = {});

/// Rank 0's side: greets whoever started the job, and passes on orders until they hang up.
void relayOrders(Leader& leader);

} // namespace tessera
