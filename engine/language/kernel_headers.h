#pragma once

#include "compute/kernel_source.h"
#include "core/embedded_file.h"

namespace tessera {

/// What a language's kernels may include: its own headers, from `folder`, and the shared maths.
std::vector<KernelSource::File> kernelHeaders(std::string_view folder, EmbeddedFiles own);

} // namespace tessera
