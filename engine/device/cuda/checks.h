#pragma once

#include "device/shared_library.h"

#include <cuda_runtime_api.h>

#include <memory>
#include <string_view>

namespace tessera {

// For the few files that call CUDA itself.

/// Throws unless the call succeeded. `action` completes "CUDA failed to ...".
void checkCuda(cudaError_t result, std::string_view action);

/// Frees a CUDA handle. Errors are ignored: they mean a device failure that is already reported.
template <class Handle, cudaError_t (*release)(Handle)> struct CudaRelease {
    void operator()(Handle handle) const { release(handle); }
};
template <class Handle, cudaError_t (*release)(Handle)>
using CudaHandle = std::unique_ptr<std::remove_pointer_t<Handle>, CudaRelease<Handle, release>>;

/// Loads a library of the CUDA toolkit, or throws UnavailableError whose text starts with `need`.
SharedLibrary loadFromToolkit(const std::string& name, std::string_view need);

} // namespace tessera
