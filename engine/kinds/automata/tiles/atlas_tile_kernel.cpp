#include "device/host/parallel_for.h"
#include "kinds/automata/tiles/tile_kernel.h"

#include <cmath>

namespace tessera {
namespace {

constexpr int kAtlasThreads = 256;

TileShape atlasShapeFor(const Rule& rule, Backend backend) {
    // Twice the halo is whole words. A pass of 32 generations repays the copying on a GPU.
    constexpr Index kHaloUnit = 32;
    const Index halo = ceilDiv(rule.radius(), kHaloUnit) * kHaloUnit;
    return {std::max<Index>(backend == Backend::Cuda ? 256 : 192, 4 * halo), halo,
            planesFor(rule.stateCount())};
}

class AtlasTileKernel final : public TileKernel {
public:
    AtlasTileKernel(const Automaton& model, Execution execution)
        : model_(model.on(model.grid())), execution_(std::move(execution)),
          atlas_{atlasShapeFor(*model.rule(), execution_.backend), 0, 0} {
        execution_.skip = false;
        if (execution_.backend == Backend::Cuda) {
            module_.emplace(builtInImage("cuda_atlas"));
        }
        fit(1);
    }

    TileShape shape() const override { return atlas_.shape; }
    Index maxDepth() const override { return atlas_.shape.halo / model_->radius(); }
    MemoryUse memory() const override {
        const auto bytes =
            static_cast<Index>(stateBytes(atlas_.region(), 1 << atlas_.shape.planes));
        return (dense_ ? dense_->memory() : MemoryUse{}) +
               (module_ ? MemoryUse{0, bytes} : MemoryUse{bytes, 0});
    }

    void step(const TilePass& pass) override {
        const Index mostCells = (Index{1} << (module_ ? 31 : 25)) / atlas_.shape.planes;
        const Index count = std::ssize(pass.blocks);
        const Index portion = ceilDiv(
            count,
            ceilDiv(count, std::max<Index>(1, mostCells / (atlas_.pitch() * atlas_.pitch()))));
        fit(portion);
        if (module_ && blocks_.size() < count * Index{sizeof(TileBlock)}) {
            blocks_.reserve(2 * count * Index{sizeof(TileBlock)});
            news_.reserve(2 * count * Index{sizeof(TileNews)});
        }
        for (Index first = 0; first < count; first += portion) {
            TilePass part = pass;
            part.blocks = pass.blocks.subspan(first, std::min(portion, count - first));
            part.news = pass.news.subspan(first, part.blocks.size());
            module_ ? gatherOnGpu(part, *module_) : gatherOnHost(part);
            dense_->unpack(cells_.source(atlas_.region()), {});
            dense_->focusOn(Region::at(
                {}, {atlas_.region().width(),
                     ceilDiv(std::ssize(part.blocks), atlas_.columns) * atlas_.pitch()}));
            dense_->setGeneration(pass.generation);
            dense_->advance(pass.depth);
            dense_->pack(cells_.target(atlas_.region()));
            module_ ? scatterOnGpu(part, *module_) : scatterOnHost(part);
        }
    }

private:
    /// The whole atlas is stepped, so it is kept not much larger than the tiles need.
    void fit(Index tiles) {
        // A GPU steps this many in the time of one.
        const Index least = module_ ? 64 : 1;
        const Index room = atlas_.columns * atlas_.rows;
        if (dense_ && tiles <= room && room <= std::max(least, tiles + tiles / 2 + 1)) {
            return;
        }
        const Index wanted = std::max(least, tiles + tiles / 8);
        dense_.reset();
        cells_ = {};
        atlas_.columns = static_cast<Index>(std::sqrt(static_cast<double>(wanted)));
        atlas_.rows = ceilDiv(wanted, atlas_.columns);
        std::unique_ptr<GridSimulation> dense =
            model_->instantiateFixed({atlas_.region(), Edges::Open}, execution_);
        cells_ = dense->makeBuffer(wordsIn(atlas_.region()),
                                   module_ ? Residence::Device : Residence::Host);
        dense_ = std::move(dense);
    }

    void gatherOnGpu(const TilePass& pass, const DeviceModule& module) const {
        const Stream stream;
        stream.copy(blocks_.as<void>(), pass.blocks.data(), std::ssize(std::as_bytes(pass.blocks)));
        stream.clear(news_.as<void>(), std::ssize(std::as_bytes(pass.news)));
        stream.launch(module.kernel("gatherTiles"), std::ssize(pass.blocks), kAtlasThreads, atlas_,
                      blocks_.as<const TileBlock>(), pass.source, cells_.memory.get());
    }

    void scatterOnGpu(const TilePass& pass, const DeviceModule& module) const {
        const Stream stream;
        stream.launch(module.kernel("scatterTiles"), std::ssize(pass.blocks), kAtlasThreads, atlas_,
                      blocks_.as<const TileBlock>(), cells_.memory.get(), pass.target,
                      news_.as<TileNews>());
        stream.download(news_, pass.news.data(), std::ssize(std::as_bytes(pass.news)));
    }

    void gatherOnHost(const TilePass& pass) const {
        parallelFor(execution_, std::ssize(pass.blocks), [&](Index tile, int) {
            for (int plane = 0; plane < atlas_.shape.planes; ++plane) {
                CellWord* own = cells_.memory.get() + atlas_.offsetOf(tile, plane);
                for (int y = 0; y < atlas_.pitch(); ++y) {
                    for (int word = 0; word < atlas_.pitch() / kWordCells; ++word) {
                        own[y * atlas_.rowWords() + word] =
                            atlas_.gathered(pass.source, pass.blocks[tile], word, y, plane);
                    }
                }
            }
        });
    }

    void scatterOnHost(const TilePass& pass) const {
        const TileShape& shape = atlas_.shape;
        parallelFor(execution_, std::ssize(pass.blocks), [&](Index tile, int) {
            const TileSlot slot = pass.blocks[tile].slots[TileBlock::kSelf];
            TileNews news{};
            for (int plane = 0; plane < shape.planes; ++plane) {
                const CellWord* own = cells_.memory.get() + atlas_.offsetOf(tile, plane);
                for (int y = 0; y < shape.side; ++y) {
                    for (int word = 0; word < shape.rowWords(); ++word) {
                        atlas_.scatter(own, word, y,
                                       pass.target[shape.offsetOf(slot, word, y, plane)], news);
                    }
                }
            }
            pass.news[tile] = news;
        });
    }

    std::shared_ptr<const Automaton> model_;
    Execution execution_;
    Atlas atlas_;
    std::unique_ptr<GridSimulation> dense_;
    /// The atlas on its way into and out of `dense_`.
    CellBuffer cells_;
    /// These three serve only a GPU.
    std::optional<DeviceModule> module_;
    DeviceBuffer blocks_;
    DeviceBuffer news_;
};

} // namespace

std::unique_ptr<TileKernel> makeAtlasTileKernel(const Automaton& model,
                                                const Execution& execution) {
    return std::make_unique<AtlasTileKernel>(model, execution);
}

} // namespace tessera
