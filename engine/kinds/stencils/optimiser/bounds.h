#pragma once

#include "kinds/stencils/compiler/program.h"

#include <unordered_map>

namespace tessera::stencil {

Bounds boundsOf(Storage storage);

/// For each component, bounds that hold its start, zero and its paint, and that no step leaves.
std::vector<Bounds> settledBounds(const Program& program);

/// The dividend and the divisor, if a node is a whole `mod`.
std::optional<std::pair<NodeId, NodeId>> asRemainder(const Graph& graph, NodeId id);

/// What the whole nodes and the truths of a program can be, given the bounds of its components.
class NodeBounds {
public:
    /// With no `components`, they are the program's, or else their types'.
    NodeBounds(const Program& program, std::span<const NodeId> roots,
               std::vector<Bounds> components = {});

    /// Of any node, also one that was made later.
    Bounds of(NodeId id);

private:
    /// That a node lies within some bounds, in one branch of a choice.
    using Assumption = std::pair<NodeId, Bounds>;

    Bounds ofLeaf(const Node& node);
    Bounds ofOperation(const Node& node, const std::function<Bounds(NodeId)>& operand);
    /// Of a real that is a few operations away from whole numbers, as in `int(3 * random())`.
    std::optional<ValueRange> ofReal(NodeId id, int depth);
    Bounds ofBranch(const Node& choice, bool holds);
    Bounds assuming(NodeId id, std::span<const Assumption> assumptions, int depth);

    const Program& program_;
    std::vector<Bounds> components_;
    std::unordered_map<NodeId, Bounds> known_;
};

} // namespace tessera::stencil
