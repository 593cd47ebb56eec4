#pragma once

#include "kinds/stencils/running/pass_plan.h"

namespace tessera::stencil {

/// An optimised program, as the passes of a GPU need it. None of this depends on the plan.
struct PassProgram {
    struct Block {
        Stage stage;
        /// Its read nodes, in order.
        std::vector<NodeId> reads;
        /// The nodes that are 0 on a red cell and 1 on a black one.
        std::set<NodeId> colours;
        /// Of a cell, where an operation on floats counts 1. Red and black blocks count half.
        double cost = 0;
    };

    explicit PassProgram(const Program& optimised);

    /// Whether a component is one that the pass has added, for what several slices share. It is
    /// never in memory.
    bool isTemporary(Index component) const { return component >= firstTemporary; }
    /// Of a component's cells in registers.
    Index wordsOf(Index component) const;
    /// Along each of the pass's axes, how far away a cell can affect another.
    Triple reachOf(Index steps) const;

    const Program& original;
    Program program;
    Index firstTemporary;
    std::vector<Block> blocks;
    /// The components whose NaN or infinity a step could make finite again.
    std::set<Index> mayHeal;
    /// These two are in the pass's axes.
    Triple size;
    std::array<Edge, kAxes> edges{};

private:
    mutable std::map<Index, Triple> reaches_;
};

} // namespace tessera::stencil
