#pragma once

#include "base/embedded_file.h"
#include "kinds/automata/formats/pattern_reader.h"

namespace tessera {

/// The files of resources/patterns.
EmbeddedFiles shippedPatterns();

/// Reads a file or, if there is no such file, the shipped pattern or apgcode of that name.
Pattern loadPattern(const std::string& fileOrName, const ReadOptions& options = {});

} // namespace tessera
