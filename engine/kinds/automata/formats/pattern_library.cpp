#include "kinds/automata/formats/pattern_library.h"

#include "base/errors.h"
#include "base/text.h"
#include "embedded/pattern_files.h"
#include "kinds/stencils/model_library.h"

#include <fmt/format.h>

namespace tessera {

EmbeddedFiles shippedPatterns() {
    return patternFiles();
}

Pattern loadPattern(const std::string& fileOrName, const ReadOptions& options) {
    if (stencil::findModel(fileOrName)) {
        throw InputError(inQuotes(fileOrName) + " is a stencil model, and no pattern");
    }
    std::error_code missing;
    const auto status = std::filesystem::status(fileOrName, missing);
    if (!exists(status) && looksLikeApgcode(fileOrName) &&
        fileOrName.find('.') == std::string::npos) {
        return readPattern(fileOrName, "apgcode", options);
    }
    if ((exists(status) && !is_directory(status)) ||
        fileOrName.find_first_of("./") != std::string::npos) {
        return readPatternFile(fileOrName, options);
    }
    for (const EmbeddedFile& file : shippedPatterns()) {
        if (file.name == lowerCase(fileOrName) + ".rle") {
            return readPattern(file.bytes, file.name, options);
        }
    }
    throw InputError(
        fmt::format("{} is neither a file nor a shipped pattern: tessera-cli list names those",
                    inQuotes(fileOrName)));
}

} // namespace tessera
