#pragma once

#include <span>
#include <string_view>

namespace tessera {

/// A file that `tessera_embed` in the build compiled into the program.
struct EmbeddedFile {
    std::string_view name;
    std::string_view bytes;
};

using EmbeddedFiles = std::span<const EmbeddedFile>;

} // namespace tessera
