#pragma once

#include "base/soup.h"
#include "device/viewport.h"
#include "kinds/automata/cells/bitmap.h"

#include <functional>

namespace tessera {

/// Samples a sparse pattern: its live cells are added in any order, and counted by sample.
class ShareCounter {
public:
    explicit ShareCounter(const Viewport& viewport)
        : viewport_(viewport), counts_(viewport.sampleCount()) {}

    bool isWithinOneSample(Point corner, Index side) const;
    /// These ignore cells outside the viewport.
    void add(Point cell, double population);
    /// Bit 0 is the cell at `start`.
    void addRow(Point start, CellWord live);
    /// Gives each sample's `sampleValue`. `grid` is where cells may lie.
    void finish(const Region& grid, std::span<std::uint8_t> values) const;

private:
    Viewport viewport_;
    std::vector<float> counts_;
};

/// Prepares `samples` for a simulation on the host. Where they are states, it fills them from
/// `read`, and returns true.
bool sampleStates(const Viewport& viewport, int states,
                  const std::function<Bitmap(const Region&)>& read, Samples& samples);

Bitmap soupIn(const Region& region, const Soup& soup);
/// The bitmap's part of a grid's checksum. No other part may have cells in the same words.
std::uint64_t checksumOf(const Bitmap& cells);

} // namespace tessera
