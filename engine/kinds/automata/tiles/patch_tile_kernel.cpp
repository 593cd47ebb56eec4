#include "device/host/parallel_for.h"
#include "kinds/automata/cpu/small_patch_kernel.h"
#include "kinds/automata/kernel_choice.h"
#include "kinds/automata/tiles/tile_kernel.h"

#include <cstring>

namespace tessera {
namespace {

/// Moves cells two tiles and two rows at a time, which is one small transposition.
class PatchTileKernel final : public TileKernel {
public:
    PatchTileKernel(std::shared_ptr<const SmallPatchKernel> kernel, int planes, Execution execution)
        : kernel_(std::move(kernel)), shape_{kSide, kHalo, planes},
          execution_(std::move(execution)) {}

    TileShape shape() const override { return shape_; }
    Index maxDepth() const override { return kHalo; }

    void step(const TilePass& pass) override {
        const Index count = std::ssize(pass.blocks);
        threads_.resize(ceilDiv(count, kTilesPerTask));
        parallelFor(execution_, ceilDiv(count, kTilesPerTask), [&](Index task, int thread) {
            threads_[task] = thread;
            const Index end = std::min(count, (task + 1) * kTilesPerTask);
            for (Index first = task * kTilesPerTask; first < end; first += kLanes) {
                stepBatch(pass, first, std::min(kLanes, end - first));
            }
        });
    }

    int threadOf(Index block) const override { return threads_.at(block / kTilesPerTask); }

private:
    static constexpr Index kSide = cpu_pass::kPatchSide;
    static constexpr Index kHalo = cpu_pass::kPatchHalo;
    static constexpr Index kLanes = cpu_pass::kPatchLanes;
    static constexpr Index kTilesPerTask = 8 * kLanes;

    using Two = CellWord __attribute__((vector_size(16), may_alias));

    static const Two& twoAt(const CellWord* words) { return *reinterpret_cast<const Two*>(words); }
    static void storeTwo(CellWord* words, Two two) { std::memcpy(words, &two, sizeof two); }

    void stepBatch(const TilePass& pass, Index first, Index count) const {
        alignas(64) std::array<CellWord, cpu_pass::kPatchRows * kLanes * kPlaneLimit> rows;
        const Index pitch = shape_.planes * kLanes;
        // An odd tile out is its own partner.
        const auto pairAt = [&](Index lane) {
            return std::array{first + lane, first + std::min(lane + 1, count - 1)};
        };
        for (Index lane = 0; lane < count; lane += 2) {
            for (int plane = 0; plane < shape_.planes; ++plane) {
                CellWord* to = rows.data() + plane * kLanes + lane;
                gatherBand<0, kSide - kHalo, kHalo>(pass, pairAt(lane), plane, to);
                gatherBand<1, 0, kSide>(pass, pairAt(lane), plane, to + kHalo * pitch);
                gatherBand<2, 0, kHalo>(pass, pairAt(lane), plane, to + (kHalo + kSide) * pitch);
            }
        }
        kernel_->evolve({.cells = rows.data() + (kHalo - pass.depth) * pitch,
                         .inside = nullptr,
                         .patches = count,
                         .rows = kSide + 2 * pass.depth,
                         .depth = pass.depth,
                         .phase = pass.generation % 2});
        for (Index lane = 0; lane < count; lane += 2) {
            scatter(pass, pairAt(lane), rows.data() + kHalo * pitch + lane);
        }
    }

    /// Some rows from one row of each tile's block, with the halo on either side.
    template <int kBlockRow, Index kTop, Index kRows>
    void gatherBand(const TilePass& pass, std::array<Index, 2> tiles, int plane,
                    CellWord* to) const {
        std::array<std::array<const CellWord*, 3>, 2> from{};
        for (int tile = 0; tile < 2; ++tile) {
            for (int column = 0; column < 3; ++column) {
                from[tile][column] =
                    pass.source +
                    (pass.blocks[tiles[tile]].slots[3 * kBlockRow + column] * Index{shape_.planes} +
                     plane) *
                        kSide +
                    kTop;
            }
        }
        const Index pitch = shape_.planes * kLanes;
#pragma GCC unroll 4
        for (Index row = 0; row < kRows; row += 2) {
            const auto joined = [&](const std::array<const CellWord*, 3>& line) {
                return twoAt(line[0] + row) >> (kSide - kHalo) | twoAt(line[1] + row) << kHalo |
                       twoAt(line[2] + row) << (kSide + kHalo);
            };
            const Two one = joined(from[0]);
            const Two other = joined(from[1]);
            storeTwo(to + row * pitch, __builtin_shufflevector(one, other, 0, 2));
            storeTwo(to + (row + 1) * pitch, __builtin_shufflevector(one, other, 1, 3));
        }
    }

    void scatter(const TilePass& pass, std::array<Index, 2> tiles, const CellWord* lanes) const {
        constexpr std::array<Index, 4> kBandStarts{0, kHalo, kSide - kHalo, kSide};
        const Index pitch = shape_.planes * kLanes;
        const int count = tiles[0] == tiles[1] ? 1 : 2;
        for (int tile = 0; tile < count; ++tile) {
            TileNews news{};
            CellWord* own = pass.target + pass.blocks[tiles[tile]].slots[TileBlock::kSelf] *
                                              Index{shape_.planes} * kSide;
            for (int plane = 0; plane < shape_.planes; ++plane, own += kSide) {
                const CellWord* from = lanes + plane * kLanes + tile;
#pragma GCC unroll 3
                for (int band = 0; band < 3; ++band) {
                    Two live{};
                    Two changed{};
#pragma GCC unroll 4
                    for (Index row = kBandStarts[band]; row < kBandStarts[band + 1]; row += 2) {
                        const Two bits = Two{from[row * pitch], from[(row + 1) * pitch]} >> kHalo &
                                         lowBits(kSide);
                        live |= bits;
                        changed |= bits ^ twoAt(own + row);
                        storeTwo(own + row, bits);
                    }
                    constexpr TileShape kShape{kSide, kHalo, 1};
                    news.live |= kShape.zonesOf(live[0] | live[1], 0, kBandStarts[band]);
                    news.changed |= kShape.zonesOf(changed[0] | changed[1], 0, kBandStarts[band]);
                }
            }
            pass.news[tiles[tile]] = news;
        }
    }

    std::shared_ptr<const SmallPatchKernel> kernel_;
    TileShape shape_;
    Execution execution_;
    /// For each task of the last pass.
    std::vector<int> threads_;
};

} // namespace

std::unique_ptr<TileKernel> makePatchTileKernel(const Automaton& model,
                                                const Execution& execution) {
    auto kernel = model.kernels().host(execution.instructionSet.value_or(InstructionSet::Sse2));
    return std::make_unique<PatchTileKernel>(
        std::dynamic_pointer_cast<const SmallPatchKernel>(kernel),
        planesFor(model.rule()->stateCount()), execution);
}

} // namespace tessera
