#pragma once

#include "compute/kernel_source.h"
#include "compute/shared_library.h"

namespace tessera {

/// Throws UnavailableError, which starts with `need`.
SharedLibrary loadFromToolkit(const std::string& name, std::string_view need);

/// An image for DeviceModule, from the cache or from NVRTC. Needs no GPU. Throws UnavailableError
/// if NVRTC is needed and not installed.
std::string compileForDevice(const KernelSource& source, int architecture);

} // namespace tessera
