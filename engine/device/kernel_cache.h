#pragma once

#include "device/kernel_source.h"

#include <filesystem>
#include <functional>

namespace tessera {

/// `tessera/kernels` in the user's cache folder. Empty if the user has no home.
std::filesystem::path kernelCacheFolder();

/// Where the cache keeps what it knows of a source for a target. Empty if there is no cache.
std::filesystem::path cacheEntryOf(const KernelSource& source, std::string_view target);
/// A failure is only logged, as it merely means that the same work is done again next time.
void writeCacheEntry(const std::filesystem::path& path, std::string_view bytes);

/// The binary that `compile` makes of this source for this target, from the cache if it is there
/// and undamaged.
std::string cachedKernel(const KernelSource& source, std::string_view target,
                         const std::function<std::string()>& compile);

} // namespace tessera
