#include "language/kernel_headers.h"

#include "embedded/maths_kernel_texts.h"

namespace tessera {

std::vector<KernelSource::File> kernelHeaders(std::string_view folder, EmbeddedFiles own) {
    std::vector<KernelSource::File> headers;
    for (const auto& [path, files] :
         {std::pair{std::string(folder), own}, {"language/kernels/", mathsKernelTexts()}}) {
        for (const EmbeddedFile& file : files) {
            headers.push_back({path + std::string(file.name), std::string(file.bytes)});
        }
    }
    return headers;
}

} // namespace tessera
