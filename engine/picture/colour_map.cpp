#include "picture/colour_map.h"

namespace tessera {
namespace {

/// Evenly spaced, in the order of ColourMap. Viridis and inferno are by Stefan van der Walt,
/// Nathaniel Smith and Eric Firing, in the public domain, and coolwarm follows Kenneth Moreland
/// (2009). The greys are even in CIELAB.
constexpr std::array<std::array<std::uint32_t, 9>, kColourMaps.size()> kColourStops{{
    {0x440154, 0x472D7B, 0x3B528B, 0x2C728E, 0x21918C, 0x28AE80, 0x5EC962, 0xADDC30, 0xFDE725},
    {0x000004, 0x210C4A, 0x57106E, 0x8A226A, 0xBC3754, 0xE45A31, 0xF98E09, 0xF9CB35, 0xFCFFA4},
    {0x3B4CC0, 0x6282EA, 0x8DB0FE, 0xB8D0F9, 0xDDDDDD, 0xF5C4AD, 0xF49A7B, 0xDE604D, 0xB40426},
    {0x000000, 0x212121, 0x3B3B3B, 0x585858, 0x777777, 0x979797, 0xB9B9B9, 0xDBDBDB, 0xFFFFFF},
}};

} // namespace

std::vector<StateStyle> levelStyles(ColourMap map, const Palette& theme) {
    const auto& stops = kColourStops.at(static_cast<std::size_t>(map));
    std::vector<StateStyle> styles(kBackdropSample + 1);
    for (int level = 0; level <= kTopLevel; ++level) {
        const double place = shareOf(level * (std::ssize(stops) - 1), kTopLevel);
        const std::size_t before = std::min(static_cast<std::size_t>(place), stops.size() - 2);
        styles[level].colour =
            mixedColour(hexColour(stops.at(before)), hexColour(stops.at(before + 1)),
                        place - static_cast<double>(before));
    }
    styles[kOutlineSample].colour = mixedColour(theme.gridLine, theme.alive, 0.45);
    styles[kBackdropSample].colour = theme.outside;
    return styles;
}

} // namespace tessera
