#pragma once

#include "base/files.h"
#include "base/process.h"
#include "base/text.h"
#include "distribute/teams/workers.h"

#include <fmt/format.h>

#include <csignal>

namespace tessera::test {

/// Naming the transports keeps it on this machine, and saves it a second of searching.
inline constexpr const char* kMpirun = "mpirun --allow-run-as-root --oversubscribe --bind-to none "
                                       "--quiet --mca pml ob1 --mca btl self,vader";

inline bool hasMpi() {
    return findProgram("mpirun") && findWorkerProgram();
}

/// A launcher whose ranks can be killed.
class MortalLauncher {
public:
    MortalLauncher() {
        writeFile(
            folder_.path() / "launch it.sh",
            fmt::format(
                R"(exec {} $1 $2 sh -c 'echo $$ > "$0/$OMPI_COMM_WORLD_RANK"; exec "$1" $2' "{}" "$3" $4)",
                kMpirun, folder_.path().string()));
    }

    std::string command() const {
        return fmt::format(R"(sh "{}/launch it.sh")", folder_.path().string());
    }
    /// Signal 0 only asks whether it is there.
    bool signal(int rank, int number) const {
        const auto id = parseNumber<pid_t>(
            trimmed(readFile(folder_.path() / std::to_string(rank)).value_or("")));
        return id && ::kill(*id, number) == 0;
    }

private:
    TemporaryFolder folder_;
};

} // namespace tessera::test
