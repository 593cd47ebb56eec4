#include "device/gpu.h"
#include "kinds/automata/kernel_choice.h"
#include "kinds/automata/kernels/cuda_sparse.h"
#include "kinds/automata/tiles/tile_kernel.h"

namespace tessera {
namespace {

class WarpTileKernel final : public TileKernel {
public:
    explicit WarpTileKernel(std::shared_ptr<const DeviceModule> module)
        : module_(std::move(module)), kernel_(module_->kernel("stepTiles")),
          resident_(residentBlocks(kernel_, kThreads) * cuda_sparse::kBlockWarps) {}

    TileShape shape() const override { return {cuda_sparse::kSide, cuda_sparse::kHalo, 1}; }
    Index maxDepth() const override { return cuda_sparse::kHalo; }
    MemoryUse memory() const override { return {.host = room_ * kBytesPerTile}; }

    /// The GPU steps one portion while the host takes the news of the last.
    void step(const TilePass& pass) override {
        const Index count = std::ssize(pass.blocks);
        if (count > room_) {
            shared_ = std::make_unique<PinnedBuffer>(2 * count * kBytesPerTile);
            room_ = 2 * count;
        }
        auto* news = shared_->as<TileNews>();
        auto* blocks = reinterpret_cast<TileBlock*>(news + room_);
        const Index portion =
            std::max<Index>(1, ceilDiv(count, kMostPortions * resident_) * resident_);
        const auto sizeAt = [&](Index first) { return std::min(portion, count - first); };
        const auto send = [&](Index first) {
            std::copy_n(pass.blocks.data() + first, sizeAt(first), blocks + first);
        };
        const auto receive = [&](Index first, Index end) {
            std::copy(news + first, news + end, pass.news.data() + first);
            pass.takeNews(pass.news.first(end));
        };
        const Stream stream;
        send(0);
        for (Index first = 0; first < count; first += portion) {
            stream.launch(
                kernel_, ceilDiv(sizeAt(first), cuda_sparse::kBlockWarps), kThreads,
                cuda_sparse::Pass{.blocks = reinterpret_cast<const unsigned*>(blocks + first),
                                  .source = reinterpret_cast<const unsigned*>(pass.source),
                                  .target = reinterpret_cast<unsigned*>(pass.target),
                                  .news = reinterpret_cast<unsigned*>(news + first),
                                  .tiles = static_cast<unsigned>(sizeAt(first)),
                                  .depth = static_cast<int>(pass.depth),
                                  .phase = static_cast<int>(pass.generation % 2)});
            send(first + sizeAt(first));
            receive(std::max<Index>(0, first - portion), first);
            stream.wait();
        }
        receive((count - 1) / portion * portion, count);
    }

private:
    static constexpr int kThreads = 32 * cuda_sparse::kBlockWarps;
    static constexpr Index kMostPortions = 12;
    static constexpr Index kBytesPerTile = sizeof(TileNews) + sizeof(TileBlock);

    std::shared_ptr<const DeviceModule> module_;
    GpuKernel kernel_;
    /// The warps that the GPU holds at once.
    Index resident_;
    /// The news and then the blocks of so many tiles. The GPU uses them where they are.
    std::unique_ptr<PinnedBuffer> shared_;
    Index room_ = 0;
};

} // namespace

std::unique_ptr<TileKernel> makeWarpTileKernel(const Automaton& model) {
    return std::make_unique<WarpTileKernel>(model.kernels().deviceTiles());
}

} // namespace tessera
