#include "kinds/stencils/running/pipeline/pipeline.h"

#include <cmath>

namespace tessera::stencil {
namespace {

/// More would be slow to compile, and limited by arithmetic anyway.
constexpr double kMostTurnOperations = 1500;

bool suitsPipeline(const Program& program) {
    if (program.dimensions < 2 || std::ranges::max(program.grid.size) >= Index{1} << 30 ||
        std::ranges::max(program.cutFrom) >= Index{1} << 30 ||
        static_cast<double>(program.graph.neededBy(program.stepRoots()).size()) >
            kMostTurnOperations) {
        return false;
    }
    const std::set<Index> written = program.writtenInSteps();
    return std::ranges::all_of(componentsOfSteps(program), [&](Index component) {
        const Shape& shape = program.layers[component].shape;
        bool fits = shape == program.grid || !written.contains(component);
        for (int axis = 0; axis < kAxes; ++axis) {
            fits = fits && shape.size.at(axis) <= program.grid.size.at(axis);
        }
        return fits;
    });
}

/// Guesses how a plan would do. Only the order of the guesses matters.
class PlanJudge {
public:
    explicit PlanJudge(const PassProgram& pass) : pass_(pass) {
        for (const PassProgram::Block& block : pass.blocks) {
            operations_ += block.cost;
        }
    }

    /// For each update, in units of one operation.
    double costWithoutPasses() const {
        const Program& program = pass_.original;
        double bytes = 0;
        double reads = 0;
        for (const Stage& stage : program.stepStages()) {
            for (const Index component : program.readBy(stage.roots())) {
                bytes += bytesOfCell(component);
            }
            for (const auto& [component, id] : stage.writes) {
                bytes += bytesOfCell(component);
            }
        }
        for (const PassProgram::Block& block : pass_.blocks) {
            reads += static_cast<double>(block.reads.size());
        }
        return std::hypot(operations_ + kOperationsInLoad * reads, kOperationsInByte * bytes);
    }

    /// Nothing if the plan cannot run.
    std::optional<double> costOf(const PassPlan& plan) const {
        constexpr Index kRegistersInBlock = 65536;
        constexpr Index kMostRegisters = 255;
        constexpr int kMostSharedBytes = 96 << 10;
        const Triple& size = pass_.size;
        const Triple reach = pass_.reachOf(plan.steps);
        const Index cells = Index{plan.patchColumns} * plan.patchRows;
        if (size[0] % plan.patchColumns != 0 || size[1] % plan.patchRows != 0 ||
            reach[0] > size[0] || reach[1] > size[1] || 3 * reach[0] > plan.tile[0] ||
            3 * reach[1] > plan.tile[1] ||
            operations_ * static_cast<double>(cells * plan.steps) > kMostTurnOperations) {
            return std::nullopt;
        }
        const Pipeline pipeline(pass_, plan);
        const Load load = loadOf(pipeline);
        const Index room = std::min(kMostRegisters, kRegistersInBlock / plan.threads() / 8 * 8);
        if (load.registers > room || pipeline.tiles() == 0 || pipeline.tiles() >= Index{1} << 24 ||
            pipeline.sharedBytes() > kMostSharedBytes ||
            size[2] <
                pipeline.leadIn() + pipeline.leadOut() + pipeline.unrolling() + plan.lookahead) {
            return std::nullopt;
        }
        const Index blocks =
            std::max<Index>(1, kRegistersInBlock / (load.registers * plan.threads()));
        const Index resident = kTypicalMultiprocessors * std::min<Index>(blocks, 32);
        const Index slices = pipeline.bandSlicesFor(resident);
        const double waste =
            shareOf(pipeline.tiles() * plan.tile[0] * plan.tile[1], size[0] * size[1]);
        const double filling = shareOf(slices + pipeline.leadIn() + pipeline.leadOut(), slices);
        // Latency shows where a multiprocessor has few warps, or few bytes on their way.
        const auto threads = static_cast<double>(std::min<Index>(2048, blocks * plan.threads()));
        const double inFlight = threads * static_cast<double>(cells * plan.lookahead) *
                                (load.ownBytes + load.reachingBytes);
        const double arithmetic =
            (1.15 + 64 / threads) * waste * filling *
            (operations_ + load.moves / static_cast<double>(cells * plan.steps));
        const double bytes =
            load.ownBytes + load.storedBytes + std::sqrt(waste) * filling * load.reachingBytes;
        return std::hypot(arithmetic, kOperationsInByte * bytes / plan.steps *
                                          (1 + kBytesInFlight / (inFlight + 1)));
    }

private:
    static constexpr double kOperationsInByte = 10;
    static constexpr double kOperationsInLoad = 3;
    static constexpr double kBytesInFlight = 2500;
    static constexpr Index kTypicalMultiprocessors = 132;

