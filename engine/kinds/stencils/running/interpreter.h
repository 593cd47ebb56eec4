#pragma once

#include "kinds/stencils/compiler/program.h"
#include "kinds/stencils/kernels/tally.h"

namespace tessera::stencil {

/// Walks a program's graph for one cell at a time, with no compiler and no margins. The program
/// must not be optimised. Cells are counted with x fastest.
class Interpreter {
public:
    /// The call says where the cells lie on the whole grid, and which are its own. It must outlive
    /// this.
    Interpreter(const Program& program, const Call& call, std::vector<CellArray> sources)
        : program_(program), call_(call), sources_(std::move(sources)) {}

    /// Returns the least cause of any failure.
    unsigned runStage(const Stage& stage, const std::vector<CellArray>& targets, Index first,
                      Index end);
    Tally tally(const Reduction& reduction, Index first, Index end);

private:
    /// Calls `visit(isOwn)` with the values of the nodes in `values_`.
    template <class Visit>
    void forEachCell(const Shape& shape, std::span<const NodeId> roots, Index first, Index end,
                     const Visit& visit);
    Value neighbour(Index component, const Triple& offset) const;
    /// Its operands must be known.
    Value valueOf(const Node& node) const;
    Value sumOf(const Node& node);

    const Program& program_;
    const Call& call_;
    std::vector<CellArray> sources_;
    std::vector<Value> values_;
    /// The present cell, here and on the whole grid.
    Triple cell_{};
    Triple place_{};
};

} // namespace tessera::stencil
