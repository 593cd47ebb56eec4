#pragma once

#include "kinds/automata/cells/bitmap.h"
#include "kinds/automata/quadtree/quadtree.h"

namespace tessera {

// Reading and editing the cells of a quadtree. The cost follows the region or the content,
// whichever is less. Regions count from `origin`.

/// A node, and where its top-left corner lies.
struct PlacedNode {
    int level;
    NodeId node;
    Point corner;
};

/// The non-empty nodes that meet a region of the lens, at a level whose coordinates fit an Index.
std::vector<PlacedNode> nodesNear(const Quadtree& tree, const Region& region, const Lens& lens);

/// Adds a node's live cells to a bitmap that has the tree's planes, as far as they lie within it.
void drawNode(const Quadtree& tree, const PlacedNode& placed, Bitmap& cells);
Bitmap readCells(const Quadtree& tree, const Region& region, const BigPoint& origin = {});

/// Replaces the cells that the bitmap covers. Planes that the tree lacks are dropped.
void writeCells(Quadtree& tree, const Bitmap& cells, const BigPoint& origin = {});
void fillCells(Quadtree& tree, const Region& region, State state, const BigPoint& origin = {});
/// Removes every cell outside a region.
void cropCells(Quadtree& tree, const Region& region, const BigPoint& origin = {});

/// Calls `visit` with squares of a handy size that hold every live cell within a region.
void forEachSquare(const Quadtree& tree, const Region& region, const BigPoint& origin,
                   const std::function<void(const PlacedNode&, const Region&)>& visit);

/// Copies a pattern into a tree of any format, in place of what that held. `convert` may change
/// states, and must keep dead cells dead.
void copyTree(const Quadtree& from, Quadtree& to,
              const std::function<Bitmap(Bitmap)>& convert = {});

} // namespace tessera
