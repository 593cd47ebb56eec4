#include "kinds/automata/tiles/tile_map.h"

#include <bit>

namespace tessera {
namespace {

constexpr Point stepTowards(int zone) {
    return {zone % 3 - 1, zone / 3 - 1};
}

} // namespace

Index TileMap::bytes() const {
    constexpr Index kEntryBytes = 56;
    return std::ssize(tiles_) * Index{sizeof(Tile) + sizeof(TileBlock)} + tileCount() * kEntryBytes;
}

TileSlot TileMap::find(Point place) const {
    const auto found = slots_.find(place);
    return found != slots_.end() ? found->second : 0;
}

TileSlot TileMap::findOrAdd(Point place) {
    const auto [entry, isNew] =
        slots_.try_emplace(place, unused_.empty() ? slotCount() : unused_.back());
    const TileSlot slot = entry->second;
    if (!isNew) {
        return slot;
    }
    if (unused_.empty()) {
        tiles_.emplace_back();
    } else {
        unused_.pop_back();
    }
    tiles_[slot] = {.place = place};
    for (int zone = 0; zone < 9; ++zone) {
        if (const TileSlot neighbour = find(place + stepTowards(zone)); neighbour != 0) {
            tiles_[slot].block.slots[zone] = neighbour;
            tiles_[neighbour].block.slots[8 - zone] = slot;
        }
    }
    return slot;
}

void TileMap::release(TileSlot slot) {
    const TileBlock block = tiles_[slot].block;
    for (int zone = 0; zone < 9; ++zone) {
        tiles_[block.slots[zone]].block.slots[8 - zone] = 0;
    }
    slots_.erase(tiles_[slot].place);
    unused_.push_back(slot);
}

std::vector<TileSlot> TileMap::liveWithin(const Region& places) const {
    // Looking a place up costs about as much as passing over this many tiles.
    constexpr double kLookUpCost = 8;
    std::vector<TileSlot> found;
    const auto consider = [&](TileSlot slot) {
        if (tiles_[slot].live[present_] != 0 && places.contains(tiles_[slot].place)) {
            found.push_back(slot);
        }
    };
    if (kLookUpCost * places.size().area() > slotCount()) {
        for (TileSlot slot = 1; slot < slotCount(); ++slot) {
            consider(slot);
        }
        return found;
    }
    for (Index row = places.top; row < places.bottom; ++row) {
        for (Index column = places.left; column < places.right; ++column) {
            consider(find({column, row}));
        }
    }
    return found;
}

void TileMap::noteEdit(TileSlot slot, TileZones live) {
    tiles_[slot].live[present_] = live;
    forgetChanges();
}

void TileMap::list(TileSlot slot) {
    if (tiles_[slot].listedFor != pass_) {
        tiles_[slot].listedFor = pass_;
        listed_.push_back(slot);
    }
}

void TileMap::listZones(TileSlot slot, TileZones zones) {
    for (; zones != 0; zones &= zones - 1) {
        const int zone = std::countr_zero(zones);
        const TileSlot neighbour = tiles_[slot].block.slots[zone];
        list(neighbour != 0 ? neighbour : findOrAdd(tiles_[slot].place + stepTowards(zone)));
    }
}

std::span<const TileBlock> TileMap::prepare() {
    ++pass_;
    listed_.clear();
    if (passesInStep_ < 2) {
        // Nothing is known of changes yet, so whatever is live counts as changed.
        stepped_.clear();
        for (TileSlot slot = 1; slot < slotCount(); ++slot) {
            if (const Tile& tile = tiles_[slot]; tile.block.slots[TileBlock::kSelf] != 0) {
                stepped_.emplace_back(slot, tile.live[present_] |
                                                (tile.live[1 - present_] & 1U << TileBlock::kSelf));
            }
        }
    }
    for (const auto& [slot, changed] : stepped_) {
        listZones(slot, changed);
    }
    for (const auto& [slot, changed] : stepped_) {
        if (const Tile& tile = tiles_[slot];
            tile.listedFor != pass_ && (tile.live[0] | tile.live[1]) == 0) {
            release(slot);
        }
    }
    stepped_.clear();
    blocks_.clear();
    for (const TileSlot slot : listed_) {
        stepped_.emplace_back(slot, 0);
        blocks_.push_back(tiles_[slot].block);
    }
    return blocks_;
}

void TileMap::finish(std::span<const TileNews> news) {
    present_ = 1 - present_;
    for (std::size_t index = 0; index < listed_.size(); ++index) {
        tiles_[listed_[index]].live[present_] = news[index].live;
        stepped_[index].second = news[index].changed;
    }
    ++passesInStep_;
}

} // namespace tessera
