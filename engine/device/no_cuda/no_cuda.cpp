#include "device/blas.h"
#include "device/gpu.h"
#include "device/gpu_runtime.h"

namespace tessera {
namespace {

[[noreturn]] void refuse() {
    throw UnavailableError(gpu().problem);
}

} // namespace

const Gpu& gpu() {
    static const Gpu kNone{
        .problem = "this build has no CUDA: install the CUDA toolkit, 12.8 or later, and rebuild"};
    return kNone;
}

void sleepWhileWaitingForGpu() {}
void takeTurnsOnGpus(int /*turn*/) {}

// Callers ask `gpu` first, so none of these is reached in ordinary use.
// NOLINTBEGIN(readability-convert-member-functions-to-static,performance-unnecessary-value-param)
Index availableDeviceMemory() {
    refuse();
}
Memory allocateOnGpu(Index /*bytes*/) {
    refuse();
}
Memory allocatePinned(Index /*bytes*/) {
    refuse();
}
std::string builtInImage(std::string_view /*name*/) {
    refuse();
}
std::string compileForDevice(const KernelSource& /*source*/, int /*architecture*/) {
    refuse();
}
Index residentBlocks(GpuKernel /*kernel*/, int /*threadsPerBlock*/, int /*sharedBytes*/) {
    refuse();
}
GpuMultiply loadGpuBlas() {
    refuse();
}
TiledMultiply loadTiledBlas(Index /*memoryLimit*/) {
    refuse();
}
DeviceModule::DeviceModule(std::string /*image*/) {
    refuse();
}
GpuKernel DeviceModule::kernel(const std::string& /*name*/) const {
    refuse();
}
void Stream::wait() const {
    refuse();
}
void Stream::clear(void* /*memory*/, Index /*bytes*/) const {
    refuse();
}
void Stream::copy(void* /*to*/, const void* /*from*/, Index /*bytes*/) const {
    refuse();
}
void Stream::enqueue(GpuKernel /*kernel*/, const LaunchShape& /*shape*/,
                     std::span<void*> /*arguments*/) const {
    refuse();
}
// NOLINTEND(readability-convert-member-functions-to-static,performance-unnecessary-value-param)

} // namespace tessera
