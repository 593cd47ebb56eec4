#pragma once

#include "device/viewport.h"
#include "kinds/automata/cpu/host_planes.h"

#include <span>

namespace tessera {

/// Samples a grid in host memory. Which bits belong to which column of samples is worked out once,
/// so that a sample costs little more than its population counts.
class HostSampler {
public:
    HostSampler(const HostPlanes& words, const Viewport& viewport);

    void sampleRow(Index row, std::span<std::uint8_t> values) const;
    /// The quick way, for a stride of 1.
    void readCells(Index row, std::span<std::uint8_t> values) const;

private:
    /// The part of one word that lies in a column.
    struct Part {
        Index word;
        CellWord mask;
    };
    /// A column of samples that is at least partly on the grid.
    struct Column {
        Index index;
        Index width;
        Index partCount;
    };

    HostPlanes words_;
    Viewport viewport_;
    std::vector<Column> columns_;
    /// Column after column.
    std::vector<Part> parts_;
};

} // namespace tessera
