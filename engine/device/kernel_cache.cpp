#include "device/kernel_cache.h"

#include "base/files.h"
#include "base/log.h"
#include "base/stopwatch.h"
#include "base/text.h"

#include <fmt/format.h>
#include <xxhash.h>

namespace tessera {
namespace {

constexpr std::size_t kDigestLength = 32;

std::string digest(std::string_view bytes) {
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string cacheKey(const KernelSource& source, std::string_view target) {
    std::string everything =
        fmt::format("{}\n{}\n{}", target, fmt::join(source.options, " "), digest(source.main.text));
    for (const KernelSource::File& header : source.headers) {
        everything += header.name + digest(header.text);
    }
    return digest(everything);
}

} // namespace

std::filesystem::path kernelCacheFolder() {
    if (const auto cache = environmentValue("XDG_CACHE_HOME")) {
        return *cache + "/tessera/kernels";
    }
    const auto home = environmentValue("HOME");
    return home ? *home + "/.cache/tessera/kernels" : "";
}

std::filesystem::path cacheEntryOf(const KernelSource& source, std::string_view target) {
    const std::filesystem::path folder = kernelCacheFolder();
    return folder.empty() ? folder : folder / cacheKey(source, target);
}

void writeCacheEntry(const std::filesystem::path& path, std::string_view bytes) try {
    if (!path.empty()) {
        std::filesystem::create_directories(path.parent_path());
        writeFile(path, bytes);
    }
} catch (const std::runtime_error& error) {
    logProblem(fmt::format("the kernel cache was not written: {}", error.what()));
}

std::string cachedKernel(const KernelSource& source, std::string_view target,
                         const std::function<std::string()>& compile) {
    // An entry is the binary's digest followed by the binary.
    const std::filesystem::path path = cacheEntryOf(source, target);
    const std::string entry = readFile(path).value_or("");
    if (entry.size() > kDigestLength) {
        std::string binary = entry.substr(kDigestLength);
        if (entry.starts_with(digest(binary))) {
            return binary;
        }
        logProblem("the kernel cache has a damaged entry, which is replaced: " + path.string());
    }

    const Stopwatch spent;
    std::string binary = compile();
    logNote(fmt::format("compiled {} for {} in {}", source.main.name, target,
                        formatSeconds(spent.seconds())));
    writeCacheEntry(path, digest(binary) + binary);
    return binary;
}

} // namespace tessera
