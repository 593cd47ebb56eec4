#include "kinds/stencils/compiler/program.h"

#include "kinds/stencils/kernels/call.h"

namespace tessera::stencil {

std::vector<NodeId> Stage::roots() const {
    std::vector<NodeId> ids;
    ids.reserve(writes.size());
    for (const auto& [component, id] : writes) {
        ids.push_back(id);
    }
    if (fault) {
        ids.push_back(*fault);
    }
    return ids;
}

std::vector<NodeId> Reduction::roots() const {
    return fault ? std::vector{term, *fault} : std::vector{term};
}

const Field& Program::fieldNamed(std::string_view name) const {
    return itemNamed("field", name, fields);
}

std::set<Index> Program::readBy(std::span<const NodeId> roots) const {
    std::set<Index> read;
    for (const NodeId id : graph.neededBy(roots)) {
        if (graph[id].op == Op::Read) {
            read.insert(graph[id].number);
        }
    }
    return read;
}

NodeId spacingOf(Program& program, Index axis) {
    return program.spacing.empty() ? program.graph.real(1) : program.spacing.at(axis);
}

double valueUnder(const FieldSettings& settings, const Graph& graph, NodeId root) {
    const DenormalsFlushed flushed;
    std::map<NodeId, Value> values;
    for (const NodeId id : graph.neededBy({&root, 1})) {
        const Node& node = graph[id];
        std::array<Value, 3> operands{};
        std::ranges::transform(node.operands, operands.begin(),
                               [&](NodeId each) { return values[each]; });
        if (node.op == Op::Parameter) {
            values[id] = {.real = settings.parameters.at(node.number)};
        } else {
            values[id] = node.op == Op::Constant ? node.constant() : graph.evaluate(node, operands);
        }
    }
    return values[root].real;
}

std::vector<NodeId> Program::stepRoots() const {
    std::vector<NodeId> all;
    for (const Stage& stage : stepStages()) {
        std::ranges::copy(stage.roots(), std::back_inserter(all));
    }
    return all;
}

std::set<Index> Program::writtenInSteps() const {
    std::set<Index> written;
    for (const Stage& stage : stepStages()) {
        for (const auto& [component, id] : stage.writes) {
            if (layers[component].isStored()) {
                written.insert(component);
            }
        }
    }
    return written;
}

} // namespace tessera::stencil
