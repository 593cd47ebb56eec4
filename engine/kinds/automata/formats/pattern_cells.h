#pragma once

#include "base/big_count.h"
#include "kinds/automata/cells/clipping.h"

#include <functional>
#include <memory>

namespace tessera {

class Quadtree;

/// A pattern's cells: a bitmap or, where that would be wasteful, a quadtree.
struct PatternCells {
    /// Empty if there is a tree.
    Bitmap dense;
    std::shared_ptr<const Quadtree> tree;

    /// Expands a tree that is small.
    static PatternCells of(std::shared_ptr<const Quadtree> tree);

    /// The smallest region that holds every live cell.
    BigRegion reach() const;
    BigCount population() const;
    State highestState() const;
    Bitmap read(const Region& region) const;
    Clipping clipped(const Region& box) const;
    /// The live cells within a region, in a bitmap just large enough unless they stay a tree.
    PatternCells croppedTo(const Region& region) const;
    /// `convert` must keep dead cells dead, and give states below `states`.
    PatternCells converted(const std::function<Bitmap(Bitmap)>& convert, int states) &&;
};

} // namespace tessera
