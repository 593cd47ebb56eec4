#pragma once

#include "base/embedded_file.h"
#include "device/kernel_source.h"

namespace tessera {

/// What a language's kernels may include: its own headers, from `folder`, and the shared maths.
std::vector<KernelSource::File> kernelHeaders(std::string_view folder, EmbeddedFiles own);

} // namespace tessera
