#include "kinds/automata/cpu/small_patch_kernel.h"

#include <bit>

namespace tessera {
namespace {

using cpu_pass::kPatchHalo;
using cpu_pass::kPatchLanes;
using cpu_pass::kPatchRows;
using cpu_pass::kPatchSide;

constexpr Index kMaskLanes = kPatchRows * kPatchLanes;

/// The six bytes of a patch's row. Those beside them may be another thread's.
struct __attribute__((packed, may_alias)) PatchRow {
    std::uint32_t low;
    std::uint16_t high;

    CellWord bits() const { return low | CellWord{high} << 32U; }
    static PatchRow of(CellWord bits) {
        return {static_cast<std::uint32_t>(bits), static_cast<std::uint16_t>(bits >> 32U)};
    }
};
static_assert(8 * sizeof(PatchRow) == kPatchSide);

/// The bits, counted from column `first`, that lie in the grid's columns.
CellWord columnsOnGrid(const Region& grid, Index first) {
    return columnMask(0, grid.left - first, grid.right - first);
}

void copyIn(const HostPass& pass, const Region& patch, CellWord* lane) {
    const GridLayout& layout = pass.source.layout;
    const Index rowLanes = layout.planes * kPatchLanes;
    const Index pitch = layout.pitch * Index{sizeof(CellWord)};
    const Index rows = patch.height() + 2 * pass.depth;
    for (int plane = 0; plane < layout.planes; ++plane) {
        const unsigned char* from =
            pass.source.byteAt(patch.origin() - Point{kPatchHalo, pass.depth}, plane);
        CellWord* to = lane + plane * kPatchLanes;
#pragma GCC unroll 4
        for (Index row = 0; row < rows; ++row) {
            std::memcpy(to + row * rowLanes, from + row * pitch, sizeof(CellWord));
        }
    }
}

/// Returns the bounds of what changed.
Region copyOut(const HostPass& pass, const Region& patch, const CellWord* lane) {
    const GridLayout& layout = pass.target.layout;
    const Index rowLanes = layout.planes * kPatchLanes;
    const Index pitch = layout.pitch * Index{sizeof(CellWord)};
    const Index rows = patch.height();
    const CellWord own = columnsOnGrid(layout.extent, patch.left) & lowBits(kPatchSide);
    CellWord changedColumns = 0;
    // The last row is bit 0.
    CellWord changedRows = 0;
    for (int plane = 0; plane < layout.planes; ++plane) {
        const CellWord* from = lane + pass.depth * rowLanes + plane * kPatchLanes;
        unsigned char* to = pass.target.byteAt(patch.origin(), plane);
        CellWord inPlane = 0;
#pragma GCC unroll 4
        for (Index row = 0; row < rows; ++row) {
            auto& stored = *reinterpret_cast<PatchRow*>(to + row * pitch);
            const CellWord bits = (from[row * rowLanes] >> kPatchHalo) & own;
            const CellWord changed = (stored.bits() & own) ^ bits;
            stored = PatchRow::of(bits);
            changedColumns |= changed;
            inPlane = 2 * inPlane + (changed != 0 ? 1 : 0);
        }
        changedRows |= inPlane;
    }
    if (changedColumns == 0) {
        return {};
    }
    return {patch.left + std::countr_zero(changedColumns),
            patch.bottom - kWordCells + std::countl_zero(changedRows),
            patch.left + kWordCells - std::countl_zero(changedColumns),
            patch.bottom - std::countr_zero(changedRows)};
}

void markInside(const HostPass& pass, const Region& patch, CellWord* lane) {
    const Region& grid = pass.source.layout.extent;
    const CellWord columns = columnsOnGrid(grid, patch.left - kPatchHalo);
    for (Index row = 0; row < kPatchRows; ++row) {
        const Index y = patch.top - pass.depth + row;
        lane[row * kPatchLanes] = y >= grid.top && y < grid.bottom ? columns : 0;
    }
}

} // namespace

HostKernel::Shape SmallPatchKernel::shape() const {
    return {.patch = {kPatchSide, kPatchSide},
            .maxDepth = kPatchHalo,
            .batch = kPatchLanes,
            .scratchBytes = (1 + kPlaneLimit) * kMaskLanes * Index{sizeof(CellWord)}};
}

void SmallPatchKernel::stepPatches(const HostPass& pass, std::span<const Region> patches,
                                   std::span<Region> changes, std::byte* scratch) const {
    auto* inside = reinterpret_cast<CellWord*>(scratch);
    cpu_pass::PatchBatch batch{.cells = inside + kMaskLanes,
                               .inside = nullptr,
                               .patches = std::ssize(patches),
                               .rows = 0,
                               .depth = pass.depth,
                               .phase = pass.generation % 2};
    for (std::size_t lane = 0; lane < patches.size(); ++lane) {
        copyIn(pass, patches[lane], batch.cells + lane);
        batch.rows = std::max(batch.rows, patches[lane].height() + 2 * pass.depth);
        if (pass.clip && !pass.source.layout.extent.contains(patches[lane].grown(pass.depth))) {
            batch.inside = inside;
        }
    }
    for (std::size_t lane = 0; lane < patches.size() && batch.inside != nullptr; ++lane) {
        markInside(pass, patches[lane], inside + lane);
    }
    evolve(batch);
    for (std::size_t lane = 0; lane < patches.size(); ++lane) {
        changes[lane] = copyOut(pass, patches[lane], batch.cells + lane);
    }
}

} // namespace tessera
