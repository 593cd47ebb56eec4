#pragma once

// The limits that a container or a batch system sets, under cgroup v1 or v2.

#include "base/region.h"

#include <filesystem>
#include <optional>

namespace tessera {

/// The number after `key` in one of the kernel's "key value" files.
std::optional<Index> kernelFigure(const std::filesystem::path& path, std::string_view key);

// The two functions below give the tightest limit among this process's groups and their ancestors,
// or nothing if none has a limit. `root` is the folder that holds proc and sys.

/// The bytes that can still be allocated. Cached files count as free, since they can be evicted.
std::optional<Index> controlGroupRoom(const std::filesystem::path& root = "/");
/// The limit on processor time, in cores.
std::optional<double> controlGroupQuota(const std::filesystem::path& root = "/");

} // namespace tessera
