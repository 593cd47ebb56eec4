#pragma once

#include "picture/image.h"

#include <filesystem>

namespace tessera {

/// Atomically, and compressed for speed. Throws Error.
void writePng(const std::filesystem::path& path, const Image& image);

} // namespace tessera
