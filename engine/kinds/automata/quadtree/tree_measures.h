#pragma once

#include "device/viewport.h"
#include "kinds/automata/quadtree/quadtree.h"

namespace tessera {

// What can be learnt of a quadtree without expanding it. The cost follows its distinct nodes,
// unless a function says otherwise.

BigCount populationOf(const Quadtree& tree);
/// The smallest region that holds every live cell.
BigRegion liveBoundsOf(const Quadtree& tree);
State highestStateOf(const Quadtree& tree);
/// How many squares of this level, which must be no less than a leaf's, have a live cell.
double squaresInUse(const Quadtree& tree, int level);

/// The checksum that every algorithm gives. It visits each live word of cells.
std::uint64_t checksumOf(const Quadtree& tree);
/// A hash that is the same for equal patterns in trees of one format.
std::uint64_t digestOf(const Quadtree& tree);

/// Gives each sample's `sampleValue`, at a cost that follows the viewport. `grid` is where cells
/// may lie. From a stride of 32, a square smaller than a sample counts wholly for the one that
/// holds its middle. A lens that has a shift needs such a stride.
void sampleTree(const Quadtree& tree, const Viewport& viewport, const Lens& lens,
                const Region& grid, std::span<std::uint8_t> values);

} // namespace tessera
