#pragma once

#include "kinds/automata/hash/evolver.h"

namespace tessera {

/// A value for each node of a quadtree, which starts as `Value{}`. Only pages in use take memory.
template <class Value> class NodeNotes {
public:
    Value& at(int level, NodeId node) {
        if (level >= std::ssize(levels_) || node / kPageNodes >= levels_[level].size() ||
            !levels_[level][node / kPageNodes]) {
            addPage(level, node / kPageNodes);
        }
        return (*levels_[level][node / kPageNodes])[node % kPageNodes];
    }
    Index bytes() const { return bytes_; }

private:
    static constexpr std::size_t kPageNodes = 256;
    using Page = std::array<Value, kPageNodes>;

    [[gnu::noinline]] void addPage(int level, std::size_t page) {
        levels_.resize(std::max<std::size_t>(levels_.size(), level + 1));
        levels_[level].resize(std::max(levels_[level].size(), page + 1));
        levels_[level][page] = std::make_unique<Page>();
        bytes_ += sizeof(Page);
    }

    std::vector<std::vector<std::unique_ptr<Page>>> levels_;
    Index bytes_ = 0;
};

/// The cells of a square as two nodes, whose union they are. Ships that fly up, or straight to the
/// left, should be in `backward`, and all else in `forward`. Any other division is only slower.
struct Layers {
    NodeId forward = 0;
    NodeId backward = 0;

    bool operator==(const Layers&) const = default;
};

/// Finds the nodes whose cells merely stand or fly in formation, as gliders do at c/4 on a diagonal
/// and spaceships at c/2 on an axis. It needs leaves of 16x16 cells.
class Motions {
public:
    static constexpr int kLeafLevel = 4;
    /// Lanes have 64-bit numbers.
    static constexpr int kMostLevel = 60;

    /// Gives a node's whole result. It may throw, but must not renumber the nodes and return.
    using WholeResult = std::function<NodeId(int level, NodeId node)>;

    Motions(Quadtree& tree, WholeResult resultOf) : tree_(tree), resultOf_(std::move(resultOf)) {}

    /// The whole result of two layers that are sure not to touch, found by moving each. The
    /// level must be at least 8, so that ships move by whole leaves.
    std::optional<Layers> coast(int level, const Layers& layers);
    /// A node's whole result, divided by how its cells were moving at the end.
    Layers sortedResult(int level, NodeId node);
    Index bytes() const;

private:
    /// A bit for each velocity that fits a node's cells.
    using Headings = std::uint16_t;
    /// The lanes from `first` to `last`. A lane is a line of cells along a heading.
    struct Lanes {
        Index first;
        Index last;
    };
    /// Where in `lanes_` a node's ranges of lanes lie, in order.
    struct LaneList {
        std::uint32_t start = 0;
        std::uint16_t count = 0;
        std::uint16_t heading = 0;
    };

    Headings headingsOf(int level, NodeId node);
    Headings headingsOfLeaves(NodeId node);
    LaneList lanesOf(int level, NodeId node, int heading);
    Lanes lanesOfLeaf(NodeId leaf, int heading) const;
    bool keepApart(int level, const Layers& layers, int heading);
    NodeId moved(int level, NodeId node, int heading);
    NodeId squareAmong(int level, const Quad& around, Point eighths);

    Quadtree& tree_;
    WholeResult resultOf_;
    NodeNotes<Headings> headings_;
    NodeNotes<LaneList> laneLists_;
    std::vector<Lanes> lanes_;
    NodeNotes<Layers> sorted_;
};

} // namespace tessera
