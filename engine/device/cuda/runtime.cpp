#include "device/cuda/checks.h"
#include "device/gpu.h"
#include "device/gpu_runtime.h"
#include "embedded/device_images.h"

#include <fmt/format.h>

#include <algorithm>

namespace tessera {

void checkCuda(cudaError_t result, std::string_view action) {
    if (result == cudaErrorMemoryAllocation) {
        // The device is still sound, and the error must not be blamed on a later call.
        static_cast<void>(cudaGetLastError());
        throw MemoryError(fmt::format("CUDA failed to {}: {}", action, cudaGetErrorString(result)));
    }
    if (result != cudaSuccess) {
        throw DeviceError(fmt::format("CUDA failed to {}: {}", action, cudaGetErrorString(result)));
    }
}

Index availableDeviceMemory() {
    std::size_t available = 0;
    std::size_t total = 0;
    checkCuda(cudaMemGetInfo(&available, &total), "report its free memory");
    return static_cast<Index>(available);
}

Memory allocateOnGpu(Index bytes) {
    void* memory = nullptr;
    checkCuda(cudaMalloc(&memory, bytes), "allocate memory");
    return CudaHandle<void*, cudaFree>(memory);
}

Memory allocatePinned(Index bytes) {
    void* memory = nullptr;
    checkCuda(cudaMallocHost(&memory, bytes), "pin host memory");
    return CudaHandle<void*, cudaFreeHost>(memory);
}

std::string builtInImage(std::string_view name) {
    const EmbeddedFiles images = deviceImages();
    const auto image =
        std::ranges::find(images, fmt::format("{}.fatbin", name), &EmbeddedFile::name);
    return std::string(image != images.end() ? image->bytes : "");
}

DeviceModule::DeviceModule(std::string image)
    : image_(std::make_unique<const std::string>(std::move(image))) {
    cudaLibrary_t library = nullptr;
    checkCuda(
        cudaLibraryLoadData(&library, image_->data(), nullptr, nullptr, 0, nullptr, nullptr, 0),
        "load its kernels");
    library_ = CudaHandle<cudaLibrary_t, cudaLibraryUnload>(library);
}

GpuKernel DeviceModule::kernel(const std::string& name) const {
    cudaKernel_t kernel = nullptr;
    checkCuda(
        cudaLibraryGetKernel(&kernel, static_cast<cudaLibrary_t>(library_.get()), name.c_str()),
        "find a kernel");
    // Asking about the kernel loads it now, rather than during its first timed launch.
    cudaFuncAttributes attributes{};
    checkCuda(cudaFuncGetAttributes(&attributes, kernel), "load a kernel");
    return kernel;
}

Index residentBlocks(GpuKernel kernel, int threadsPerBlock, int sharedBytes) {
    if (sharedBytes > 0) {
        checkCuda(cudaKernelSetAttributeForDevice(static_cast<cudaKernel_t>(kernel),
                                                  cudaFuncAttributeMaxDynamicSharedMemorySize,
                                                  sharedBytes, gpu().number),
                  "give a kernel shared memory");
    }
    int blocks = 0;
    checkCuda(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threadsPerBlock,
                                                            sharedBytes),
              "size a launch");
    return blocks * gpu().multiprocessors;
}

// NOLINTBEGIN(readability-convert-member-functions-to-static): the object stands for the stream
void Stream::wait() const {
    checkCuda(cudaStreamSynchronize(cudaStreamPerThread), "finish its work");
}

void Stream::clear(void* memory, Index bytes) const {
    checkCuda(cudaMemsetAsync(memory, 0, bytes, cudaStreamPerThread), "clear memory");
}

void Stream::copy(void* to, const void* from, Index bytes) const {
    checkCuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, cudaStreamPerThread), "copy");
}

void Stream::enqueue(GpuKernel kernel, const LaunchShape& shape, std::span<void*> arguments) const {
    const auto dimensionsOf = [](const std::array<Index, 3>& sizes) {
        return dim3(static_cast<unsigned>(sizes[0]), static_cast<unsigned>(sizes[1]),
                    static_cast<unsigned>(sizes[2]));
    };
    checkCuda(cudaLaunchKernel(kernel, dimensionsOf(shape.blocks), dimensionsOf(shape.threads),
                               arguments.data(), shape.sharedBytes, cudaStreamPerThread),
              "launch a kernel");
}
// NOLINTEND(readability-convert-member-functions-to-static)

} // namespace tessera
