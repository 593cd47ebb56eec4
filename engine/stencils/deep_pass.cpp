#include "stencils/deep_pass.h"

#include "stencils/kernels/call.h"

#include <set>

namespace tessera::stencil {
namespace {

/// A step keeps about ten cells in each lane's registers.
constexpr Index kMostKeptWords = 12;
/// Past this, arithmetic takes longer than memory anyway.
constexpr Index kMostPassOperations = 400;

bool suitsStrips(const Program& program) {
    const auto [width, height, depth] = program.grid.size;
    return program.dimensions == 2 && width % kLaneCells == 0 &&
           std::min(width, height) >= kStripColumns && std::max(width, height) < Index{1} << 30 &&
           program.edges[0] != Edge::NoFlux && program.edges[1] != Edge::NoFlux &&
           std::ssize(program.stages) == program.startStages + 1;
}

} // namespace

std::optional<DeepPass> deepPassOf(const Program& program) {
    if (!suitsStrips(program)) {
        return std::nullopt;
    }
    const Stage& stage = program.stages.back();
    std::set<Index> components;
    for (const auto& [component, id] : stage.writes) {
        components.insert(component);
    }
    Index operations = 0;
    for (const NodeId id : program.graph.neededBy(stage.roots())) {
        const Node& node = program.graph[id];
        operations += node.operands.empty() ? 0 : 1;
        if (node.op == Op::Read) {
            components.insert(node.number);
        }
        if (std::max(std::abs(node.offset[0]), std::abs(node.offset[1])) > 1) {
            return std::nullopt;
        }
    }
    Index words = 0;
    for (const Index component : components) {
        const Field& field = program.fieldOf(component);
        if (field.shape != program.grid || typeOf(field.storage) == Type::Whole) {
            return std::nullopt;
        }
        words += bytesOf(field.storage) / 4;
    }
    for (const int steps : {3 * kLaneCells, 2 * kLaneCells, kLaneCells}) {
        if (steps * words <= kMostKeptWords && steps * operations <= kMostPassOperations) {
            return DeepPass{steps, {components.begin(), components.end()}};
        }
    }
    return std::nullopt;
}

} // namespace tessera::stencil
