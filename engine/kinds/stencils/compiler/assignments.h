#pragma once

#include "kinds/stencils/compiler/graph.h"
#include "kinds/stencils/compiler/syntax.h"

namespace tessera::stencil {

/// Follows one block's assignments, to find any whose value can never be the one that is stored.
class Assignments {
public:
    struct Discard {
        const Statement* lost;
        const Statement* by;
    };

    explicit Assignments(const Graph& graph) : graph_(graph) {}

    /// Runs `body` inside a branch of an `if`.
    void within(NodeId condition, bool holds, const std::function<void()>& body);
    void add(const Statement& statement, Index component);

    /// A statement that is discarded wherever it is carried out, or by its own next turn of a loop.
    std::optional<Discard> firstDiscard();

private:
    /// What is known of some conditions.
    using Guard = std::map<NodeId, bool>;

    struct Made {
        const Statement* statement;
        Guard guard;
    };

    /// One of the later assignments, if between them they cover every case in which `known` holds.
    const Statement* discarderOf(Guard known, std::span<const Made> later);

    const Graph& graph_;
    Guard guard_;
    /// By component, in order.
    std::map<Index, std::vector<Made>> made_;
    NodeId nextUnknown_ = ~NodeId{0};
    Index effort_ = 0;
};

} // namespace tessera::stencil
