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

std::vector<NodeId> Program::kernelNodes(std::span<const NodeId> roots) const {
    return graph.neededBy(roots, uniforms);
}

void Program::findUniforms() {
    std::set<NodeId> found;
    for (const Stage& stage : stepStages()) {
        std::set<NodeId> varying;
        for (const NodeId id : graph.neededBy(stage.roots())) {
            const Node& node = graph[id];
            const auto varies = [&](NodeId operand) { return varying.contains(operand); };
            if (node.operands.empty() ? node.op == Op::Constant || node.op == Op::Parameter
                                      : std::ranges::none_of(node.operands, varies)) {
                continue;
            }
            varying.insert(id);
            std::ranges::copy_if(node.operands, std::inserter(found, found.end()),
                                 [&](NodeId operand) {
                                     return !varies(operand) && graph[operand].type >= Type::F32 &&
                                            !graph[operand].operands.empty();
                                 });
        }
    }
    uniforms.assign(found.begin(), found.end());
    uniforms.resize(std::min<std::size_t>(uniforms.size(), kUniformLimit));
}

std::set<Index> Program::writtenInSteps() const {
    std::set<Index> written;
    for (const Stage& stage : stepStages()) {
        for (const auto& [component, id] : stage.writes) {
            written.insert(component);
        }
    }
    return written;
}

} // namespace tessera::stencil