    /// Of a thread's turn, but for the bytes, which are of a cell.
    struct Load {
        Index registers = 0;
        /// The cost of all but the model's arithmetic.
        double moves = 0;
        double ownBytes = 0;
        double reachingBytes = 0;
        double storedBytes = 0;
    };

    double bytesOfCell(Index component) const {
        return shareOf(pass_.program.layers[component].bytes(), pass_.program.grid.cells());
    }

    Load loadOf(const Pipeline& pipeline) const {
        constexpr Index kOwnRegisters = 26;
        constexpr double kTurnOperations = 10;
        const Triple& patch = pipeline.patch();
        const Index cells = patch[0] * patch[1];
        Load load{.moves = kTurnOperations};
        for (const Pipeline::Stream& stream : pipeline.streams()) {
            const Index words = pass_.wordsOf(stream.component);
            for (const auto& [spot, ages] : stream.spots) {
                load.registers += words * (ages.last - ages.first);
                load.moves +=
                    Box{{spot.first, spot.second, 0}, {1, 1, 1}}.within({{}, patch}).cells() > 0
                        ? 0
                        : 1.5 * static_cast<double>(words);
            }
            const double bytes = bytesOfCell(stream.component);
            if (stream.isLoaded) {
                load.registers +=
                    pipeline.plan().lookahead *
                    ceilDiv(cells * bytesOf(pass_.program.layers[stream.component].storage), 4);
                (stream.reachesOut ? load.reachingBytes : load.ownBytes) += bytes;
            }
            const auto accesses =
                static_cast<double>(stream.targets.size() + (stream.isLoaded ? 1 : 0));
            load.storedBytes += bytes * static_cast<double>(stream.targets.size());
            load.moves += accesses * static_cast<double>(cells + 3 * patch[1]);
        }
        Index fresh = 0;
        for (const Pipeline::Level& level : pipeline.levels()) {
            Index words = 0;
            for (const auto& [component, stream] : level.inputs) {
                words += cells * pass_.wordsOf(component);
            }
            fresh = std::max(fresh, words);
        }
        load.registers = kOwnRegisters + load.registers * 11 / 10 + fresh;
        return load;
    }

    const PassProgram& pass_;
    /// Of a cell's step.
    double operations_ = 0;
};

/// With no number of steps yet.
std::vector<PassPlan> tileShapes(int dimensions) {
    std::vector<PassPlan> shapes;
    if (dimensions == 2) {
        for (const int columns : {16, 8, 4, 2, 1}) {
            shapes.push_back({0, {32 * Index{columns}, 1}, columns});
        }
        return shapes;
    }
    for (const auto& [columns, rows] :
         {std::pair{8, 2}, {4, 4}, {4, 2}, {4, 1}, {2, 2}, {2, 1}, {1, 1}}) {
        for (const Index across : {16, 32}) {
            for (const Index threads : {256, 384, 512, 768}) {
                shapes.push_back({0, {across * columns, threads / across * rows}, columns, rows});
            }
        }
    }
    return shapes;
}

} // namespace

std::vector<PassPlan> gpuPlansFor(const Program& program) {
    if (!suitsPipeline(program)) {
        return {};
    }
    const PassProgram pass(program);
    const PlanJudge judge(pass);
    std::multimap<double, PassPlan> byCost{{judge.costWithoutPasses(), {}}};
    for (PassPlan plan : tileShapes(program.dimensions)) {
        for (const int steps : {1, 2, 3, 4, 5, 6, 8, 10, 12}) {
            plan.steps = steps;
            const std::size_t before = byCost.size();
            for (plan.lookahead = 1; plan.lookahead <= (program.dimensions == 2 ? 3 : 2);
                 ++plan.lookahead) {
                const std::optional<double> cost = judge.costOf(plan);
                if (!cost) {
                    break;
                }
                byCost.emplace(*cost, plan);
            }
            // More steps would need more of everything.
            if (byCost.size() == before) {
                break;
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
