#include "kinds/stencils/model_library.h"

#include "embedded/model_files.h"

namespace tessera::stencil {

EmbeddedFiles shippedModels() {
    return modelFiles();
}

std::optional<SourceText> findModel(const std::string& fileOrName) {
    return findSource(fileOrName, ".stencil", shippedModels());
}

} // namespace tessera::stencil
