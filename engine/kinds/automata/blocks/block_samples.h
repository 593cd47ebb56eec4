#pragma once

#include "distribute/teams/message.h"
#include "kinds/automata/cells/grid_simulation.h"

namespace tessera {

/// A block's part of a picture of the grid: the values of the samples that lie within it, and its
/// live cells in each that a cut runs through. The block is dead outside `own`.
Message sampleBlock(const GridSimulation& block, const Region& own, const Region& grid,
                    const Viewport& viewport);

/// Gives the values that one simulation of the whole grid would.
std::vector<std::uint8_t> joinSamples(std::span<Message> parts, const Region& grid,
                                      const Viewport& viewport, int planes);

} // namespace tessera
