#include "kinds/stencils/optimiser/demand.h"

#include "kinds/stencils/running/field_layout.h"

namespace tessera::stencil {
namespace {

double realOperationsIn(const Graph& graph, const Node& node) {
    if (node.type == Type::Integer) {
        return 0;
    }
    if (node.op == Op::Sum) {
        const LoopSum& sum = graph.sums[node.number];
        return static_cast<double>(sum.terms.size() * (sum.weights.size() + 1));
    }
    return node.op >= Op::Add && node.op <= Op::Divide ? 1 : 0;
}

/// A vector unit takes as long over a byte as over eight gates.
double gatesIn(const Node& node) {
    return node.op >= Op::Add ? (node.op == Op::Hash ? 64 : 8) : 0;
}

double storedBytesOf(const Program& program, const std::set<Index>& layers) {
    double bytes = 0;
    for (const Index layer : layers) {
        bytes += program.layers[layer].isStored()
                     ? shareOf(program.layers[layer].bytes(), program.grid.cells())
                     : 0;
    }
    return bytes;
}

} // namespace

Demanding::Demand demandOf(const Program& program) {
    using Unit = decltype(Demanding::Demand::arithmetic);
    Demanding::Demand demand{.arithmetic = Unit::Single};
    double gates = 0;
    std::set<Index> written;
    for (const Stage& stage : program.stepStages()) {
        for (const auto& [layer, id] : withoutCopies(program, stage).writes) {
            written.insert(layer);
        }
        const double share = shareOf(stage.shape.cells(), program.grid.cells());
        for (const NodeId id : program.graph.neededBy(stage.roots())) {
            const Node& node = program.graph[id];
            const double operations = realOperationsIn(program.graph, node);
            demand.operations += share * operations;
            gates += share * gatesIn(node);
            if (operations > 0 && node.type == Type::F64) {
                demand.arithmetic = Unit::Double;
            }
        }
    }
    if (demand.operations == 0) {
        demand = {gates, Unit::Logic};
    }
    demand.bytes = storedBytesOf(program, program.readBy(program.stepRoots())) +
                   storedBytesOf(program, written);
    return demand;
}

} // namespace tessera::stencil
