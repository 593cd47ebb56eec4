#pragma once

// The plane of a small soup. Its tiles are 64x64 cells, and stay in registers for all of a step.

#include "kinds/automata/kernels/cpu_pass.h"

namespace tessera::cpu_pass {

/// The rows in a band, the cells of a tile's halo, and the most generations in a step.
inline constexpr Index kSoupHalo = 8;
inline constexpr Index kTileBands = 8;
inline constexpr Index kColumnBands = 64;
inline constexpr Index kColumnWidth = 64 - 2 * kSoupHalo;
/// The bits of a word that are cells. The leftmost is the lowest.
inline constexpr Lane kColumnCells = ((Lane{1} << kColumnWidth) - 1) << kSoupHalo;

// Kernels have no std::array.
// NOLINTBEGIN(modernize-avoid-c-arrays)

/// A strip of cells, by row of a band and then by band. A vector so holds the same row of several
/// bands, and the rows above and below it are other whole vectors.
struct alignas(kLineBytes) SoupColumn {
    Lane cells[kSoupHalo][kColumnBands];
    /// The cells that have lived in steps that mark them.
    Lane marks[kSoupHalo][kColumnBands];
    /// For each band, the columns that changed when it was last stepped.
    Lane changes[kColumnBands];
};

/// All of its bands but the first and the last are stepped.
struct alignas(kLineBytes) SoupTile {
    Lane next[kSoupHalo][kTileBands];
    const SoupColumn* west;
    SoupColumn* own;
    const SoupColumn* east;
    Index firstBand;

    // The results have a bit for each band.

    unsigned changed;
    /// Within the halo of the column on that side.
    unsigned changedWest;
    unsigned changedEast;
    /// It has live cells, or has been given marks.
    unsigned occupied;
};

// NOLINTEND(modernize-avoid-c-arrays)

struct SoupBatch {
    SoupTile* tiles;
    Index count;
    Index generations;
    bool marks;
};

using SoupKernel = void(const SoupBatch*);

} // namespace tessera::cpu_pass
