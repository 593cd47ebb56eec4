#include "base/stopwatch.h"
#include "base/text.h"
#include "device/host/host_memory.h"
#include "kinds/automata/cells/share_counter.h"
#include "kinds/automata/quadtree/tree_measures.h"
#include "kinds/automata/tiles/tile_kernel.h"
#include "kinds/automata/tiles/tile_map.h"

#include <numeric>
#include <utility>

namespace tessera {
namespace {

/// Keeps two states of each tile that has live cells, in two pools on the device.
class TileSimulation final : public GridSimulation {
public:
    TileSimulation(const Automaton& model, const Execution& execution)
        : GridSimulation({model.grid().bounds(), Edges::Open}, model.rule()->stateCount(),
                         execution),
          device_(execution), kernel_(compile(model)), shape_(kernel_->shape()) {
        makeRoom(1);
    }

    Index preferredSteps() const override { return kernel_->maxDepth(); }
    bool isSparse() const override { return true; }
    MemoryUse memory() const override {
        return device_.memory() + kernel_->memory() + MemoryUse{map_.bytes()};
    }
    Values diagnostics() const override { return {{"tiles", map_.tileCount()}}; }
    double stateBytes() const override {
        return static_cast<double>(map_.tileCount() * tileBytes());
    }

    Bitmap read(const Region& region) const override {
        Bitmap cells(region, shape_.planes);
        visitTiles(region, [&](Point corner, const CellWord* words) {
            const Region area = squareAt(corner).intersected(region);
            for (int plane = 0; plane < shape_.planes; ++plane) {
                for (Index y = area.top; y < area.bottom; ++y) {
                    for (Index word = 0; word < shape_.rowWords(); ++word) {
                        const CellWord inside =
                            columnMask(word, area.left - corner.x, area.right - corner.x);
                        cells.merge({corner.x + word * kWordCells, y}, plane,
                                    words[shape_.offsetOf(0, word, y - corner.y, plane)] & inside);
                    }
                }
            }
        });
        return cells;
    }

    /// Runs of tiles that are whole words wide, so that no word lies in two.
    std::vector<Region> occupied() const override {
        const Size run{std::lcm(shape_.side, kWordCells), shape_.side};
        std::vector<std::pair<Index, Index>> places;
        for (const TileSlot slot : map_.liveWithin(placesOf(bounds().grown(kCoordinateLimit)))) {
            places.emplace_back(map_.placeOf(slot).y, floorDiv(cornerOf(slot).x, run.width));
        }
        std::ranges::sort(places);
        places.erase(std::unique(places.begin(), places.end()), places.end());
        fetchPool();
        std::vector<Region> regions;
        regions.reserve(places.size());
        for (const auto& [row, column] : places) {
            regions.push_back(Region::at({column * run.width, row * run.height}, run));
        }
        return regions;
    }

    Census census() const override {
        Census census;
        for (const Region& run : occupied()) {
            const Bitmap cells = read(run);
            census = {census.population + cells.population(), census.checksum + checksumOf(cells),
                      census.bounds.united(cells.liveBounds())};
        }
        return census;
    }

    void sample(const Viewport& viewport, Residence residence, Samples& samples) const override {
        if (device_.isGpu()) {
            return sampleOnGpu(viewport, residence, samples);
        }
        if (sampleStates(
                viewport, stateCount(), [this](const Region& region) { return read(region); },
                samples)) {
            return;
        }
        ShareCounter counter(viewport, shape_.planes);
        visitTiles(viewport.cells(), [&](Point corner, const CellWord* words) {
            const Index planeWords = shape_.side * shape_.rowWords();
            for (Index at = 0; at < planeWords; ++at) {
                counter.addRow(
                    corner + Point{at % shape_.rowWords() * kWordCells, at / shape_.rowWords()},
                    [&](int plane) { return words[plane * planeWords + at]; });
            }
        });
        counter.finish(bounds(), samples.host);
    }

    bool visitWork(const WorkVisitor& visit) const override {
        // A pass that failed has left no depth.
        for (Index block = 0; depth_ > 0 && block < std::ssize(map_.prepared()); ++block) {
            visit(boxOf(squareAt(cornerOf(map_.prepared()[block].slots[TileBlock::kSelf]))),
                  kernel_->threadOf(block));
        }
        return true;
    }

    void clear() override {
        map_ = {};
        pools_ = {};
        room_ = 0;
        makeRoom(1);
        fetched_.clear();
    }
    void plant(const Quadtree& tree) override {
        const int level = BigCount(shape_.side - 1).bits();
        device_.requireRoom("the pattern, as tiles,",
                            4 * squaresInUse(tree, level) * static_cast<double>(tileBytes()));
        GridSimulation::plant(tree);
    }

private:
    std::unique_ptr<TileKernel> compile(const Automaton& model) {
        const ScopedTimer timer(ownTimings().compile);
        if (device_.isGpu() && std::holds_alternative<TwoStateRule>(model.rule()->dynamics)) {
            return makeWarpTileKernel(model);
        }
        const bool hasPatches =
            !device_.isGpu() && !std::holds_alternative<RangeRule>(model.rule()->dynamics);
        return (hasPatches ? makePatchTileKernel : makeAtlasTileKernel)(model, execution());
    }

