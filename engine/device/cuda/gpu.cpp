#include "device/gpu.h"

#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include <atomic>

namespace tessera {
namespace {

constexpr int kOldestArchitecture = 75;

std::atomic<unsigned>& waitingPolicy() {
    static std::atomic<unsigned> policy = cudaDeviceScheduleAuto;
    return policy;
}

int& deviceTurn() {
    thread_local int turn = 0;
    return turn;
}

std::string explain(cudaError_t error) {
    int driver = 0;
    if (cudaDriverGetVersion(&driver) == cudaSuccess && driver == 0) {
        return "no NVIDIA driver is installed";
    }
    if (error == cudaErrorInsufficientDriver) {
        constexpr int kMajor = CUDART_VERSION / 1000;
        return fmt::format("the NVIDIA driver supports CUDA {}.{}, but this build needs CUDA {}: "
                           "install driver {} or later",
                           driver / 1000, driver % 1000 / 10, kMajor, kMajor >= 13 ? 580 : 570);
    }
    return error == cudaErrorNoDevice ? "no NVIDIA GPU was found" : cudaGetErrorString(error);
}

Gpu probe() {
    cudaDeviceProp device{};
    int count = 0;
    cudaError_t error = cudaGetDeviceCount(&count);
    const int number = count > 0 ? deviceTurn() % count : 0;
    // Choosing a device starts it, which the first need not do until it is used.
    if (number != 0) {
        error = cudaSetDevice(number);
    }
    if (error == cudaSuccess) {
        error = cudaGetDeviceProperties(&device, number);
    }
    if (error == cudaSuccess) {
        error = cudaSetDeviceFlags(waitingPolicy());
    }
    if (error != cudaSuccess) {
        return {.problem = explain(error)};
    }
    Gpu found{.name = device.name,
              .architecture = device.major * 10 + device.minor,
              .multiprocessors = device.multiProcessorCount,
              .memory = static_cast<Index>(device.totalGlobalMem),
              .sharedBytes = static_cast<Index>(device.sharedMemPerBlockOptin),
              .number = number,
              .count = count};
    if (found.architecture < kOldestArchitecture) {
        found.problem =
            fmt::format("the {} is too old: Turing (sm_75) or later is needed", found.name);
    }
    return found;
}

} // namespace

const Gpu& gpu() {
    thread_local const Gpu kGpu = probe();
    return kGpu;
}

void sleepWhileWaitingForGpu() {
    waitingPolicy() = cudaDeviceScheduleBlockingSync;
}

void takeTurnsOnGpus(int turn) {
    deviceTurn() = turn;
}

} // namespace tessera
