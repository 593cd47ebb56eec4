#pragma once

#include "device/field_view.h"

#include <memory>
#include <vector>

namespace tessera {

/// A lattice of samples laid over the grid. Each covers a square of `stride` by `stride` cells.
struct Viewport {
    Point origin;
    /// The width and height, in samples.
    Size size;
    Index stride = 1;
    /// How to show the fields of a model that has no states.
    FieldView field;
    /// The pixels along a sample's side. A picture with lines in it is drawn as finely.
    Index magnification = 1;

    constexpr bool operator==(const Viewport&) const = default;
    constexpr Index sampleCount() const { return size.width * size.height; }
    constexpr Region cells() const {
        return Region::at(origin, {size.width * stride, size.height * stride});
    }
    constexpr Region cellsOfSample(Index column, Index row) const {
        return Region::at(origin + Point{column * stride, row * stride}, {stride, stride});
    }
};

/// The live share of a sample's cells, from 0 to 255, rounded up so that a lone cell never
/// vanishes. Dividing doubles is exact here, and several times faster than dividing 64-bit
/// integers.
constexpr std::uint8_t sampleValue(Index population, Index area) {
    return static_cast<std::uint8_t>(static_cast<double>(255 * population + area - 1) /
                                     static_cast<double>(area));
}

/// From afar, a sample of a rule with more than two states keeps a state in its low bits: that of
/// its first live cell, in reading order. `planes` is the number of bits in a state.
constexpr std::uint8_t tintedSample(std::uint8_t value, unsigned state, int planes) {
    return planes == 1 ? value : static_cast<std::uint8_t>((value >> planes << planes) | state);
}

/// Of all the live cells in a sample, the first has the greatest key. Its low byte is the state.
constexpr unsigned long long firstCellKey(Point withinSample, unsigned state) {
    constexpr Index kLast = (Index{1} << 28) - 1;
    const auto fromEnd = [](Index place) {
        return static_cast<unsigned long long>(place < kLast ? kLast - place : 0);
    };
    return fromEnd(withinSample.y) << 36U | fromEnd(withinSample.x) << 8U | state;
}

class DeviceBuffer;

/// A byte for each sample, row after row. Sampling into the same object again reuses its memory.
struct Samples {
    Viewport viewport;
    /// Whether the values are the cells' states: at a stride of 1, with more than two states.
    /// Otherwise each is the `sampleValue` of its cells that lie on the grid, as a `tintedSample`.
    bool holdsStates = false;
    /// For a field: the values at the lowest and highest level. The levels count as states.
    std::optional<ValueRange> range;
    /// Whether `device` holds the values rather than `host`.
    bool onDevice = false;
    std::vector<std::uint8_t> host;
    std::shared_ptr<DeviceBuffer> device;
    /// The values along the side of each of the viewport's samples.
    Index detail = 1;

    Size size() const { return {viewport.size.width * detail, viewport.size.height * detail}; }
};

/// Where the caller would like samples to be left. A CPU backend always leaves them on the host.
enum class Residence { Host, Device };

} // namespace tessera
