#include "cli/terminal.h"
#include "device/gpu.h"
#include "device/host/host_memory.h"
#include "device/host/processor.h"
#include "distribute/teams/workers.h"
#include "worker/mpi_team.h"
#include "worker/team_host.h"

#include <iostream>

namespace tessera {
namespace {

/// With no picture to keep up, the ranks need seldom wait for each other.
constexpr double kJobOrderSeconds = 0.1;

/// How many copies of this program the launcher says that it has started.
Index launchedTasks() {
    // Each is more telling than those after it, which a whole allocation may have passed down.
    for (const char* name :
         {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS", "SLURM_NTASKS"}) {
        if (const auto count = parseNumber<Index>(environmentValue(name).value_or(""))) {
            return *count;
        }
    }
    return 1;
}

int runRank(int argc, char** argv) {
    const Index tasks = launchedTasks();
    MpiTeam team;
    if (team.size() == 1 && tasks > 1 && argc > 1 && argv[1][0] != '-') {
        std::cerr
            << "tessera-worker: this is one of " << tasks
            << " tasks that MPI has not joined, so each would run the whole job and write the same "
               "files. Start it with srun --mpi=pmix, or with the mpirun of its own MPI\n";
        return kExitBadInput;
    }
    shareMemoryAmong(team.localSize());
    takeTurnsOnGpus(team.localRank());
    shareCoresAmong(team.localSize());
    Member member(team);
    member.makeRunsWith(mapperFor);
    if (team.rank() != 0) {
        // A signal reaches every rank, and the leader still needs the others to save a checkpoint.
        catchStopSignals();
        member.serve();
        return 0;
    }
    const auto leader = std::make_shared<TeamLeader>(
        member,
        Leader::Traits{.size = team.size(), .orderSeconds = kJobOrderSeconds, .sharesFiles = true});
    TeamHost host(leader, team.parcelResidence());
    return runProgram("tessera-worker", "Runs a grid simulation on the ranks of an MPI job.", argc,
                      argv, [&](Command program) {
                          addRunCommand(host, program);
                          addCensusCommand(host, program);
                          addSweepCommand(host, program);
                          addFitCommand(host, program);
                          program.subcommand("serve",
                                             "Work for the window, which starts this itself",
                                             [&] { relayOrders(*leader); });
                      });
}

} // namespace
} // namespace tessera

int main(int argc, char** argv) try {
    return tessera::runRank(argc, argv);
} catch (const std::exception& error) {
    std::cerr << "tessera-worker: " << error.what() << '\n';
    return tessera::kExitFailure;
}
