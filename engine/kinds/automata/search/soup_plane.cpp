#include "kinds/automata/search/soup_plane.h"

#include <bit>

namespace tessera::search {
namespace {

using cpu_pass::kColumnCells;
using cpu_pass::kColumnWidth;
using cpu_pass::kSoupHalo;
using cpu_pass::kTileBands;
using cpu_pass::Lane;

enum Side : std::size_t { West, East, North, South };

constexpr std::array kSideSteps{Point{-1, 0}, Point{1, 0}, Point{0, -1}, Point{0, 1}};
constexpr cpu_pass::SoupColumn kEmptyColumn{};
constexpr Lane kTileInside = ((Lane{1} << (kTileBands - 2)) - 1) << 1U;
/// It puts a soup at the origin in the middle of a chunk.
constexpr Point kFirstCorner{-16, -232};

constexpr Lane bitsBetween(Index first, Index end) {
    return ((Lane{1} << (end - first)) - 1) << first;
}

template <class Visit> void forEachBit(Lane bits, const Visit& visit) {
    for (; bits != 0; bits &= bits - 1) {
        visit(Index{std::countr_zero(bits)});
    }
}

constexpr Lane withinTwo(Lane cells) {
    cells |= cells << 1U | cells >> 1U;
    return cells | cells << 1U | cells >> 1U;
}

} // namespace

Point SoupPlane::cornerOver(Point cell) {
    const Point from = cell - kFirstCorner;
    return cell - Point{floorMod(from.x, kChunkSize.width), floorMod(from.y, kChunkSize.height)};
}

SoupPlane::Chunk* SoupPlane::findChunk(Point corner) const {
    const auto found = chunks_.find({corner.x, corner.y});
    return found != chunks_.end() ? found->second.get() : nullptr;
}

SoupPlane::Chunk& SoupPlane::chunkAt(Point corner) {
    std::unique_ptr<Chunk>& own = chunks_[{corner.x, corner.y}];
    if (!own) {
        own = std::make_unique<Chunk>();
        own->corner = corner;
        for (std::size_t side = 0; side < kSideSteps.size(); ++side) {
            const auto [across, down] = kSideSteps.at(side);
            if (Chunk* other = findChunk(
                    corner + Point{across * kChunkSize.width, down * kChunkSize.height})) {
                own->beside.at(side) = other;
                other->beside.at(side ^ 1U) = own.get();
            }
        }
    }
    return *own;
}

inline SoupPlane::Chunk& SoupPlane::chunkBeside(Chunk& chunk, std::size_t side) {
    const auto [across, down] = kSideSteps[side];
    return chunk.beside[side] != nullptr
               ? *chunk.beside[side]
               : chunkAt(chunk.corner + Point{across * kChunkSize.width, down * kChunkSize.height});
}

void SoupPlane::use(Chunk& chunk) {
    if (!std::exchange(chunk.isUsed, true)) {
        used_.push_back(&chunk);
    }
}

void SoupPlane::clear() {
    constexpr std::size_t kMostKept = 256;
    for (Chunk* chunk : used_) {
        forEachBit(chunk->occupied | chunk->marked | 1U | Lane{2} << kChunkBands, [&](Index band) {
            for (Index row = 0; row < kBandRows; ++row) {
                chunk->words.cells[row][band] = chunk->words.marks[row][band] = 0;
            }
        });
        chunk->awake = chunk->changed = chunk->occupied = chunk->marked = 0;
        chunk->population = 0;
        chunk->isUsed = false;
    }
    used_.clear();
    awake_.clear();
    changed_.clear();
    if (chunks_.size() > kMostKept) {
        chunks_.clear();
    }
    reach_ = {};
    effort_ = 0;
}

inline void SoupPlane::wake(Chunk& chunk, Lane bands) {
    if (chunk.awake == 0) {
        awake_.push_back(&chunk);
        use(chunk);
    }
    chunk.awake |= bands;
}

inline void SoupPlane::wakeAround(Chunk& chunk, Lane bands) {
    wake(chunk, (bands | bands << 1U | bands >> 1U) & bitsBetween(1, kChunkBands + 1));
    if ((bands & 2U) != 0) {
        wake(chunkBeside(chunk, North), Lane{1} << kChunkBands);
    }
    if (bands >> kChunkBands != 0) {
        wake(chunkBeside(chunk, South), 2);
    }
}

void SoupPlane::wakeAll() {
    // Waking adds to the list, so this goes over a copy.
    for (Chunk* const each : std::vector(used_)) {
        Chunk& chunk = *each;
        std::array<Lane, 2> sides{};
        forEachBit(chunk.occupied, [&](Index band) {
            Lane columns = 0;
            for (const auto& row : chunk.words.cells) {
                columns |= row[band];
            }
            sides[West] |= columns << kColumnWidth != 0 ? Lane{1} << band : 0;
            sides[East] |= columns >> kColumnWidth != 0 ? Lane{1} << band : 0;
        });
        if (chunk.occupied != 0) {
            noteChanged(chunk, chunk.occupied, sides[West], sides[East]);
        }
    }
}

void SoupPlane::noteChanged(Chunk& chunk, Lane bands, Lane west, Lane east) {
    if (chunk.changed == 0) {
        changed_.push_back(&chunk);
    }
    chunk.changed |= bands;
    chunk.population = -1;
    wakeAround(chunk, bands);
    if (west != 0) {
        wakeAround(chunkBeside(chunk, West), west);
    }
    if (east != 0) {
        wakeAround(chunkBeside(chunk, East), east);
    }
    for (Index row = 0; row < kBandRows && (bands & 2U) != 0; ++row) {
        chunk.beside[North]->words.cells[row][kChunkBands + 1] = chunk.words.cells[row][1];
    }
    for (Index row = 0; row < kBandRows && bands >> kChunkBands != 0; ++row) {
        chunk.beside[South]->words.cells[row][0] = chunk.words.cells[row][kChunkBands];
    }
    reach_ =
        reach_.united({chunk.corner.x, chunk.corner.y + (std::countr_zero(bands) - 1) * kBandRows,
                       chunk.corner.x + kChunkSize.width,
                       chunk.corner.y + static_cast<Index>(std::bit_width(bands) - 1) * kBandRows});
}

void SoupPlane::toggle(const CellList& cells, Point offset) {
    for (std::size_t at = 0; at < cells.size();) {
        Chunk& chunk = chunkAt(cornerOver(cells[at] + offset));
        Lane bands = 0;
        Lane columns = 0;
        for (;
             at < cells.size() && Region::at(chunk.corner, kChunkSize).contains(cells[at] + offset);
             ++at) {
            const auto [x, row] = cells[at] + offset - chunk.corner;
            chunk.cellsAt(row) ^= Lane{1} << (x + kSoupHalo);
            columns |= Lane{1} << (x + kSoupHalo);
            bands |= Lane{2} << row / kBandRows;
        }
        chunk.occupied |= bands;
        noteChanged(chunk, bands, columns << kColumnWidth != 0 ? bands : 0,
                    columns >> kColumnWidth != 0 ? bands : 0);
    }
}

/// Tiles lie wherever the bands that are awake do, and may overlap at a chunk's end.
Index SoupPlane::gatherTiles() {
    const auto columnOf = [](const Chunk* chunk) {
        return chunk != nullptr ? &chunk->words : &kEmptyColumn;
    };
    std::size_t count = 0;
    for (Chunk* chunk : awake_) {
        for (Lane left = std::exchange(chunk->awake, 0); left != 0; ++count) {
            if (count == tiles_.size()) {
                tiles_.resize(2 * count + 1);
                tileChunks_.resize(tiles_.size());
            }
            cpu_pass::SoupTile& tile = tiles_[count];
            tile.west = columnOf(chunk->beside[West]);
            tile.own = &chunk->words;
            tile.east = columnOf(chunk->beside[East]);
            tile.firstBand =
                std::min<Index>(std::countr_zero(left) - 1, kChunkBands + 2 - kTileBands);
            tileChunks_[count] = chunk;
            left &= ~(kTileInside << tile.firstBand);
        }
    }
    awake_.clear();
    return static_cast<Index>(count);
}

void SoupPlane::step(Index generations, bool marks) {
    if (std::exchange(lastStep_, {generations, marks}) != std::pair(generations, marks)) {
        wakeAll();
    }
    const Index count = gatherTiles();
    stepper_({tiles_.data(), count, generations, marks});
    effort_ += count;
    for (Chunk* chunk : changed_) {
        chunk->changed = 0;
    }
    changed_.clear();
    for (Index at = 0; at < count; ++at) {
        const cpu_pass::SoupTile& tile = tiles_[at];
        Chunk& chunk = *tileChunks_[at];
        const auto placed = [&](Lane bands) { return bands << tile.firstBand; };
        chunk.occupied = (chunk.occupied & ~placed(kTileInside)) | placed(tile.occupied);
        chunk.marked |= marks ? placed(tile.occupied) : 0;
        if (tile.changed != 0) {
            noteChanged(chunk, placed(tile.changed), placed(tile.changedWest),
                        placed(tile.changedEast));
        }
    }
}

void SoupPlane::advance(Index generations) {
    for (; generations > 0; generations -= kLongestStep) {
        step(std::min(generations, kLongestStep));
    }
}

Index SoupPlane::population() {
    Index total = 0;
    for (Chunk* chunk : used_) {
        if (chunk->population < 0) {
            chunk->population = 0;
            forEachBit(chunk->occupied, [&](Index band) {
                for (const auto& row : chunk->words.cells) {
                    chunk->population += std::popcount(row[band]);
                }
            });
        }
        total += chunk->population;
    }
    return total;
}

template <class Visit> bool SoupPlane::visitBands(const Region& region, const Visit& visit) const {
    const auto visitChunk = [&](const Chunk& chunk) {
        const Region own =
            region.intersected(Region::at(chunk.corner, kChunkSize)).moved(Point{} - chunk.corner);
        const Lane columns = bitsBetween(own.left, own.right) << kSoupHalo;
        for (Lane bands =
                 chunk.occupied >> 1U &
                 bitsBetween(own.top / kBandRows, (own.bottom + kBandRows - 1) / kBandRows);
             bands != 0; bands &= bands - 1) {
            const Index top = std::countr_zero(bands) * kBandRows;
            if (!visit(chunk, 1 + top / kBandRows,
                       bitsBetween(std::max<Index>(own.top - top, 0),
                                   std::min(own.bottom - top, kBandRows)),
                       columns)) {
                return false;
            }
        }
        return true;
    };
    return std::ranges::all_of(used_, [&](const Chunk* chunk) {
        const bool isBeside = static_cast<Lane>(region.right - 1 - chunk->corner.x) >=
                              static_cast<Lane>(region.width() + kChunkSize.width - 1);
        return isBeside || visitChunk(*chunk);
    });
}

bool SoupPlane::isEmpty(const Region& region) const {
    return visitBands(region, [](const Chunk& chunk, Index band, Lane rows, Lane columns) {
        Lane live = 0;
#pragma GCC unroll 8
        for (Index row = 0; row < kBandRows; ++row) {
            live |= chunk.words.cells[row][band] & -(rows >> row & 1U);
        }
        return (live & columns) == 0;
    });
}

bool SoupPlane::list(const Region& region, Index most, CellList& cells) const {
    // Most calls end in counting, which needs few branches.
    const bool areFew =
        visitBands(region, [&](const Chunk& chunk, Index band, Lane rows, Lane columns) {
#pragma GCC unroll 8
            for (Index row = 0; row < kBandRows; ++row) {
                most -= std::popcount(chunk.words.cells[row][band] & columns & -(rows >> row & 1U));
            }
            return most >= 0;
        });
    cells.clear();
    return areFew &&
           visitBands(region, [&](const Chunk& chunk, Index band, Lane rows, Lane columns) {
               forEachBit(rows, [&](Index row) {
                   forEachBit(chunk.words.cells[row][band] & columns, [&](Index bit) {
                       cells.push_back(chunk.corner +
                                       Point{bit - kSoupHalo, (band - 1) * kBandRows + row});
                   });
               });
               return true;
           });
}

void SoupPlane::findSmallChanges(Index widest, std::vector<Region>& patches) const {
    patches.clear();
    for (const Chunk* chunk : changed_) {
        for (Lane left = chunk->changed; left != 0;) {
            const Index first = std::countr_zero(left);
            const Index count = std::countr_one(left >> first);
            left &= ~bitsBetween(first, first + count);
            const Lane columns =
                chunk->words.changes[first] | chunk->words.changes[first + count - 1];
            const Region patch{std::countr_zero(columns) - kSoupHalo, (first - 1) * kBandRows,
                               static_cast<Index>(std::bit_width(columns)) - kSoupHalo,
                               (first - 1 + count) * kBandRows};
            if (count <= 2 && !patch.empty() && patch.width() <= widest) {
                patches.push_back(patch.moved(chunk->corner));
            }
        }
    }
}

inline void SoupPlane::takeMarksNear(Chunk* chunk, Index row, Lane near) {
    if (chunk != nullptr && (row < 0 || row >= kChunkSize.height)) {
        chunk = chunk->beside[row < 0 ? North : South];
        row = floorMod(row, kChunkSize.height);
    }
    if (const Lane found = chunk != nullptr ? chunk->marksAt(row) & near : 0; found != 0) {
        chunk->marksAt(row) ^= found;
        runs_.push_back({chunk, row, found});
    }
}

void SoupPlane::takeClusters(const std::function<void(CellList&)>& visit) {
    const auto flood = [&] {
        cluster_.clear();
        while (!runs_.empty()) {
            const MarkedRun run = runs_.back();
            runs_.pop_back();
            forEachBit(run.chunk->cellsAt(run.row) & run.marks, [&](Index bit) {
                cluster_.push_back(run.chunk->corner + Point{bit - kSoupHalo, run.row});
            });
            const Lane near = withinTwo(run.marks);
            for (Index row = run.row - 2; row <= run.row + 2; ++row) {
                takeMarksNear(run.chunk, row, near);
                if ((near & ~kColumnCells) != 0) {
                    takeMarksNear(run.chunk->beside[West], row, near << kColumnWidth);
                    takeMarksNear(run.chunk->beside[East], row, near >> kColumnWidth);
                }
            }
        }
    };
    for (Chunk* chunk : used_) {
        forEachBit(std::exchange(chunk->marked, 0) >> 1U, [&](Index band) {
            for (Index row = band * kBandRows; row < (band + 1) * kBandRows; ++row) {
                while (const Lane marks = chunk->marksAt(row)) {
                    takeMarksNear(chunk, row, marks & -marks);
                    flood();
                    if (!cluster_.empty()) {
                        visit(cluster_);
                    }
                }
            }
        });
    }
    lastStep_ = {};
}

} // namespace tessera::search
