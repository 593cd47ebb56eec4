#pragma once

#include "base/embedded_file.h"
#include "language/source_text.h"

#include <optional>

namespace tessera::stencil {

EmbeddedFiles shippedModels();

/// The text of a .stencil file, or of a shipped model by name. Nothing if it is neither. Throws
/// InputError if the file cannot be read.
std::optional<SourceText> findModel(const std::string& fileOrName);

} // namespace tessera::stencil
