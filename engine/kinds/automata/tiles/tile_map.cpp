#include "kinds/automata/tiles/tile_map.h"

#include <bit>

namespace tessera {
namespace {

constexpr Point stepTowards(int zone) {
    return {zone % 3 - 1, zone / 3 - 1};
}

} // namespace

Index TileMap::bytes() const {
    constexpr Index kEntryBytes = 40 + sizeof(District);
    return std::ssize(tiles_) * Index{sizeof(Tile) + sizeof(Address) + sizeof(TileBlock)} +
           std::ssize(districts_) * kEntryBytes;
}

TileSlot TileMap::find(Point place) const {
    const auto found = districts_.find(District::holding(place));
    return found != districts_.end() ? found->second.slots[District::indexOf(place)] : 0;
}

TileSlot TileMap::findOrAdd(Point place) {
    District& district = districts_[District::holding(place)];
    const TileSlot slot = district.slots[District::indexOf(place)];
    return slot != 0 ? slot : add(place, district);
}

TileSlot TileMap::add(Point place, District& district) {
    TileSlot& slot = district.slots[District::indexOf(place)];
    if (unused_.empty()) {
        listed_.resize(tiles_.size() / 64 + 1);
        addresses_.resize(tiles_.size() + 1);
        tiles_.emplace_back();
        slot = slotCount() - 1;
    } else {
        slot = unused_.back();
        unused_.pop_back();
    }
    ++district.count;
    tiles_[slot] = {};
    addresses_[slot] = {place, &district};
    // A neighbour is mostly in the same district, or in the last other one that was looked up.
    const Point home = District::holding(place);
    std::pair<Point, const District*> other{home, &district};
    for (int zone = 0; zone < 9; ++zone) {
        const Point near = place + stepTowards(zone);
        const Point key = District::holding(near);
        if (key != home && key != other.first) {
            const auto found = districts_.find(key);
            other = {key, found != districts_.end() ? &found->second : nullptr};
        }
        const District* holder = key == home ? &district : other.second;
        if (const TileSlot neighbour =
                holder != nullptr ? holder->slots[District::indexOf(near)] : 0;
            neighbour != 0) {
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
    const auto [place, district] = addresses_[slot];
    district->slots[District::indexOf(place)] = 0;
    if (--district->count == 0) {
        districts_.erase(District::holding(place));
    }
    unused_.push_back(slot);
}

std::vector<TileSlot> TileMap::liveWithin(const Region& places) const {
    // Looking a place up costs about as much as passing over this many tiles.
    constexpr double kLookUpCost = 8;
    std::vector<TileSlot> found;
    const auto consider = [&](TileSlot slot) {
        if (tiles_[slot].live[present_] != 0 && places.contains(placeOf(slot))) {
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
    tiles_[slot].live[present_] = static_cast<std::uint16_t>(live);
    forgetChanges();
}

void TileMap::noteChanges(TileSlot slot, TileZones zones) {
    if ((tiles_[slot].live[0] | tiles_[slot].live[1]) == 0) {
        emptied_.push_back(slot);
    }
    for (; zones != 0; zones &= zones - 1) {
        const int zone = std::countr_zero(zones);
        TileSlot near = tiles_[slot].block.slots[zone];
        if (near == 0) {
            const auto [own, district] = addresses_[slot];
            const Point place = own + stepTowards(zone);
            near = District::holding(place) == District::holding(own) ? add(place, *district)
                                                                      : findOrAdd(place);
        }
        listed_[near / 64] |= std::uint64_t{1} << (near % 64);
    }
}

std::span<const TileBlock> TileMap::prepare() {
    if (passesInStep_ < 2) {
        // Nothing is known of changes yet, so whatever is live counts as changed.
        emptied_.clear();
        for (TileSlot slot = 1; slot < slotCount(); ++slot) {
            if (const Tile& tile = tiles_[slot]; tile.block.slots[TileBlock::kSelf] != 0) {
                noteChanges(slot, tile.live[present_] |
                                      (tile.live[1 - present_] & 1U << TileBlock::kSelf));
            }
        }
    }
    for (const TileSlot slot : emptied_) {
        if (!isListed(slot)) {
            release(slot);
        }
    }
    emptied_.clear();
    blocks_.clear();
    taken_ = 0;
    for (std::size_t word = 0; word < listed_.size(); ++word) {
        for (std::uint64_t& bits = listed_[word]; bits != 0; bits &= bits - 1) {
            blocks_.push_back(tiles_[64 * word + std::countr_zero(bits)].block);
        }
    }
    return blocks_;
}

void TileMap::takeNews(std::span<const TileNews> news) {
    constexpr std::size_t kAhead = 16;
    for (; taken_ < news.size(); ++taken_) {
        // A tile that has cells near its edge, or none, is likely to add or free one.
        if (const std::size_t soon = taken_ + kAhead;
            soon < news.size() && news[soon].live != 1U << TileBlock::kSelf) {
            const auto [place, district] = addresses_[blocks_[soon].slots[TileBlock::kSelf]];
            for (const Index row : {place.y - 1, place.y + 1}) {
                __builtin_prefetch(&district->slots[District::indexOf({place.x, row})]);
            }
            __builtin_prefetch(&district->count);
        }
        const TileSlot slot = blocks_[taken_].slots[TileBlock::kSelf];
        tiles_[slot].live[1 - present_] = static_cast<std::uint16_t>(news[taken_].live);
        noteChanges(slot, news[taken_].changed);
    }
}

void TileMap::finish(std::span<const TileNews> news) {
    takeNews(news);
    present_ = 1 - present_;
    ++passesInStep_;
}

} // namespace tessera
