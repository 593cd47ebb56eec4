#include "stencils/model_library.h"

#include "core/text.h"
#include "embedded/model_files.h"

#include <fmt/format.h>

#include <filesystem>
#include <fstream>

namespace tessera::stencil {

EmbeddedFiles shippedModels() {
    return modelFiles();
}

std::optional<SourceText> findModel(const std::string& fileOrName) {
    const std::string lower = lowerCase(fileOrName);
    if (lower.ends_with(".stencil")) {
        // One byte more than is allowed is enough to refuse it.
        std::string text(kLongestSource + 1, '\0');
        std::ifstream file(fileOrName, std::ios::binary);
        if (!file || file.read(text.data(), std::ssize(text)).bad()) {
            throw InputError(fmt::format("cannot read {}: {}", fileOrName, systemMessage(errno)));
        }
        return SourceText(fileOrName, text.substr(0, file.gcount()));
    }
    std::error_code unknown;
    for (const EmbeddedFile& file : shippedModels()) {
        if (file.name == lower + ".stencil" &&
            !std::filesystem::is_regular_file(fileOrName, unknown)) {
            return SourceText(std::string(file.name), file.bytes);
        }
    }
    return std::nullopt;
}

} // namespace tessera::stencil
