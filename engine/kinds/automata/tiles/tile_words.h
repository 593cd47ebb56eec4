#pragma once

#include "base/cell_words.h"

namespace tessera {

// How the cells of a tile lie in memory. Device code uses this too.

/// A tile's place in the pools of cells. Slot 0 is always empty, and stands for any absent tile.
using TileSlot = std::uint32_t;

/// A tile and its eight neighbours, in reading order.
struct TileBlock {
    static constexpr int kSelf = 4;
    TileSlot slots[9]; // NOLINT(modernize-avoid-c-arrays)
};

struct PlacedTile {
    TileSlot slot;
    Point corner;
};

/// A bit for each place in a TileBlock: the tiles that some cells lie within a halo's width of.
using TileZones = std::uint32_t;

/// What a pass found in one tile.
struct TileNews {
    /// The zones of its live cells, and of those that differ from two passes before.
    TileZones live;
    TileZones changed;
};

/// A tile is plane after plane and row after row. Bit 0 of a row's first word is its leftmost cell.
struct TileShape {
    Index side;
    /// How far a tile's neighbours can affect it in one pass. It is at most the side.
    Index halo;
    int planes;

    constexpr Index rowWords() const { return ceilDiv(side, kWordCells); }
    constexpr Index words() const { return planes * side * rowWords(); }
    constexpr Index offsetOf(TileSlot slot, Index word, Index y, int plane) const {
        return slot * words() + (plane * side + y) * rowWords() + word;
    }
    /// The zones of the cells in one word of a row.
    constexpr TileZones zonesOf(CellWord bits, Index word, Index y) const {
        const TileZones across = ((bits & columnMask(word, 0, halo)) != 0 ? 1U : 0U) |
                                 (bits != 0 ? 2U : 0U) |
                                 ((bits & columnMask(word, side - halo, side)) != 0 ? 4U : 0U);
        return (y < halo ? across : 0) | across << 3U | (y >= side - halo ? across << 6U : 0);
    }
};

/// Tiles laid side by side in a dense grid, each within its halo. Sides are whole words.
struct Atlas {
    TileShape shape;
    Index columns;
    Index rows;

    constexpr Index pitch() const { return shape.side + 2 * shape.halo; }
    constexpr Region region() const { return {0, 0, columns * pitch(), rows * pitch()}; }
    constexpr Index rowWords() const { return columns * pitch() / kWordCells; }
    /// Where a tile's halo starts, among the words of a Bitmap of the region.
    constexpr Index offsetOf(Index tile, int plane) const {
        return (plane * rows + tile / columns) * pitch() * rowWords() +
               tile % columns * pitch() / kWordCells;
    }

    /// One word of a tile with its halo.
    constexpr CellWord gathered(const CellWord* pool, const TileBlock& block, int word, int y,
                                int plane) const {
        const auto side = static_cast<int>(shape.side);
        const int across = side / static_cast<int>(kWordCells);
        // Both count from the corner of the north-west neighbour.
        const int x = word * static_cast<int>(kWordCells) + side - static_cast<int>(shape.halo);
        const int down = y + side - static_cast<int>(shape.halo);
        const auto wordAt = [&](int index) {
            const int column = index >= 2 * across ? 2 : (index >= across ? 1 : 0);
            const int row = down >= 2 * side ? 2 : (down >= side ? 1 : 0);
            return pool[shape.offsetOf(block.slots[3 * row + column], index - column * across,
                                       down - row * side, plane)];
        };
        const auto first = static_cast<int>(wordOf(x));
        return funnel(wordAt(first), bitOf(x) != 0 ? wordAt(first + 1) : 0, bitOf(x));
    }

    /// Copies one word of a tile back to where it is `stored`, and adds to the tile's news. `own`
    /// is where the tile's halo starts.
    constexpr void scatter(const CellWord* own, int word, int y, CellWord& stored,
                           TileNews& news) const {
        const CellWord* from = own + (y + shape.halo) * rowWords() + wordOf(shape.halo) + word;
        const CellWord bits =
            funnel(from[0], bitOf(shape.halo) != 0 ? from[1] : 0, bitOf(shape.halo));
        news.live |= shape.zonesOf(bits, word, y);
        news.changed |= shape.zonesOf(bits ^ stored, word, y);
        stored = bits;
    }
};

} // namespace tessera
