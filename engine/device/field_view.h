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

/// How a layer's values are drawn.
enum class Look {
    /// As colours: of a slice, of a volume, or under a 1-D grid's profile.
    Plain,
    Contours,
    /// As lit heights over a slice.
    Surface,
    Isosurface,
    /// A 1-D grid across, and time downwards.
    SpaceTime
};

inline constexpr std::array kLooks{Look::Plain, Look::Contours, Look::Surface, Look::Isosurface,
                                   Look::SpaceTime};

constexpr std::string_view nameOf(Look look) {
    constexpr std::array kNames{"plain", "contours", "surface", "isosurface", "history"};
    return kNames.at(static_cast<std::size_t>(look));
}

/// A vector field that is drawn over a slice.
struct Flow {
    enum class Marks { Arrows, Streamlines };

    Marks marks = Marks::Arrows;
    /// Its parts along x, y and z.
    std::array<Index, 3> layers{};

    constexpr bool operator==(const Flow&) const = default;
};

inline constexpr double kOpacityLimit = 100;

/// How a model's fields become a flat picture.
struct FieldView {
    Index layer = 0;
    /// The slice lies across this axis, at this position.
    int axis = 2;
    Index position = 0;
    /// When set, a volume or a surface is shown from this angle instead of a flat slice.
    std::optional<Orbit> orbit;
    /// The values that the colours span. Unset, it fits the layer (about zero for `coolwarm`).
    std::optional<ValueRange> range;
    ColourMap colours = ColourMap::Viridis;

    Look look = Look::Plain;
    std::optional<Flow> flow;
    /// Of a volume, against the usual.
    double opacity = 1;
    /// Of an isosurface. Unset, it is the middle of the range.
    std::optional<double> level;

    constexpr bool operator==(const FieldView&) const = default;
    constexpr double levelIn(const ValueRange& shown) const {
        return level.value_or(shown.least / 2 + shown.most / 2);
    }
    constexpr bool hasLines() const { return look == Look::Contours || flow; }
    /// As a model that has only flat pictures shows it.
    constexpr FieldView flattened() const { return {layer, axis, position, {}, range, colours}; }
};

} // namespace tessera
