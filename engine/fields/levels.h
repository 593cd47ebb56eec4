#pragma once

// How a field's value becomes a sample's byte. A picture with lines or light in it has fewer
// levels, and spends the other bytes on those. `levelStyles` gives each byte its colour.

#include "device/field_view.h"
#include "fields/cell_array.h"

namespace tessera {

/// Where a value lies in the range, from 0 to 1. Halving keeps the differences finite.
TESSERA_ANYWHERE float shareOfRange(const ValueRange& range, double value) {
    const double above = value / 2 - range.least / 2;
    const double span = range.most / 2 - range.least / 2;
    if (above > 0 && above < span) {
        return static_cast<float>(above / span);
    }
    return above > 0 ? 1.0F : 0.0F;
}

/// The nearest whole number to a share of `most`. `bias` may dither it.
constexpr int stepOf(float share, int most, float bias = 0.5F) {
    return std::min(most, static_cast<int>(share * static_cast<float>(most) + bias));
}

constexpr std::uint8_t levelOf(float share) {
    return static_cast<std::uint8_t>(stepOf(share, kTopLevel));
}

/// Under lines: the bare levels, and then coarser ones for each third that a line covers.
struct LinedSample {
    static constexpr int kBare = 126;
    static constexpr int kBareInCovered = 3;
    static constexpr int kCovered = kBare / kBareInCovered;
    static constexpr int kThirds = 3;

    static constexpr std::uint8_t of(float share) {
        return static_cast<std::uint8_t>(stepOf(share, kBare - 1));
    }
    /// Under a line whose middle is this far away, unless another covers more of it.
    static constexpr std::uint8_t covered(std::uint8_t sample, float distance, float thickness,
                                          int mostThirds = kThirds) {
        const int thirds = std::min(
            mostThirds, stepOf(std::clamp(thickness / 2 + 0.5F - distance, 0.0F, 1.0F), kThirds));
        const int level = sample < kBare ? sample / kBareInCovered : (sample - kBare) % kCovered;
        return thirds == 0
                   ? sample
                   : std::max(sample,
                              static_cast<std::uint8_t>(kBare + (thirds - 1) * kCovered + level));
    }
};

/// On a surface: a row of levels for each brightness. Both are dithered.
struct LitSample {
    static constexpr int kLevels = 23;
    static constexpr int kLights = 11;

    static constexpr std::uint8_t of(float share, float light, int column, int row) {
        return static_cast<std::uint8_t>(stepOf(light, kLights - 1, dither(row + 1, column)) *
                                             kLevels +
                                         stepOf(share, kLevels - 1, dither(column, row)));
    }
    /// Bayer's matrix of 4 by 4.
    static constexpr float dither(int x, int y) {
        const int other = x ^ y;
        const int rank = (other & 1) * 8 + (y & 1) * 4 + (other & 2) + (y & 2) / 2;
        return (static_cast<float>(rank) + 0.5F) / 16;
    }
};

/// On an isosurface: the brightnesses of its lower side, and then those of its higher side.
inline constexpr int kIsosurfaceLights = 127;

} // namespace tessera
