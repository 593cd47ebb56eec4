#pragma once

#include "base/big_count.h"
#include "picture/image.h"

namespace tessera {

/// Writes "Generation 1,234" on a plate in the bottom left corner, at a size that suits the image.
/// A narrow image gets only the number.
void drawCaption(Image& image, const BigCount& generation, Ink lettering, Ink plate);

} // namespace tessera
