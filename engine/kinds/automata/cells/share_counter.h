#pragma once

#include "base/soup.h"
#include "device/viewport.h"
#include "kinds/automata/cells/bitmap.h"

#include <functional>

namespace tessera {

/// Samples a sparse pattern: its live cells are added in any order, and counted by sample.
class ShareCounter {
public:
    ShareCounter(const Viewport& viewport, int planes)
        : viewport_(viewport), planes_(planes), counts_(viewport.sampleCount()),
          firsts_(planes > 1 ? counts_.size() : 0) {}

    bool isWithinOneSample(Point corner, Index side) const;
    /// These ignore cells outside the viewport.
    void add(Point cell, double population, State state);
    /// `bitsOf(plane)` gives 64 cells, of which bit 0 is the one at `start`.
    template <class BitsOf> void addRow(Point start, const BitsOf& bitsOf) {
        std::array<CellWord, kPlaneLimit> bits{};
        CellWord live = 0;
        for (int plane = 0; plane < planes_; ++plane) {
            live |= bits[plane] = bitsOf(plane);
        }
        if (live != 0) {
            addLiveRow(start, live, bits);
        }
    }
    /// Gives each sample's `sampleValue`. `grid` is where cells may lie.
    void finish(const Region& grid, std::span<std::uint8_t> values) const;

private:
    void addLiveRow(Point start, CellWord live, const std::array<CellWord, kPlaneLimit>& bits);
    void noteState(Index sample, Point cell, unsigned state);

    Viewport viewport_;
    int planes_;
    std::vector<float> counts_;
    /// Each sample's `firstCellKey`. Empty for two states.
    std::vector<unsigned long long> firsts_;
};

/// Prepares `samples` for a simulation on the host. Where they are states, it fills them from
/// `read`, and returns true.
bool sampleStates(const Viewport& viewport, int states,
                  const std::function<Bitmap(const Region&)>& read, Samples& samples);

Bitmap soupIn(const Region& region, const Soup& soup);
/// The bitmap's part of a grid's checksum. No other part may have cells in the same words.
std::uint64_t checksumOf(const Bitmap& cells);

} // namespace tessera
