#include "kinds/stencils/running/gpu_pass.h"

#include "kinds/stencils/blocks/program_part.h"

#include <cmath>

namespace tessera::stencil {
namespace {

/// Whether the root is not finite whenever the component's own cell is not.
bool keepsFailure(const Graph& graph, NodeId root, Index component) {
    std::set<NodeId> failed;
    for (const NodeId id : graph.neededBy({&root, 1})) {
        const Node& node = graph[id];
        const auto has = [&](std::size_t operand) {
            return failed.contains(node.operands[operand]);
        };
        const bool binary =
            node.op == Op::Add || node.op == Op::Subtract || node.op == Op::Multiply;
        const bool unary = node.op == Op::Divide || node.op == Op::Negate || node.op == Op::Abs ||
                           node.op == Op::ToF32 || node.op == Op::ToF64;
        if ((node.op == Op::Read && node.number == component && node.offset == Triple{}) ||
            (binary && (has(0) || has(1))) || (unary && has(0)) ||
            (node.op == Op::Select && has(1) && has(2))) {
            failed.insert(id);
        }
    }
    return failed.contains(root);
}

/// The nearest neighbours only, and in 3-D only those along an axis.
bool suitsPipeline(const Program& program) {
    if (program.dimensions < 2 || std::ranges::max(program.grid.size) >= Index{1} << 30) {
        return false;
    }
    for (const Stage& stage : program.stepStages()) {
        for (const NodeId id : program.graph.neededBy(stage.roots())) {
            const auto [x, y, z] = program.graph[id].offset;
            if (program.dimensions == 2 ? std::max(x * x, y * y) > 1 : x * x + y * y + z * z > 1) {
                return false;
            }
        }
    }
    return std::ranges::all_of(componentsOfSteps(program), [&](Index component) {
        return program.layers[component].shape == program.grid;
    });
}

/// Guesses how a plan would do. Only the order of the guesses matters.
class PlanJudge {
public:
    explicit PlanJudge(const Program& program) : program_(program) {
        const std::set<Index> written = program.writtenInSteps();
        for (const Index component : componentsOfSteps(program)) {
            const Index bytes = bytesOf(program.layers[component].storage);
            words_ += ceilDiv(bytes, 4);
            bytes_ += bytes * (written.contains(component) ? 2 : 1);
        }
        for (const Stage& stage : program.stepStages()) {
            for (const NodeId id : program.kernelNodes(stage.roots())) {
                const Node& node = program.graph[id];
                operations_ +=
                    node.operands.empty() || std::ranges::binary_search(program.uniforms, id)
                        ? 0
                        : program.graph.costOf({&id, 1});
                wordsBehind_ += inPassAxes(program, node.offset) == Triple{0, 0, -1}
                                    ? ceilDiv(bytesOf(program.layers[node.number].storage), 4)
                                    : 0;
            }
        }
    }

    /// Three slices fit the unrolled loop, and so cost no moves. Two leave registers for edges.
    std::vector<int> lookaheads() const {
        if (program_.dimensions != 2 || words_ != 1) {
            return {1};
        }
        return program_.edges[0] == Edge::Torus ? std::vector{3, 2} : std::vector{2, 3};
    }

    bool allows(const PassPlan& plan) const {
        constexpr Index kRegistersInBlock = 65536;
        constexpr Index kMostRegisters = 250;
        constexpr int kMostSharedBytes = 96 << 10;
        // More would be slow to compile, and limited by arithmetic anyway.
        constexpr Index kMostOperations = 1200;

        const Triple size = inPassAxes(program_, program_.grid.size);
        const Index levels = plan.steps * std::ssize(program_.stepStages());
        const Index cells = Index{plan.patchColumns} * plan.patchRows;
        const Index kept =
            cells * (words_ * (levels + 1 + plan.lookahead) + wordsBehind_ * plan.steps);
        // As the compiler has been seen to allot them.
        const Index registers = 24 + kept * 13 / 10;
        if (levels < 2 || size[0] % plan.patchColumns != 0 || size[1] % plan.patchRows != 0 ||
            size[2] < 2 * levels + plan.lookahead ||
            cells * plan.steps * operations_ > kMostOperations ||
            registers > std::min(kMostRegisters, kRegistersInBlock / plan.threads())) {
            return false;
        }
        const PassGeometry geometry = geometryOf(program_, plan);
        return geometry.tiles > 0 && geometry.tiles < Index{1} << 24 &&
               geometry.sharedBytes <= kMostSharedBytes;
    }

