#include "kinds/stencils/running/pipeline/underflow.h"

#include <bit>
#include <cmath>

namespace tessera::stencil {
namespace {

constexpr int kFractionBits = std::numeric_limits<double>::digits - 1;
constexpr int kLeastNormalExponent = std::numeric_limits<double>::min_exponent - 1;

/// The exponent of a constant's lowest bit.
int grainOf(double value) {
    if (value == 0 || !std::isfinite(value)) {
        return 0;
    }
    return std::ilogb(value) - kFractionBits +
           std::min(kFractionBits, std::countr_zero(std::bit_cast<std::uint64_t>(value)));
}

/// Every double is a multiple of two to the power of its grain.
void guard(const Graph& graph, const std::vector<NodeId>& nodes, UnderflowGuard& found) {
    constexpr int kGrainOfSingles = -149;
    std::map<NodeId, int> grains;
    for (const NodeId id : nodes) {
        const Node& node = graph[id];
        if (node.type != Type::F64) {
            continue;
        }
        const auto of = [&](int fromEnd) { return grains[node.operands.end()[fromEnd]]; };
        int grain = 2 * kLeastNormalExponent;
        switch (node.op) {
        case Op::Constant:
            grain = grainOf(node.constant().real);
            break;
        case Op::ToF64:
            grain = graph[node.operands[0]].type == Type::F32 ? kGrainOfSingles : 0;
            break;
        case Op::Floor:
            grain = 0;
            break;
        case Op::Negate:
        case Op::Abs:
            grain = of(-1);
            break;
        case Op::Add:
        case Op::Subtract:
        case Op::Select:
            grain = std::min(of(-1), of(-2));
            break;
        case Op::Multiply:
            grain = of(-1) + of(-2);
            break;
        default:
            break;
        }
        if (grain < kLeastNormalExponent && node.op != Op::Constant) {
            grain = found.leastExponent - kFractionBits;
            if (node.op != Op::Read) {
                found.watched.insert(id);
            }
        } else if (node.op >= Op::Add && node.op <= Op::Multiply) {
            found.safe.insert(id);
        }
        grains[id] = grain;
    }
}

} // namespace

UnderflowGuard::UnderflowGuard(const PassProgram& program) {
    std::vector<NodeId> roots;
    for (const PassProgram::Block& block : program.blocks) {
        std::ranges::copy(block.stage.roots(), std::back_inserter(roots));
    }
    const std::vector<NodeId> nodes = program.program.graph.neededBy(roots);
    // The lowest that serves as well as any, since fewer tiles then have to be made again.
    for (const int exponent : {-900, -440, -270, -190, -110}) {
        UnderflowGuard other = *this;
        other.leastExponent = exponent;
        other.safe = other.watched = {};
        guard(program.program.graph, nodes, other);
        if (other.safe.size() > safe.size()) {
            *this = other;
        }
    }
}

} // namespace tessera::stencil