    Index tileBytes() const { return shape_.words() * Index{sizeof(CellWord)}; }
    Region squareAt(Point corner) const { return Region::at(corner, {shape_.side, shape_.side}); }
    Point cornerOf(TileSlot slot) const {
        return {map_.placeOf(slot).x * shape_.side, map_.placeOf(slot).y * shape_.side};
    }
    Region placesOf(const Region& cells) const {
        return cells.empty()
                   ? Region{}
                   : Region{floorDiv(cells.left, shape_.side), floorDiv(cells.top, shape_.side),
                            ceilDiv(cells.right, shape_.side), ceilDiv(cells.bottom, shape_.side)};
    }
    CellWord* pool(int state) const { return static_cast<CellWord*>(pools_.at(state).get()); }
    CellWord* wordsOf(TileSlot slot) const { return pool(map_.present()) + slot * shape_.words(); }

    void makeRoom(Index slots) {
        if (slots <= room_) {
            return;
        }
        const Index room = slots + slots / 2 + 15;
        const std::string what = "a pattern of " + formatCount(slots, "tile");
        std::array larger{device_.allocate(what, static_cast<double>(room * tileBytes())),
                          device_.allocate(what, static_cast<double>(room * tileBytes()))};
        for (int state = 0; state < 2 && room_ > 0; ++state) {
            device_.transfer(larger.at(state).get(), pool(state), room_ * tileBytes());
        }
        pools_ = std::move(larger);
        room_ = room;
    }

    /// Copies a GPU's present pool to the host, before much of it is read.
    void fetchPool() const {
        if (device_.isGpu() && fetched_.empty()) {
            fetched_.resize(std::min<Index>(room_, map_.slotCount()) * shape_.words());
            device_.transfer(fetched_.data(), wordsOf(0),
                             std::ssize(fetched_) * Index{sizeof(CellWord)});
        }
    }

    /// Calls `visit(corner, words)` for each tile that has live cells and meets a region.
    template <class Visit> void visitTiles(const Region& region, const Visit& visit) const {
        std::vector<CellWord> copy(device_.isGpu() && fetched_.empty() ? shape_.words() : 0);
        for (const TileSlot slot : map_.liveWithin(placesOf(region))) {
            if (!copy.empty()) {
                device_.transfer(copy.data(), wordsOf(slot), tileBytes());
            }
            visit(cornerOf(slot),
                  !device_.isGpu()
                      ? wordsOf(slot)
                      : (copy.empty() ? fetched_.data() + slot * shape_.words() : copy.data()));
        }
    }

    /// Replaces a tile's cells within `area` by `bitsAt(start, plane)`, which gives 64 of a row.
    template <class Bits> void changeTile(Point place, const Region& area, const Bits& bitsAt) {
        const Point corner{place.x * shape_.side, place.y * shape_.side};
        const Region inside = area.intersected(squareAt(corner)).moved(Point{} - corner);
        TileSlot slot = map_.find(place);
        changed_.assign(shape_.words(), 0);
        if (slot != 0 && slot < room_) {
            device_.transfer(changed_.data(), wordsOf(slot), tileBytes());
        }
        TileZones live = 0;
        for (int plane = 0; plane < shape_.planes; ++plane) {
            for (Index y = 0; y < shape_.side; ++y) {
                for (Index word = 0; word < shape_.rowWords(); ++word) {
                    CellWord& bits = changed_[shape_.offsetOf(0, word, y, plane)];
                    const CellWord mask = y >= inside.top && y < inside.bottom
                                              ? columnMask(word, inside.left, inside.right)
                                              : 0;
                    bits =
                        mask != 0
                            ? blend(bits, bitsAt(corner + Point{word * kWordCells, y}, plane), mask)
                            : bits;
                    live |= bits != 0 ? shape_.zonesOf(bits, word, y) : 0;
                }
            }
        }
        if (slot != 0 || live != 0) {
            makeRoom(map_.slotCount() + 1);
            slot = map_.findOrAdd(place);
            device_.transfer(wordsOf(slot), changed_.data(), tileBytes());
            map_.noteEdit(slot, live);
            fetched_.clear();
        }
    }

    void writeCells(const Bitmap& cells) override {
        const Region area = cells.region().intersected(bounds());
        const Region places = placesOf(area);
        for (Index row = places.top; row < places.bottom; ++row) {
            for (Index column = places.left; column < places.right; ++column) {
                changeTile({column, row}, area, [source = cells.source()](Point start, int plane) {
                    return source.cellsFrom(start, plane);
                });
            }
        }
    }