    /// For each update, in units of one operation.
    double costOf(const PassPlan& plan) const {
        constexpr double kOperationsInByte = 10;
        // With so many registers, few warps are left to hide latency.
        constexpr double kPipelineSlowness = 1.6;
        if (plan.steps == 0) {
            return std::hypot(static_cast<double>(operations_),
                              kOperationsInByte * static_cast<double>(bytes_));
        }
        const Triple size = inPassAxes(program_, program_.grid.size);
        const double waste = shareOf(geometryOf(program_, plan).tiles * plan.tile[0] * plan.tile[1],
                                     size[0] * size[1]);
        const double shuffles = shareOf(8 * words_, plan.patchColumns);
        return std::hypot(kPipelineSlowness * waste * (static_cast<double>(operations_) + shuffles),
                          std::sqrt(waste) * kOperationsInByte * shareOf(bytes_, plan.steps));
    }

private:
    const Program& program_;
    /// Of a cell.
    Index words_ = 0;
    /// Of a step.
    Index wordsBehind_ = 0;
    Index bytes_ = 0;
    Index operations_ = 0;
};

/// With no number of steps yet.
std::vector<PassPlan> tileShapes(int dimensions) {
    if (dimensions == 2) {
        return {{0, {128, 1}, 4}, {0, {64, 1}, 2}, {0, {32, 1}, 1}};
    }
    return {{0, {128, 32}, 4, 2}, {0, {64, 32}, 4, 2}, {0, {64, 32}, 2, 2},
            {0, {128, 8}, 4, 1},  {0, {32, 16}, 2, 1}, {0, {32, 16}, 1, 1}};
}

} // namespace

namespace {

/// As bits: the components that a step could make finite again.
std::uint64_t componentsThatMayHeal(const Program& program) {
    std::uint64_t mayHeal = 0;
    for (const Stage& stage : program.stepStages()) {
        for (const auto& [component, id] : stage.writes) {
            mayHeal |=
                keepsFailure(program.graph, id, component) ? 0 : std::uint64_t{1} << component;
        }
    }
    return mayHeal;
}

} // namespace

std::vector<PassStage> passStagesOf(const Program& program) {
    const std::uint64_t mayHeal = componentsThatMayHeal(program);
    std::vector<PassStage> stages;
    for (const Stage& stage : program.stepStages()) {
        PassStage& facts = stages.emplace_back();
        for (const auto& [component, id] : stage.writes) {
            facts.mayHeal |= mayHeal & (std::uint64_t{1} << component);
        }
        for (const NodeId id : program.graph.neededBy(stage.roots())) {
            const Node& node = program.graph[id];
            const auto [x, y, z] = inPassAxes(program, node.offset);
            const std::uint64_t bit = node.op == Op::Read ? std::uint64_t{1} << node.number : 0;
            (x < 0 ? facts.west : facts.east) |= x != 0 ? bit : 0;
            (y < 0 ? facts.north : facts.south) |= y != 0 ? bit : 0;
            facts.readsCorners |= x != 0 && z != 0;
        }
    }
    return stages;
}

PassGeometry geometryOf(const Program& program, const PassPlan& plan) {
    const Triple size = inPassAxes(program, program.grid.size);
    const Triple reach = inPassAxes(program, reachOf(program, program.stepStages(), plan.steps));
    const Size halo{ceilDiv(reach[0], plan.patchColumns) * plan.patchColumns,
                    ceilDiv(reach[1], plan.patchRows) * plan.patchRows};
    const Size own{plan.tile[0] - 2 * halo.width, plan.tile[1] - 2 * halo.height};

    Index tradedBytes = 0;
    for (const PassStage& stage : passStagesOf(program)) {
        for (std::size_t component = 0; component < program.layers.size(); ++component) {
            const auto rows =
                static_cast<Index>((stage.north >> component & 1) + (stage.south >> component & 1));
            tradedBytes += rows * bytesOf(program.layers[component].storage);
        }
    }
    const bool ownsAny = own.width > 0 && own.height > 0;
    return {halo, own, ownsAny ? ceilDiv(size[0], own.width) * ceilDiv(size[1], own.height) : 0,
            static_cast<int>(2 * tradedBytes * plan.steps * plan.threads() * plan.patchColumns)};
}

std::vector<PassPlan> gpuPlansFor(const Program& program) {
    if (!suitsPipeline(program)) {
        return {};
    }
    const PlanJudge judge(program);
    std::multimap<double, PassPlan> byCost{{judge.costOf({}), {}}};
    for (PassPlan plan : tileShapes(program.dimensions)) {
        for (const int steps : {1, 2, 3, 4, 5, 6, 8, 10, 12}) {
            plan.steps = steps;
            for (const int lookahead : judge.lookaheads()) {
                plan.lookahead = lookahead;
                if (judge.allows(plan)) {
                    byCost.emplace(judge.costOf(plan), plan);
                }
            }
        }
    }
    std::vector<PassPlan> plans;
    for (const auto& [cost, plan] : byCost) {
        plans.push_back(plan);
    }
    return plans;
}

} // namespace tessera::stencil
