#pragma once

// The limits that a container or a batch system sets, under cgroup v1 or v2.

#include "base/region.h"

#include <filesystem>
#include <optional>

namespace tessera {

/// The number after `key` in one of the kernel's "key value" files.
std::optional<Index> kernelFigure(const std::filesystem::path& path, std::string_view key);

// These take the least over this process's groups and all above them, and give nothing if none has
// a limit. `root` is where proc and sys are found.

/// The bytes that can still be had. Cached files do not count as used, as they make way.
std::optional<Index> controlGroupRoom(const std::filesystem::path& root = "/");
/// In cores.
std::optional<double> controlGroupQuota(const std::filesystem::path& root = "/");

} // namespace tessera
