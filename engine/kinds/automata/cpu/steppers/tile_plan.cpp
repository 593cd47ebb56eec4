#include "kinds/automata/cpu/steppers/tile_plan.h"

#include "kinds/automata/kernels/cpu_pass.h"

#include <limits>

namespace tessera {
namespace {

constexpr Index kTileCells = 8 * cpu_pass::kTileBytes;
/// What a batch costs beyond its own rows, in rows: its halo and its set-up.
constexpr Index kOverheadRows = 2 * cpu_pass::kMaxDepth;

} // namespace

TilePlan::TilePlan(const Region& extent, int threads)
    : area_{floorDiv(extent.left, 8) * 8, extent.top, ceilDiv(extent.right, 8) * 8, extent.bottom},
      columns_(ceilDiv(area_.width(), kTileCells)) {
    Index bestRows = 1;
    Index bestCost = std::numeric_limits<Index>::max();
    for (; tileRows_ <= std::min(cpu_pass::kMaxTileRows, area_.height()); ++tileRows_) {
        const Index cost = ceilDiv(batchCount(), threads) * (tileRows_ + kOverheadRows);
        if (cost < bestCost) {
            bestCost = cost;
            bestRows = tileRows_;
        }
    }
    tileRows_ = bestRows;
}

Index TilePlan::batchCount() const {
    return ceilDiv(tileCount(), cpu_pass::kBatchTiles);
}

Region TilePlan::tile(Index index) const {
    const Point offset{index % columns_ * kTileCells, index / columns_ * tileRows_};
    return Region::at(area_.origin() + offset, {kTileCells, tileRows_}).intersected(area_);
}

} // namespace tessera
