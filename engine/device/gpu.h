#pragma once

#include "base/errors.h"
#include "base/region.h"

#include <string>

namespace tessera {

struct Gpu {
    /// Why CUDA cannot be used. Empty when it can.
    std::string problem;
    std::string name;
    /// As in sm_90.
    int architecture = 0;
    Index multiprocessors = 0;
    Index memory = 0;
    /// Which of the machine's GPUs it is, and how many there are.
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

/// Throws UnavailableError, with the reason, unless there is one.
inline void requireGpu() {
    if (!gpu().available()) {
        throw UnavailableError("CUDA is unavailable: " + gpu().problem);
    }
}

} // namespace tessera
