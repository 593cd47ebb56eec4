#pragma once

#include "kinds/automata/hash/motions.h"

namespace tessera {

/// Advances a pattern whose streams of gliders pass each other, after Adam P. Goucher's StreamLife.
///
/// Such streams never make the same node twice, so HashLife's work grows with the square of their
/// length. Here each large square is two layers, and where those cannot touch, each is just moved.
/// Elsewhere the recursion goes down to small squares, whose layers are merged for the Evolver.
///
/// What it remembers is void once the tree has been collected, so it must then be replaced.
class StreamEvolver {
public:
    /// The levels at which layers may be merged. The fewest steps are a whole result of that level.
    static constexpr int kLowestMerge = 10;
    static constexpr int kHighestMerge = 12;

    enum class Outcome { Done, Interrupted, OutOfRoom };

    /// The level at which to merge, given the nodes that the Evolver alone has made.
    static int mergedLevelFor(const Quadtree& tree);

    StreamEvolver(Quadtree& tree, Evolver& evolver, int mergedLevel, Index memory);

    /// Moves the root on by 2^exponent generations, or leaves it as it is.
    Outcome jump(int exponent, const Interrupt& interrupt);
    /// Whether many of the nodes that the Evolver made lately are streams that pass each other.
    bool seesPassingStreams();
    /// Whether passing streams were a fair part of the last jump.
    bool hasPaid() const { return passings_ * 50 > squares_; }
    bool isVoid() const { return tree_.collections() != collections_; }
    Index bytes() const;

private:
    std::vector<NodeId> coastWherePossible(int level, std::span<const NodeId> entries);
    void stopIfDue() const;
    void solve(int level, std::span<Layers> squares);
    void solveMerged(std::span<Layers> squares);
    void solveInParts(int level, std::span<Layers> squares);
    void solvePlain(int level, std::span<NodeId> nodes);
    Layers join(int level, const std::array<Layers, 4>& children);
    NodeId merged(int level, const Layers& layers);
    NodeTable& memoryAt(int level);

    Quadtree& tree_;
    Evolver& evolver_;
    int mergedLevel_;
    Index memory_;
    Index collections_;
    Motions motions_;
    /// By level. The key is two layers and what is asked of them, and the answer is remembered.
    std::deque<NodeTable> memories_;

    /// The last jump's result, and the root that was made from it.
    Layers layers_;
    int layersLevel_ = 0;
    std::pair<int, NodeId> root_;

    int exponent_ = 0;
    const Interrupt* interrupt_ = nullptr;
    /// The squares that the last jump solved, and how many of them were passing streams.
    Index squares_ = 0;
    Index passings_ = 0;
};

} // namespace tessera
