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
/// The sample for an edge of the box drawn round a volume.
inline constexpr int kOutlineSample = 254;
inline constexpr int kBackdropSample = 255;

/// The angles, in degrees, of a camera that looks at the middle of a volume.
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
    /// When set, the whole volume is shown from this angle instead of a slice.
    std::optional<Orbit> orbit;
    /// The values that the colours span. Unset, it fits the layer (about zero for `coolwarm`).
    std::optional<ValueRange> range;
    ColourMap colours = ColourMap::Viridis;

    constexpr bool operator==(const FieldView&) const = default;
};

} // namespace tessera
