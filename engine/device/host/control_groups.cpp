#include "device/host/control_groups.h"

#include "base/text.h"

#include <fstream>
#include <vector>

namespace tessera {
namespace {

namespace fs = std::filesystem;

/// A number in a cgroup file. Returns nothing for "max" or -1, which both mean no limit.
std::optional<Index> numberAt(const fs::path& path, int position = 0) {
    std::ifstream file(path);
    std::string word;
    while (file >> word && position-- > 0) {
    }
    const auto number = file ? parseNumber<Index>(word) : std::nullopt;
    return number >= 0 ? number : std::nullopt;
}

/// This process's groups, from the top down. In a container only the top one, its own, exists.
std::vector<fs::path> groupFolders(const fs::path& root, const std::string& controller) {
    std::vector<fs::path> folders;
    std::ifstream membership(root / "proc/self/cgroup");
    for (std::string line; std::getline(membership, line);) {
        const std::size_t first = line.find(':');
        const std::size_t second = line.find(':', first + 1);
        const std::string controllers = line.substr(first + 1, second - first - 1);
        if (!controllers.empty() &&
            (',' + controllers + ',').find(',' + controller + ',') == std::string::npos) {
            continue;
        }
        folders.push_back(root / "sys/fs/cgroup" / (controllers.empty() ? "" : controller));
        for (const fs::path& name : fs::path(line.substr(second + 1)).relative_path()) {
            folders.push_back(folders.back() / name);
        }
    }
    return folders;
}

template <class Number> void lowerTo(std::optional<Number>& least, Number limit) {
    least = std::min(limit, least.value_or(limit));
}

} // namespace

std::optional<Index> kernelFigure(const fs::path& path, std::string_view key) {
    std::ifstream file(path);
    for (std::string word; file >> word;) {
        if (word == key && file >> word) {
            return parseNumber<Index>(word);
        }
    }
    return std::nullopt;
}

std::optional<Index> controlGroupRoom(const fs::path& root) {
    // Version 1 spells "no limit" as a number near 2^63.
    constexpr Index kUnlimited = Index{1} << 62;
    std::optional<Index> room;
    for (const fs::path& folder : groupFolders(root, "memory")) {
        const auto used = [&](const char* key) {
            return kernelFigure(folder / "memory.stat", key).value_or(0);
        };
        if (const auto limit = numberAt(folder / "memory.max")) {
            lowerTo(room, *limit - used("anon") - used("shmem"));
        } else if (const auto old = numberAt(folder / "memory.limit_in_bytes");
                   old && old < kUnlimited) {
            lowerTo(room, *old - used("total_rss") - used("total_shmem"));
        }
    }
    return room;
}

std::optional<double> controlGroupQuota(const fs::path& root) {
    std::optional<double> cores;
    for (const fs::path& folder : groupFolders(root, "cpu")) {
        for (const auto& [quota, period] :
             {std::pair(numberAt(folder / "cpu.max"), numberAt(folder / "cpu.max", 1)),
              std::pair(numberAt(folder / "cpu.cfs_quota_us"),
                        numberAt(folder / "cpu.cfs_period_us"))}) {
            if (quota && period > 0) {
                lowerTo(cores, shareOf(*quota, *period));
            }
        }
    }
    return cores;
}

} // namespace tessera
