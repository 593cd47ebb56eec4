#include "picture/palette.h"
#include "base/cell_words.h"
#include "fields/levels.h"

#include <cmath>

namespace tessera {
namespace {

constexpr std::array kPalettes{
    Palette{.name = "midnight",
            .outside = hexColour(0x04060C),
            .dead = hexColour(0x0D1424),
            .alive = hexColour(0x6EF3D6),
            .trail = hexColour(0x2456A6),
            .gridLine = hexColour(0x1D2942),
            .accent = hexColour(0xFFB454)},
    Palette{.name = "paper",
            .outside = hexColour(0xDDD7C9),
            .dead = hexColour(0xFBF8F1),
            .alive = hexColour(0x1E2A44),
            .trail = hexColour(0xA9C4E0),
            .gridLine = hexColour(0xE4DFD2),
            .accent = hexColour(0xD1452E)},
    Palette{.name = "ember",
            .outside = hexColour(0x080404),
            .dead = hexColour(0x1C0E0B),
            .alive = hexColour(0xFFB347),
            .trail = hexColour(0xA32A14),
            .gridLine = hexColour(0x36201A),
            .accent = hexColour(0x5CC8FF)},
    Palette{.name = "mono",
            .outside = hexColour(0x262626),
            .dead = hexColour(0x000000),
            .alive = hexColour(0xFFFFFF),
            .trail = hexColour(0x555555),
            .gridLine = hexColour(0x303030),
            .accent = hexColour(0x3D9BFF)},
    // Okabe and Ito's yellow, blue and sky blue, on neutral greys.
    Palette{.name = "colourblind",
            .outside = hexColour(0x000000),
            .dead = hexColour(0x15171A),
            .alive = hexColour(0xF0E442),
            .trail = hexColour(0x0072B2),
            .gridLine = hexColour(0x2E3136),
            .accent = hexColour(0x56B4E9)},
    Palette{.name = "aurora",
            .outside = hexColour(0x04050C),
            .dead = hexColour(0x090B1A),
            .alive = hexColour(0x9DFFE0),
            .trail = hexColour(0x6A34D9),
            .gridLine = hexColour(0x151932),
            .accent = hexColour(0xFFB454),
            .aged = hexColour(0xFF6FB5),
            .visited = hexColour(0x130F2E)},
    Palette{.name = "blues",
            .outside = hexColour(0x101018),
            .dead = hexColour(0x000000),
            .alive = hexColour(0x00FFFF),
            .trail = hexColour(0x0000FF),
            .gridLine = hexColour(0x1C1C30),
            .accent = hexColour(0xFFB454),
            .aged = hexColour(0xFFFFFF),
            .visited = hexColour(0x00002F)},
    Palette{.name = "fire",
            .outside = hexColour(0x141010),
            .dead = hexColour(0x000000),
            .alive = hexColour(0xFF9000),
            .trail = hexColour(0xC00000),
            .gridLine = hexColour(0x2C1C18),
            .accent = hexColour(0x5CC8FF),
            .aged = hexColour(0xFFFF00),
            .visited = hexColour(0x200000)},
    Palette{.name = "poison",
            .outside = hexColour(0x101410),
            .dead = hexColour(0x000000),
            .alive = hexColour(0x00FFFF),
            .trail = hexColour(0x008000),
            .gridLine = hexColour(0x1C2C1C),
            .accent = hexColour(0xFFB454),
            .aged = hexColour(0xFFFFFF),
            .visited = hexColour(0x001800)},

};

/// From 0 to 255.
double lightnessOf(Colour colour) {
    return 0.2126 * colour.red + 0.7152 * colour.green + 0.0722 * colour.blue;
}

/// The colour of a state above 0, out of `count`.
Colour rampColour(const Palette& palette, std::size_t state, std::size_t count) {
    if (state == 1) {
        return palette.alive;
    }
    // State 2 starts well away from state 1, which alone counts as a neighbour in many rules.
    const double along =
        count == 3 ? 1 : static_cast<double>(state - 2) / static_cast<double>(count - 3);
    return mixedColour(palette.accent, palette.trail, along);
}

} // namespace

Colour mixedColour(Colour from, Colour to, double weight) {
    const auto mix = [&](std::uint8_t Colour::*channel) {
        const double start = from.*channel;
        const double end = to.*channel;
        return static_cast<std::uint8_t>(std::lround(std::lerp(start, end, weight)));
    };
    return {mix(&Colour::red), mix(&Colour::green), mix(&Colour::blue)};
}

std::span<const Palette> palettes() {
    return kPalettes;
}

std::string_view nameOf(const Palette& palette) {
    return palette.name;
}

Palette adapted(Palette palette, std::span<const StateStyle> states) {
    if (states.empty()) {
        return palette;
    }
    // A rule's colours are chosen for a dark ground, unless it gives another.
    const bool ownColours = std::ranges::any_of(states.subspan(1), [](const StateStyle& state) {
        return state.colour && lightnessOf(*state.colour) > 200;
    });
    const Colour ground = states[0].colour.value_or(
        ownColours && lightnessOf(palette.dead) > 127 ? Colour{48, 48, 48} : palette.dead);
    if (ground != palette.dead) {
        const bool light = lightnessOf(ground) > 127;
        if (light != (lightnessOf(palette.dead) > 127)) {
            const Palette& suited = kPalettes.at(light ? 1 : 0);
            palette.alive = suited.alive;
            palette.trail = suited.trail;
            palette.accent = suited.accent;
            palette.aged.reset();
        }
        palette.visited.reset();
        palette.dead = ground;
        palette.gridLine = mixedColour(ground, light ? Colour{} : Colour{255, 255, 255}, 0.1);
    }
    if (states.size() == 2) {
        palette.alive = states[1].colour.value_or(palette.alive);
    }
    return palette;
}

std::vector<Colour> stateColours(const Palette& palette, std::span<const StateStyle> states) {
    const Palette theme = adapted(palette, states);
    std::vector<Colour> colours{theme.dead, theme.alive};
    colours.resize(std::max(colours.size(), states.size()));
    for (std::size_t state = 1; state < states.size(); ++state) {
        colours[state] = states[state].colour.value_or(rampColour(theme, state, states.size()));
    }
    return colours;
}

std::vector<Colour> sampleColours(const Palette& theme, std::span<const StateStyle> states,
                                  bool holdsStates) {
    Palette palette = adapted(theme, states);
    const std::vector<Colour> ofState = stateColours(theme, states);
    const unsigned stateBits = (1U << planesFor(static_cast<int>(ofState.size()))) - 1;
    std::vector<Colour> colours;
    for (unsigned sample = 0; sample < kStateLimit; ++sample) {
        const unsigned state = stateBits > 1 ? sample & stateBits : 1;
        palette.alive =
            ofState[std::min<std::size_t>(holdsStates ? sample : state, ofState.size() - 1)];
        const unsigned density = stateBits > 1 && sample > 0 ? sample | stateBits : sample;
        colours.push_back(holdsStates ? palette.alive
                                      : shade(palette, static_cast<std::uint8_t>(density)));
    }
    return colours;
}

Colour shade(const Palette& palette, std::uint8_t sample) {
    return sample == 0
               ? palette.dead
               : mixedColour(palette.dead, palette.alive, 0.4 + 0.6 * std::sqrt(sample / 255.0));
}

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

Colour colourOn(ColourMap map, double share) {
    const auto& stops = kColourStops.at(static_cast<std::size_t>(map));
    const double place = std::min(share, 1.0) * static_cast<double>(stops.size() - 1);
    const std::size_t before = std::min(static_cast<std::size_t>(place), stops.size() - 2);
    return mixedColour(hexColour(stops.at(before)), hexColour(stops.at(before + 1)),
                       place - static_cast<double>(before));
}

namespace {

/// The brightest light leaves a sheen.
Colour underLight(Colour colour, double light) {
    return mixedColour(mixedColour({}, colour, std::min(1.0, 0.38 + 0.72 * light)),
                       hexColour(0xFFFFFF), 0.25 * std::pow(light, 12));
}

/// See fields/levels.h.
Colour colourOfLevel(const FieldView& view, int sample) {
    const auto on = [&](int level, int levels) {
        return colourOn(view.colours, shareOf(level, levels - 1));
    };
    if (view.look == Look::Surface) {
        return underLight(on(sample % LitSample::kLevels, LitSample::kLevels),
                          shareOf(sample / LitSample::kLevels, LitSample::kLights - 1));
    }
    if (view.look == Look::Isosurface) {
        return underLight(colourOn(view.colours, sample < kIsosurfaceLights ? 0.85 : 0.35),
                          shareOf(sample % kIsosurfaceLights, kIsosurfaceLights - 1));
    }
    if (!view.hasLines() || sample < LinedSample::kBare) {
        return on(sample, view.hasLines() ? LinedSample::kBare : kTopLevel + 1);
    }
    const auto [thirds, level] = std::div(sample - LinedSample::kBare, LinedSample::kCovered);
    const Colour ground = on(level * LinedSample::kBareInCovered + 1, LinedSample::kBare);
    const bool isLight = 3 * ground.red + 6 * ground.green + ground.blue > 1500 ||
                         view.colours == ColourMap::CoolWarm;
    return mixedColour(
        ground, hexColour(isLight ? 0 : 0xFFFFFF),
        0.85 * shareOf(std::min(thirds + 1, LinedSample::kThirds), LinedSample::kThirds));
}

} // namespace

std::vector<StateStyle> levelStyles(const FieldView& view, const Palette& theme) {
    std::vector<StateStyle> styles(kBackdropSample + 1);
    for (int sample = 0; sample <= kTopLevel; ++sample) {
        styles[sample].colour = colourOfLevel(view, sample);
    }
    styles[kOutlineSample].colour = mixedColour(theme.gridLine, theme.alive, 0.45);
    styles[kBackdropSample].colour = theme.outside;
    return styles;
}

} // namespace tessera
