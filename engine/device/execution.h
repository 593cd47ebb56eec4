#pragma once

#include "base/region.h"
#include "device/backend.h"

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tessera {

/// How threads divide a loop. Each starts with an equal share; with `Dynamic`, idle ones then help.
enum class Schedule { Static, Dynamic };
enum class InstructionSet { Sse2, Avx2, Avx512 };

inline constexpr std::array kSchedules{Schedule::Static, Schedule::Dynamic};
inline constexpr std::array kInstructionSets{InstructionSet::Sse2, InstructionSet::Avx2,
                                             InstructionSet::Avx512};
inline constexpr int kThreadLimit = 1024;
inline constexpr int kRankLimit = 1 << 16;

/// How `mpi` starts its workers.
struct Cluster {
    /// The number of ranks. Zero means one for each GPU on `cuda`, or else one for each core.
    int ranks = 0;
    /// The backend that each rank runs.
    Backend backend = Backend::Serial;
    /// A command that takes `-n RANKS PROGRAM`. Empty for mpirun on this machine.
    std::string launcher;
    /// The threads of each rank on `openmp`. Zero shares out each machine's cores.
    int threads = 0;

    bool operator==(const Cluster&) const = default;
};

/// Where and how a simulation runs. Nothing here changes its result.
struct Execution {
    Backend backend = Backend::Serial;
    /// The number of threads for `openmp`. Zero means one for each core.
    int threads = 0;
    Schedule schedule = Schedule::Dynamic;
    /// For `serial` and `openmp`. By default, the widest that the processor has.
    std::optional<InstructionSet> instructionSet;
    /// Whether to skip the parts of a grid that are empty or have settled.
    bool skip = true;
    /// The most bytes that a grid may take on a GPU. Zero means all that are free.
    Index deviceMemory = 0;
    /// The devices that `hybrid` shares a grid among. By default, every GPU and then `openmp`.
    std::vector<Backend> devices;
    /// For `hybrid`: the share of all devices but the last. When unset, the split tunes itself.
    std::optional<double> split;
    Cluster cluster;
    /// Whether Tessera chose the backend. If so, it uses fewer threads where more would be slower,
    /// as on a small grid or a busy machine.
    bool automatic = false;
    /// One of Model::algorithms. When empty, the model chooses.
    std::string algorithm;
    /// The most bytes that `hash` may take. Zero means half of what is free.
    Index memory = 0;

    bool operator==(const Execution&) const = default;
};

constexpr std::string_view nameOf(Schedule schedule) {
    return schedule == Schedule::Static ? "static" : "dynamic";
}
constexpr std::string_view nameOf(InstructionSet instructionSet) {
    return std::array{"sse2", "avx2", "avx512"}.at(static_cast<std::size_t>(instructionSet));
}

} // namespace tessera
