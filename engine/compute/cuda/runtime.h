#pragma once

// Owners for the CUDA runtime's handles. Every failure throws DeviceError.

#include "core/region.h"
#include "core/viewport.h"

#include <cuda_runtime_api.h>

#include <array>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace tessera {

/// `action` completes "CUDA failed to ...".
void checkCuda(cudaError_t result, std::string_view action);

Index availableDeviceMemory();

/// Releasing fails only once the device has failed, which whoever used it has reported.
template <class Handle, cudaError_t (*release)(Handle)> struct CudaRelease {
    void operator()(Handle handle) const { release(handle); }
};

template <class Handle, cudaError_t (*release)(Handle)>
using CudaHandle = std::unique_ptr<std::remove_pointer_t<Handle>, CudaRelease<Handle, release>>;

class DeviceBuffer {
public:
    DeviceBuffer() = default;
    explicit DeviceBuffer(Index bytes);

    template <class Element> Element* as() const { return static_cast<Element*>(memory_.get()); }
    Index size() const { return size_; }
    /// Makes room for at least this much. The contents may be lost.
    void reserve(Index bytes);

private:
    CudaHandle<void*, cudaFree> memory_;
    Index size_ = 0;
};

/// Host memory that kernels can read and write.
class PinnedBuffer {
public:
    explicit PinnedBuffer(Index bytes);

    template <class Element> Element* as() const { return static_cast<Element*>(memory_.get()); }

private:
    CudaHandle<void*, cudaFreeHost> memory_;
};

class DeviceModule {
public:
    /// From a cubin, a fat binary or PTX.
    explicit DeviceModule(std::string image);

    /// Valid for as long as the module.
    cudaKernel_t kernel(const std::string& name) const;

private:
    /// The driver loads lazily, so the image has to stay where it is.
    std::unique_ptr<const std::string> image_;
    CudaHandle<cudaLibrary_t, cudaLibraryUnload> library_;
};

/// How many blocks of this size the whole device runs at once. It also allows the kernel that much
/// shared memory.
Index residentBlocks(cudaKernel_t kernel, int threadsPerBlock, int sharedBytes = 0);

/// The calling thread's stream. Its work runs in order, and independently of other threads'. So
/// cells pass between a thread's simulations without a wait, which costs much on a shared GPU.
class Stream {
public:
    cudaStream_t get() const { return stream_; }
    void wait() const;

    void clear(const DeviceBuffer& buffer) const;
    /// The host memory may be reused as soon as these return.
    void upload(const void* host, const DeviceBuffer& device, Index bytes) const;
    void download(const DeviceBuffer& device, void* host, Index bytes) const;

    /// The arguments' types must be exactly the kernel's.
    template <class... Arguments>
    void launch(cudaKernel_t kernel, Index blocks, int threadsPerBlock,
                Arguments... arguments) const {
        launchSharing(0, kernel, blocks, threadsPerBlock, arguments...);
    }

    /// The same, with so many bytes of shared memory for each block.
    template <class... Arguments>
    void launchSharing(int sharedBytes, cudaKernel_t kernel, Index blocks, int threadsPerBlock,
                       Arguments... arguments) const {
        std::array<void*, sizeof...(Arguments)> addresses{&arguments...};
        checkCuda(cudaLaunchKernel(kernel, dim3(static_cast<unsigned>(blocks)),
                                   dim3(static_cast<unsigned>(threadsPerBlock)), addresses.data(),
                                   sharedBytes, get()),
                  "launch a kernel");
    }

private:
    cudaStream_t stream_ = cudaStreamPerThread;
};

/// Has `launch` write so many samples to the device, and leaves them where they are wanted.
void sampleOnDevice(Index count, Residence residence, DeviceBuffer& staging, Samples& samples,
                    const std::function<void(std::uint8_t*)>& launch);

} // namespace tessera
