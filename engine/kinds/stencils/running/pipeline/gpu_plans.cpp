#include "kinds/stencils/compiler/loop_sums.h"
#include "kinds/stencils/running/field_layout.h"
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
    return stepsKeepToGrid(program) && loopSumsIn(program.graph, program.stepRoots()).empty();
}

/// Guesses how a plan would do. Only the order of the guesses matters.
class PlanJudge {
public:
    PlanJudge(const PassProgram& pass, const GpuLimits& limits) : pass_(pass), limits_(limits) {
        for (const PassProgram::Block& block : pass.blocks) {
            operations_ += block.cost;
        }
    }

    /// For each update, in units of one operation.
    double costWithoutPasses() const {
        const Program& program = pass_.original;
        double bytes = 0;
        double reads = 0;
        for (const Stage& whole : program.stepStages()) {
            const Stage stage = withoutCopies(program, whole);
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
        return together(operations_ + kOperationsInLoad * reads, kOperationsInByte * bytes);
    }

    /// Nothing if the plan cannot run.
    std::optional<double> costOf(const PassPlan& plan) const {
        constexpr Index kRegistersInBlock = 65536;
        constexpr Index kMostRegisters = 255;
        // The tables, and what the driver keeps.
        constexpr Index kOtherSharedBytes = 3 << 10;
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
        if (load.registers > room * 11 / 10 || pipeline.tiles() == 0 ||
            pipeline.tiles() >= Index{1} << 24 ||
            pipeline.sharedBytes() + kOtherSharedBytes > limits_.sharedBytes ||
            size[2] <
                pipeline.leadIn() + pipeline.leadOut() + pipeline.unrolling() + plan.lookahead) {
            return std::nullopt;
        }
        const Index blocks = std::clamp<Index>(
            std::min(kRegistersInBlock / 128 / (load.registers + 4) * 128 / plan.threads(),
                     limits_.sharedBytes / (pipeline.sharedBytes() + kOtherSharedBytes)),
            1, 32);
        const Index resident = limits_.multiprocessors * blocks;
        const Index slices = pipeline.bandSlicesFor(resident);
        const Index launched = pipeline.blocksFor(slices, size[2]);
        const double waste =
            shareOf(pipeline.tiles() * plan.tile[0] * plan.tile[1], size[0] * size[1]);
        const double filling = shareOf(slices + pipeline.leadIn() + pipeline.leadOut(), slices);
        const double idling =
            shareOf(ceilDiv(launched, limits_.multiprocessors) * limits_.multiprocessors, launched);
        const double turn = operations_ * static_cast<double>(cells * plan.steps) + load.moves;
        // Latency shows with few warps, with spilt registers, and in a loop that outgrows the cache
        // for code.
        const double stalls =
            1 +
            shareOf(64, std::min(blocks * plan.threads(),
                                 ceilDiv(launched, limits_.multiprocessors) * plan.threads())) +
            5 * std::max(0.0, shareOf(load.registers, room) - 0.97) +
            std::max(0.0, turn * static_cast<double>(pipeline.unrolling()) / 8000 - 0.15);
        // Memory serves short rows badly, and the more so the more fields they are written to.
        const double scatter =
            1 + 60 * std::pow(load.stores, 1.5) /
                    (load.storedBytes * static_cast<double>(pipeline.own().width));
        const double bytes =
            load.ownBytes + load.storedBytes + std::sqrt(waste) * filling * load.reachingBytes;
        return together(stalls * waste * filling * idling * turn /
                            static_cast<double>(cells * plan.steps),
                        kOperationsInByte * scatter * bytes / plan.steps);
    }

    /// The slices to load early. More would only push other tiles' rows out of the cache.
    int lookaheadFor(const PassPlan& plan) const {
        constexpr double kBytesInFlight = 17 << 10;
        double bytes = 0;
        for (const Index component : componentsOfSteps(pass_.original)) {
            bytes += bytesOfCell(component) * static_cast<double>(plan.tile[0] * plan.tile[1]);
        }
        return pass_.size[1] == 1 ? (8 * bytes < kBytesInFlight ? 4 : 2)
                                  : (bytes < kBytesInFlight ? 2 : 1);
    }

private:
    static constexpr double kOperationsInByte = 11;
    static constexpr double kOperationsInLoad = 8;

    /// Arithmetic and memory overlap, though not wholly.
    static double together(double arithmetic, double memory) {
        return std::cbrt(std::pow(arithmetic, 3) + std::pow(memory, 3));
    }

    /// Of a thread's turn, but for the bytes, which are of a cell.
    struct Load {
        Index registers = 0;
        /// The cost of all but the model's arithmetic.
        double moves = 0;
        double ownBytes = 0;
        double reachingBytes = 0;
        double storedBytes = 0;
        double stores = 0;
    };

    double bytesOfCell(Index component) const {
        return shareOf(pass_.program.layers[component].bytes(), pass_.program.grid.cells());
    }

    Load loadOf(const Pipeline& pipeline) const {
        constexpr Index kOwnRegisters = 24;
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

                (stream.reachesOut ? load.reachingBytes : load.ownBytes) += bytes;
            }
            const auto accesses =
                static_cast<double>(stream.targets.size() + (stream.isLoaded ? 1 : 0));
            load.storedBytes += bytes * static_cast<double>(stream.targets.size());
            load.stores += static_cast<double>(stream.targets.size());
            load.moves += accesses * static_cast<double>(cells + 3 * patch[1]);
        }
        // The compiler overlaps the levels, so most of what they make is in registers at once.
        Index fresh = 0;
        for (const Pipeline::Stream& stream : pipeline.streams()) {
            fresh += stream.targets.empty() ? cells * pass_.wordsOf(stream.component) : 0;
        }
        load.registers += kOwnRegisters + static_cast<Index>(std::min(operations_ / 6, 50.0)) +
                          (pass_.size[1] == 1 ? fresh : fresh / 3 + 3 * cells + load.registers / 5);
        return load;
    }

    const PassProgram& pass_;
    GpuLimits limits_;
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

std::vector<PassPlan> gpuPlansFor(const Program& program, const GpuLimits& limits) {
    if (!suitsPipeline(program)) {
        return {};
    }
    const PassProgram pass(program);
    const PlanJudge judge(pass, limits);
    std::multimap<double, PassPlan> byCost{{judge.costWithoutPasses(), {}}};
    for (PassPlan plan : tileShapes(program.dimensions)) {
        plan.lookahead = judge.lookaheadFor(plan);
        for (const int steps : {1, 2, 3, 4, 5, 6, 8, 10, 12}) {
            plan.steps = steps;
            const std::optional<double> cost = judge.costOf(plan);
            // More steps would need more of everything.
            if (!cost) {
                break;
            }
            byCost.emplace(*cost, plan);
        }
    }
    std::vector<PassPlan> plans;
    for (const auto& [cost, plan] : byCost) {
        plans.push_back(plan);
    }
    return plans;
}

} // namespace tessera::stencil
