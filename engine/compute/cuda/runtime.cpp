#include "compute/cuda/runtime.h"

#include "compute/gpu.h"
#include "core/errors.h"

#include <fmt/format.h>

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

DeviceBuffer::DeviceBuffer(Index bytes) : size_(bytes) {
    void* memory = nullptr;
    checkCuda(cudaMalloc(&memory, static_cast<std::size_t>(bytes)), "allocate memory");
    memory_.reset(memory);
}

void DeviceBuffer::reserve(Index bytes) {
    if (bytes > size_) {
        *this = DeviceBuffer(bytes);
    }
}

PinnedBuffer::PinnedBuffer(Index bytes) {
    void* memory = nullptr;
    checkCuda(cudaMallocHost(&memory, static_cast<std::size_t>(bytes)), "pin host memory");
    memory_.reset(memory);
}

DeviceModule::DeviceModule(std::string image)
    : image_(std::make_unique<const std::string>(std::move(image))) {
    cudaLibrary_t library = nullptr;
    checkCuda(
        cudaLibraryLoadData(&library, image_->data(), nullptr, nullptr, 0, nullptr, nullptr, 0),
        "load its kernels");
    library_.reset(library);
}

cudaKernel_t DeviceModule::kernel(const std::string& name) const {
    cudaKernel_t kernel = nullptr;
    checkCuda(cudaLibraryGetKernel(&kernel, library_.get(), name.c_str()), "find a kernel");
    // Asking about the kernel loads it now, rather than during its first timed launch.
    cudaFuncAttributes attributes{};
    checkCuda(cudaFuncGetAttributes(&attributes, kernel), "load a kernel");
    return kernel;
}

Index residentBlocks(cudaKernel_t kernel, int threadsPerBlock, int sharedBytes) {
    if (sharedBytes > 0) {
        checkCuda(cudaKernelSetAttributeForDevice(kernel,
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

void Stream::wait() const {
    checkCuda(cudaStreamSynchronize(get()), "finish its work");
}

void Stream::clear(const DeviceBuffer& buffer) const {
    checkCuda(cudaMemsetAsync(buffer.as<void>(), 0, static_cast<std::size_t>(buffer.size()), get()),
              "clear memory");
}

void Stream::upload(const void* host, const DeviceBuffer& device, Index bytes) const {
    checkCuda(cudaMemcpyAsync(device.as<void>(), host, static_cast<std::size_t>(bytes),
                              cudaMemcpyHostToDevice, get()),
              "copy to the device");
    wait();
}

void Stream::download(const DeviceBuffer& device, void* host, Index bytes) const {
    checkCuda(cudaMemcpyAsync(host, device.as<void>(), static_cast<std::size_t>(bytes),
                              cudaMemcpyDeviceToHost, get()),
              "copy from the device");
    wait();
}

void sampleOnDevice(Index count, Residence residence, DeviceBuffer& staging, Samples& samples,
                    const std::function<void(std::uint8_t*)>& launch) {
    samples.onDevice = residence == Residence::Device;
    if (samples.onDevice && !samples.device) {
        samples.device = std::make_shared<DeviceBuffer>();
    }
    DeviceBuffer& values = samples.onDevice ? *samples.device : staging;
    values.reserve(count);
    launch(values.as<std::uint8_t>());
    if (samples.onDevice) {
        Stream().wait();
    } else {
        samples.host.resize(static_cast<std::size_t>(count));
        Stream().download(values, samples.host.data(), count);
    }
}

} // namespace tessera
