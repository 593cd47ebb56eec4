#pragma once

#include "device/kernel_source.h"
#include "device/viewport.h"

#include <array>
#include <functional>
#include <memory>
#include <span>
#include <string>

namespace tessera {

// All that the rest of Tessera asks of CUDA, in terms that need none of its headers. The folder
// `cuda` defines it, or else `no_cuda`: a program links one of the two. A failure throws
// DeviceError, or MemoryError if the GPU is merely full.

/// Memory that is released with its last owner.
using Memory = std::shared_ptr<void>;

Index availableDeviceMemory();
Memory allocateOnGpu(Index bytes);
/// Host memory that kernels can read and write.
Memory allocatePinned(Index bytes);

class DeviceBuffer {
public:
    DeviceBuffer() = default;
    explicit DeviceBuffer(Index bytes) : memory_(allocateOnGpu(bytes)), size_(bytes) {}

    template <class Element> Element* as() const { return static_cast<Element*>(memory_.get()); }
    Index size() const { return size_; }
    /// Makes room for at least this much. The contents may be lost.
    void reserve(Index bytes) { *this = bytes > size_ ? DeviceBuffer(bytes) : *this; }

private:
    Memory memory_;
    Index size_ = 0;
};

class PinnedBuffer {
public:
    explicit PinnedBuffer(Index bytes) : memory_(allocatePinned(bytes)) {}

    template <class Element> Element* as() const { return static_cast<Element*>(memory_.get()); }

private:
    Memory memory_;
};

/// The compiled form of a .cu file that is built with the program, such as "cuda_grid".
std::string builtInImage(std::string_view name);
/// Compiles a generated source with NVRTC, unless the cache has the result. No GPU is needed.
/// Throws UnavailableError if NVRTC is needed and not installed.
std::string compileForDevice(const KernelSource& source, int architecture);

/// A function of a module. It is valid for as long as the module.
using GpuKernel = void*;

class DeviceModule {
public:
    explicit DeviceModule(std::string image);

    GpuKernel kernel(const std::string& name) const;

private:
    /// The driver loads lazily, so the image has to stay where it is.
    std::unique_ptr<const std::string> image_;
    std::shared_ptr<void> library_;
};

/// How many blocks of this size the whole device runs at once. It also allows the kernel that much
/// shared memory.
Index residentBlocks(GpuKernel kernel, int threadsPerBlock, int sharedBytes = 0);

struct LaunchShape {
    std::array<Index, 3> blocks;
    std::array<Index, 3> threads;
    /// The shared memory of each thread block.
    int sharedBytes = 0;
};

/// The calling thread's CUDA stream. Its work runs in order, independently of other threads', so
/// one thread's simulations can swap cells without waiting, which is slow on a shared GPU.
class Stream {
public:
    // `clear` and `copy` only queue the work. Either end of a copy may be host or GPU memory.
    void clear(void* memory, Index bytes) const;
    void clear(const DeviceBuffer& buffer) const { clear(buffer.as<void>(), buffer.size()); }
    void copy(void* to, const void* from, Index bytes) const;
    /// Takes the address of each argument.
    void enqueue(GpuKernel kernel, const LaunchShape& shape, std::span<void*> arguments) const;
    /// The arguments' types must be exactly the kernel's.
    template <class... Arguments>
    void launch(GpuKernel kernel, Index blocks, int threadsPerBlock, Arguments... arguments) const {
        launchSharing(0, kernel, blocks, threadsPerBlock, arguments...);
    }
    template <class... Arguments>
    void launchSharing(int sharedBytes, GpuKernel kernel, Index blocks, int threadsPerBlock,
                       Arguments... arguments) const {
        std::array<void*, sizeof...(Arguments)> addresses{&arguments...};
        enqueue(kernel, {{blocks, 1, 1}, {threadsPerBlock, 1, 1}, sharedBytes}, addresses);
    }

    void wait() const;
    // `upload` and `download` wait, so the host memory may be used as soon as they return.
    void upload(const void* host, const DeviceBuffer& device, Index bytes) const {
        copy(device.as<void>(), host, bytes);
        wait();
    }
    void download(const DeviceBuffer& device, void* host, Index bytes) const {
        copy(host, device.as<void>(), bytes);
        wait();
    }
};

} // namespace tessera
