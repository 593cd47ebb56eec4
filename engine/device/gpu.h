#pragma once

#include "base/errors.h"
#include "base/region.h"

#include <string>

namespace tessera {

struct Gpu {
    /// Why CUDA cannot be used. Empty when it can.
    std::string problem;
    std::string name;
    /// The compute capability, such as 90 for sm_90.
    int architecture = 0;
    Index multiprocessors = 0;
    Index memory = 0;
    /// The most that a block of threads may have.
    Index sharedBytes = 0;
    /// This GPU's number among the machine's, and how many there are.
    int number = 0;
    int count = 0;

    bool available() const { return problem.empty(); }
};

/// The calling thread's CUDA device. The first call starts the driver, which can take a second.
const Gpu& gpu();

/// Makes threads sleep rather than spin while they wait for the device, which costs each wait some
/// tens of microseconds. Call it before anything else that uses CUDA.
void sleepWhileWaitingForGpu();

/// Makes the calling thread use device number `turn`, counting round, instead of the first. Call it
/// before the thread uses CUDA.
void takeTurnsOnGpus(int turn);

/// Throws UnavailableError, with the reason, unless a GPU can be used.
inline void requireGpu() {
    if (!gpu().available()) {
        throw UnavailableError("CUDA is unavailable: " + gpu().problem);
    }
}

} // namespace tessera
