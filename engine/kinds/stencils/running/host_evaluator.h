#pragma once

#include "kinds/stencils/compiler/large_numbers.h"
#include "kinds/stencils/stencil_simulation.h"

namespace tessera::stencil {

/// The numbers of the program's `hostValues` that these nodes read.
std::vector<Index> hostValuesIn(const Program& program, std::span<const NodeId> roots);

/// Computes what is the same for every cell: reductions and reports. Whole numbers have any size,
/// and do not wrap round.
class HostEvaluator {
public:
    HostEvaluator(const StencilSimulation& simulation, const Call& call)
        : simulation_(simulation), call_(call) {}

    /// Throws BlowUpError if it meets a fault.
    tessera::Value valueOf(const Report& report);
    /// With the host values that these nodes read.
    Call callServing(std::span<const NodeId> roots);

private:
    /// A node's type says which part counts.
    struct Number {
        Large whole;
        double real = 0;
    };

    /// What a reduction came to. A whole product has both parts.
    struct Outcome {
        Number number;
        unsigned cause = kNoCause;
    };

    const Number& numberOf(NodeId root);
    Number leafOf(const Node& node);
    Number resultOf(const Node& node) const;
    Outcome reduce(Index reduction);
    Number probed(const Node& probe) const;
    Outcome realSum(Index reduction, Call call) const;

    const StencilSimulation& simulation_;
    Call call_;

    std::map<NodeId, Number> known_;
    std::map<Index, Outcome> reduced_;
};

} // namespace tessera::stencil
