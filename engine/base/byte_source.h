#pragma once

#include "base/progress.h"

#include <filesystem>
#include <span>

namespace tessera {

/// A reader that fills as much of a buffer as it can. It returns the bytes read: 0 at the end.
using ByteSource = std::function<std::size_t(std::span<char>)>;

/// Takes a file's bytes, in order.
using ByteSink = std::function<void(std::string_view)>;

/// The text must outlive the source.
ByteSource bytesOf(std::string_view text);

/// Expands the file if it is compressed with gzip. Throws InputError, and Error if `progress`
/// cancels.
ByteSource bytesOfFile(const std::filesystem::path& path, const Progress& progress);

} // namespace tessera
