#pragma once

#include "device/device.h"
#include "kinds/automata/automaton.h"
#include "kinds/automata/tiles/tile_words.h"

namespace tessera {

/// Some generations of some tiles, from one pool into the other. The pools are the device's.
struct TilePass {
    std::span<const TileBlock> blocks;
    const CellWord* source;
    CellWord* target;
    Index depth;
    Index generation;
    /// One for each block.
    std::span<TileNews> news;
    /// A GPU's kernel may hand this the news so far, for the host to use while it would wait.
    std::function<void(std::span<const TileNews>)> takeNews;
};

/// Steps the tiles of one rule on one device.
class TileKernel : public Interface {
public:
    virtual TileShape shape() const = 0;
    virtual Index maxDepth() const = 0;
    virtual MemoryUse memory() const { return {}; }
    /// Throws MemoryError only before it has written anything.
    virtual void step(const TilePass& pass) = 0;
    /// The thread that stepped one of the last pass's blocks.
    virtual int threadOf(Index /*block*/) const { return 0; }
};

/// For a rule on the 3x3 neighbourhood, on the CPU: a tile is one of the kernel's patches.
std::unique_ptr<TileKernel> makePatchTileKernel(const Automaton& model, const Execution& execution);
/// For such a rule with two states, on a GPU: a tile stays in one warp's registers.
std::unique_ptr<TileKernel> makeWarpTileKernel(const Automaton& model);
/// For any rule and device: the tiles are laid out as a dense grid, which its usual kernels step.
std::unique_ptr<TileKernel> makeAtlasTileKernel(const Automaton& model, const Execution& execution);

/// The `tiles` algorithm, for an open grid.
std::unique_ptr<GridSimulation> makeTileSimulation(const Automaton& model,
                                                   const Execution& execution);

} // namespace tessera
