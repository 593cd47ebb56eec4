#pragma once

#include "kinds/stencils/kernels/call.h"
#include "kinds/stencils/optimiser/bounds.h"

namespace tessera::stencil {

/// Finds which nodes follow from the parameters, the seed and a few small whole numbers.
class TableFinder {
public:
    explicit TableFinder(const Program& program)
        : graph_(program.graph), bounds_(program, program.stepRoots()) {}

    NodeBounds& bounds() { return bounds_; }
    /// Whether the host could work it out for every cell beforehand.
    bool isTabulable(NodeId id) { return dependenceOf(id).isTabulable; }
    const std::set<NodeId>& keysOf(NodeId id) { return dependenceOf(id).keys; }

private:
    struct Dependence {
        /// A node that is not tabulable has itself as its key if it is small, and otherwise none.
        std::set<NodeId> keys;
        bool isTabulable = false;
    };

    const Dependence& dependenceOf(NodeId id);
    Dependence ofOperation(const Node& node);

    const Graph& graph_;
    NodeBounds bounds_;
    std::unordered_map<NodeId, Dependence> known_;
};

/// Replaces, in the steps, what is uniform, and what is costly and has few values.
void makeTables(Program& program);

/// For the call's parameters and seed.
TableEntries tableEntriesFor(const Program& program, const Call& call);

} // namespace tessera::stencil
