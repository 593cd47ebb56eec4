#pragma once

#include "kinds/automata/tiles/tile_words.h"

#include <array>
#include <span>
#include <unordered_map>
#include <vector>

namespace tessera {

/// Which tiles exist, and which of them a pass must step.
///
/// Each pass overwrites the state of two passes before. Where that changed nothing in or near a
/// tile, the next pass would only write what is there already, so it leaves the tile out. A tile
/// that is empty in both states, and left out, is freed.
class TileMap {
public:
    /// Which of the two pools holds the present state.
    int present() const { return present_; }
    /// Every slot in use is below this.
    TileSlot slotCount() const { return static_cast<TileSlot>(tiles_.size()); }
    Index tileCount() const { return std::ssize(slots_); }
    Index bytes() const;
    /// `place` is a column and a row of tiles. 0 if there is none.
    TileSlot find(Point place) const;
    /// A new tile has a slot whose cells are empty in both states.
    TileSlot findOrAdd(Point place);
    Point placeOf(TileSlot slot) const { return tiles_[slot].place; }
    /// The tiles that have live cells, among those of some columns and rows.
    std::vector<TileSlot> liveWithin(const Region& places) const;

    /// After the present state of a tile has been written.
    void noteEdit(TileSlot slot, TileZones live);
    /// After anything else that makes the earlier state useless.
    void forgetChanges() { passesInStep_ = 0; }

    /// Lists the tiles of the next pass, and adds any that it needs.
    std::span<const TileBlock> prepare();
    /// The pass has been made, with this news for each of those.
    void finish(std::span<const TileNews> news);

private:
    struct Tile {
        TileBlock block{};
        Point place;
        /// In each of the two states.
        std::array<TileZones, 2> live{};
        /// The last pass that it was listed for.
        Index listedFor = -1;
    };
    struct PlaceHash {
        std::size_t operator()(Point place) const noexcept {
            return hashPosition(0, place.x, place.y);
        }
    };

    void list(TileSlot slot);
    void listZones(TileSlot slot, TileZones zones);
    void release(TileSlot slot);

    std::vector<Tile> tiles_{1};
    std::vector<TileSlot> unused_;
    std::unordered_map<Point, TileSlot, PlaceHash> slots_;
    int present_ = 0;
    Index pass_ = 0;
    /// How many passes in a row have been made with nothing else between them.
    Index passesInStep_ = 0;
    std::vector<TileSlot> listed_;
    std::vector<TileBlock> blocks_;
    /// The tiles of the last pass, and the zones in which each changed.
    std::vector<std::pair<TileSlot, TileZones>> stepped_;
};

} // namespace tessera
