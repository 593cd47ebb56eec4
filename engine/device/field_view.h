#pragma once

#include "base/region.h"

#include <array>
#include <optional>
#include <string_view>

namespace tessera {

enum class ColourMap { Viridis, Inferno, CoolWarm, Grey };

inline constexpr std::array kColourMaps{ColourMap::Viridis, ColourMap::Inferno, ColourMap::CoolWarm,
                                        ColourMap::Grey};

constexpr std::string_view nameOf(ColourMap map) {
    constexpr std::array kNames{"viridis", "inferno", "coolwarm", "grey"};
    return kNames.at(static_cast<std::size_t>(map));
}

struct ValueRange {
    double least = 0;
    double most = 0;

    constexpr bool operator==(const ValueRange&) const = default;
};

/// A field's samples are levels from 0 to this, or one of the two below.
inline constexpr int kTopLevel = 253;
/// An edge of the box round a volume.
inline constexpr int kOutlineSample = 254;
inline constexpr int kBackdropSample = 255;

/// A camera that looks at the middle of a volume. In degrees.
struct Orbit {
    double turn = 30;
    double tilt = 25;

    constexpr bool operator==(const Orbit&) const = default;
};

/// How a model's fields become a flat picture.
struct FieldView {
    Index layer = 0;
    /// The slice lies across this axis, at this position.
    int axis = 2;
    Index position = 0;
    /// Shows the whole volume instead.
    std::optional<Orbit> orbit;
    /// Nothing follows the layer's values: evenly about zero, with `coolwarm`.
    std::optional<ValueRange> range;
    ColourMap colours = ColourMap::Viridis;

    constexpr bool operator==(const FieldView&) const = default;
};

} // namespace tessera
