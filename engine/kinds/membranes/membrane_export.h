#pragma once

#include "model/model.h"

namespace tessera {

// A membrane system's carpet, written atomically. The steps run across, and the rules down.
void saveCarpetTable(const std::filesystem::path& path, const Saving& saving);
void saveCarpetImage(const std::filesystem::path& path, const Saving& saving);

} // namespace tessera
