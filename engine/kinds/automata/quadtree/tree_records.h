#pragma once

#include "kinds/automata/quadtree/quadtree.h"
#include "model/record.h"

namespace tessera {

// A quadtree as records of Nodes, which docs/snapshots.md lays out.

void saveTree(const Quadtree& tree, const RecordSink& sink);

/// Rebuilds a tree from the unpacked records of `saveTree`.
class TreeRestorer {
public:
    /// Returns the tree once its last record has come, and is then ready for another. Throws
    /// InputError if the record is damaged.
    std::unique_ptr<Quadtree> take(const Record& record);

private:
    std::unique_ptr<Quadtree> tree_;
    /// The level and number of each node so far.
    std::vector<std::pair<int, NodeId>> nodes_;
};

} // namespace tessera
