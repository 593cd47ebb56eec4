#pragma once

#include "picture/image.h"
#include "picture/palette.h"

namespace tessera {

// Words on pictures. Their size follows that of the area, so it holds throughout a recording.

inline constexpr Colour kWhite{255, 255, 255};

/// The inks from a label's ground to its lettering. A few are enough to smooth the letters.
using LabelInks = std::array<Ink, 6>;
LabelInks labelInks(Image& image, Colour lettering, Colour ground);

/// Fills a plate, and writes a line on it. `alignment` is 0 for the left, and 1 for the right.
void drawLabel(Image& image, const Region& plate, std::string_view text, Colour lettering,
               Colour ground, double alignment = 0);

/// Writes "Generation 1,234", or "Time 2.5" if there is one, in the area's bottom left corner, and
/// returns the plate that it is on. A narrow area gets only the number.
Region drawCaption(Image& image, const Region& area, const BigCount& generation,
                   std::optional<double> time, const Palette& palette);

/// A field's colours and the values at their ends, in the area's bottom left corner.
void drawColourBar(Image& image, const Region& area, std::string_view name, const ValueRange& range,
                   ColourMap colours);

} // namespace tessera
