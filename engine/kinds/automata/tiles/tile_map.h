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
    Index tileCount() const { return std::ssize(tiles_) - 1 - std::ssize(unused_); }
    Index bytes() const;
    /// `place` is a column and a row of tiles. 0 if there is none.
    TileSlot find(Point place) const;
    /// A new tile has a slot whose cells are empty in both states.
    TileSlot findOrAdd(Point place);
    Point placeOf(TileSlot slot) const { return addresses_[slot].place; }
    /// The tiles that have live cells, among those of some columns and rows.
    std::vector<TileSlot> liveWithin(const Region& places) const;

    /// After the present state of a tile has been written.
    void noteEdit(TileSlot slot, TileZones live);
    /// After anything else that makes the earlier state useless.
    void forgetChanges() { passesInStep_ = 0; }

    /// Lists the tiles of the next pass, and adds any that it needs.
    std::span<const TileBlock> prepare();
    /// What `prepare` last listed.
    std::span<const TileBlock> prepared() const { return blocks_; }
    /// The news of the first of those, while the pass is still stepping the others.
    void takeNews(std::span<const TileNews> news);
    /// The pass has been made, with this news for each.
    void finish(std::span<const TileNews> news);

private:
    struct Tile {
        TileBlock block{};
        /// Its zones with live cells, in each of the two states.
        std::array<std::uint16_t, 2> live{};
    };
    /// The slots of a square of places, so that a new tile finds its neighbours in few look-ups.
    struct District {
        static constexpr Index kSide = 8;

        std::array<TileSlot, kSide * kSide> slots{};
        int count = 0;

        static Point holding(Point place) {
            return {floorDiv(place.x, kSide), floorDiv(place.y, kSide)};
        }
        static Index indexOf(Point place) {
            return floorMod(place.y, kSide) * kSide + floorMod(place.x, kSide);
        }
    };
    struct Address {
        Point place;
        District* district = nullptr;
    };
    struct PlaceHash {
        std::size_t operator()(Point place) const noexcept {
            return hashPosition(0, place.x, place.y);
        }
    };

    bool isListed(TileSlot slot) const { return ((listed_[slot / 64] >> (slot % 64)) & 1U) != 0; }
    TileSlot add(Point place, District& district);
    /// Lists the tiles in these zones for the next pass.
    void noteChanges(TileSlot slot, TileZones zones);
    void release(TileSlot slot);

    std::vector<Tile> tiles_{1};
    std::vector<Address> addresses_{1};
    std::vector<TileSlot> unused_;
    std::unordered_map<Point, District, PlaceHash> districts_;
    int present_ = 0;
    /// How many passes in a row have been made with nothing else between them.
    Index passesInStep_ = 0;
    /// A bit for each slot that the next pass steps. They are stepped in order, as they lie in
    /// memory.
    std::vector<std::uint64_t> listed_{0};
    std::vector<TileBlock> blocks_;
    /// How many of those have had their news taken.
    std::size_t taken_ = 0;
    /// The tiles that are empty in both states, and are freed unless the next pass lists them.
    std::vector<TileSlot> emptied_;
};

} // namespace tessera
