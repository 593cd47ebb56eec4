#pragma once

#include "model/model.h"

#include <span>
#include <string_view>

namespace tessera {

/// A colour theme, shared by the window and by saved pictures.
struct Palette {
    std::string_view name;
    /// Beyond the grid.
    Colour outside;
    Colour dead;
    Colour alive;
    /// Cells that died lately.
    Colour trail;
    Colour gridLine;
    /// Selections and previews.
    Colour accent;
    /// When set, live cells fade from `alive` to this as they age, and trails are always shown.
    std::optional<Colour> aged;
    /// When set, a trail fades to this and stays.
    std::optional<Colour> visited;

    bool operator==(const Palette&) const = default;
};

constexpr Colour hexColour(std::uint32_t code) {
    return {static_cast<std::uint8_t>(code >> 16U), static_cast<std::uint8_t>(code >> 8U),
            static_cast<std::uint8_t>(code)};
}

Colour mixedColour(Colour from, Colour to, double weight);

/// The first is the default.
std::span<const Palette> palettes();
std::string_view nameOf(const Palette& palette);

/// The theme with the colours that the states bring: those of states 0 and 1 if there are two, and
/// otherwise only the background.
Palette adapted(Palette palette, std::span<const StateStyle> states);

/// A colour for each state: its own, or else one from the theme's ramp, which fades from `alive`
/// through `accent` to `trail`. No states means two plain ones.
std::vector<Colour> stateColours(const Palette& palette, std::span<const StateStyle> states);

/// The colour of a sample that is a density. Sparse samples are lifted well clear of `dead`, so
/// that a lone cell shows from afar.
Colour shade(const Palette& palette, std::uint8_t sample);

/// The colour of each of a sample's 256 values. See Samples::holdsStates.
std::vector<Colour> sampleColours(const Palette& theme, std::span<const StateStyle> states,
                                  bool holdsStates);

/// The colour for a share of a field's range.
Colour colourOn(ColourMap map, double share);

/// A style for each of a field's samples: its levels, and then the theme's outline and backdrop.
std::vector<StateStyle> levelStyles(const FieldView& view, const Palette& theme);

} // namespace tessera