    void fillCells(const Region& region, const Soup& soup) override {
        const Region area = region.intersected(bounds());
        if (soup.density <= 0) {
            for (const TileSlot slot : map_.liveWithin(placesOf(area))) {
                changeTile(map_.placeOf(slot), area, [](Point, int) { return CellWord{0}; });
            }
            return;
        }
        const double tiles = placesOf(area).size().area();
        device_.requireRoom("a soup of " + formatSize(area.size()) + " cells",
                            3 * tiles * static_cast<double>(tileBytes()));
        makeRoom(map_.slotCount() + static_cast<Index>(tiles));
        for (const Region& piece : piecesOf(area)) {
            writeCells(soupIn(piece, soup));
        }
    }

    void sampleOnGpu(const Viewport& viewport, Residence residence, Samples& samples) const {
        constexpr int kThreads = 256;
        std::vector<PlacedTile> tiles;
        for (const TileSlot slot : map_.liveWithin(placesOf(viewport.cells()))) {
            tiles.push_back({slot, cornerOf(slot)});
        }
        const Index tileBytes = std::ssize(std::as_bytes(std::span(tiles)));
        const Index countBytes = (shape_.planes > 1 ? 2 : 1) * viewport.sampleCount() *
                                 Index{sizeof(unsigned long long)};
        const DeviceModule& module =
            module_ ? *module_ : module_.emplace(builtInImage("cuda_atlas"));
        counts_.reserve(countBytes);
        shown_.reserve(static_cast<Index>(std::bit_ceil(static_cast<std::uint64_t>(tileBytes))));
        samples.viewport = viewport;
        samples.holdsStates = stateCount() > 2 && viewport.stride == 1;
        device_.sample(viewport.sampleCount(), residence, samples, [&](std::uint8_t* values) {
            const Stream stream;
            stream.clear(counts_.as<void>(), countBytes);
            if (!tiles.empty()) {
                stream.upload(tiles.data(), shown_, tileBytes);
                stream.launch(module.kernel("countTiles"), std::ssize(tiles), kThreads, shape_,
                              shown_.as<PlacedTile>(), wordsOf(0), viewport,
                              counts_.as<unsigned long long>());
            }
            if (countBytes > 0) {
                stream.launch(module.kernel("finishSamples"), viewport.size.height, kThreads,
                              counts_.as<unsigned long long>(), viewport, shape_.planes, values);
            }
        });
    }

    Index advanceSome(Index steps, const Interrupt& /*interrupt*/) override {
        const ScopedTimer timer(ownTimings().evolve);
        const Index depth = std::min(steps, kernel_->maxDepth());
        if (std::exchange(depth_, 0) != depth || reached_ != clock() || !execution().skip) {
            map_.forgetChanges();
        }
        const std::span<const TileBlock> blocks = map_.prepare();
        makeRoom(map_.slotCount());
        news_.resize(blocks.size());
        if (!blocks.empty()) {
            kernel_->step({blocks, pool(map_.present()), pool(1 - map_.present()), depth, clock(),
                           news_, [this](std::span<const TileNews> news) { map_.takeNews(news); }});
        }
        map_.finish(news_);
        fetched_.clear();
        // With every tile asleep, each pair of passes changes nothing.
        const Index made = depth + (blocks.empty() ? (steps - depth) / (2 * depth) * 2 * depth : 0);
        // Had the pass failed, the depth would have stayed at 0, and the next would start afresh.
        depth_ = depth;
        reached_ = clock() + made;
        const double area = squareAt({}).size().area();
        const double updates =
            area * static_cast<double>(map_.tileCount()) * static_cast<double>(made);
        addWork({updates, updates - area * static_cast<double>(std::ssize(blocks) * depth)});
        return made;
    }

    Device device_;
    std::unique_ptr<TileKernel> kernel_;
    TileShape shape_;
    TileMap map_;
    std::array<Memory, 2> pools_;
    /// How many slots each pool has.
    Index room_ = 0;
    /// The last pass's depth, and the clock after it.
    Index depth_ = 0;
    Index reached_ = 0;
    std::vector<TileNews> news_;
    std::vector<CellWord> changed_;
    // The rest serve only a GPU. `fetched_` is empty unless it is up to date.
    mutable std::vector<CellWord> fetched_;
    mutable std::optional<DeviceModule> module_;
    mutable DeviceBuffer shown_;
    mutable DeviceBuffer counts_;
};

} // namespace

std::unique_ptr<GridSimulation> makeTileSimulation(const Automaton& model,
                                                   const Execution& execution) {
    return std::make_unique<TileSimulation>(model, execution);
}

} // namespace tessera
