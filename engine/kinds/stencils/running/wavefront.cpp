#include "kinds/stencils/running/wavefront.h"

#include "device/host/processor.h"
#include "kinds/stencils/compiler/loop_sums.h"
#include "kinds/stencils/kernels/call.h"

#include <cmath>

namespace tessera::stencil {
namespace {

/// The least and the most offset that a read may come to. A mirror turns it round.
std::pair<Index, Index> spanOf(const Program& program, int axis, Index offset) {
    return inPassAxes(program, program.edges).at(axis) == Edge::NoFlux
               ? std::pair(-std::abs(offset), std::abs(offset))
               : std::pair(offset, offset);
}

void widen(Wavefront::Halo& halo, const Wavefront::Halo& other, int axis,
           std::pair<Index, Index> span) {
    halo.before.at(axis) = std::max(halo.before.at(axis), other.before.at(axis) - span.first);
    halo.after.at(axis) = std::max(halo.after.at(axis), other.after.at(axis) + span.second);
}

bool suitsWavefront(const Program& program) {
    // A longer row would not stay in the cache, and a shorter slice would not repay finding its
    // rows.
    constexpr Index kLongestRow = 16'384;
    constexpr Index kShortestSlice = 512;
    const Index width = program.grid.size[0];
    return (program.dimensions == 3 || (program.dimensions == 2 && width >= kShortestSlice)) &&
           width <= kLongestRow && stepsKeepToGrid(program) &&
           loopSumsIn(program.graph, program.stepRoots()).empty() &&
           std::ranges::all_of(program.stepStages(), [&](const Stage& stage) {
               return rowsReadBy(program, stage).size() <= kComponentLimit;
           });
}

double cellBytesOf(const Program& program, Index component) {
    return shareOf(program.layers[component].bytes(), program.grid.cells());
}

/// What a step moves for a cell, a block at a time.
double plainBytesOf(const Program& program) {
    double bytes = 0;
    for (const Stage& stage : program.stepStages()) {
        const Stage made = withoutCopies(program, stage);
        for (const Index component : program.readBy(made.roots())) {
            bytes += cellBytesOf(program, component);
        }
        for (const auto& [component, id] : made.writes) {
            bytes +=
                (needsSpare(program, stage, component) ? 2 : 1) * cellBytesOf(program, component);
        }
    }
    return bytes;
}

double guessedCost(const Program& program, const Wavefront& front, const PassPlan& plan) {
    // With every core at work, as against a byte in a core's own cache.
    constexpr double kMemoryCost = 5;
    const Index rows = plan.tile[1];
    const auto rowsWith = [&](const Wavefront::Halo& halo) {
        return shareOf(rows + halo.before[1] + halo.after[1], rows);
    };
    double held = 0;
    double moved = 0;
    double waste = 0;
    for (const Wavefront::Stream& stream : front.streams) {
        const double cellBytes = cellBytesOf(program, stream.component);
        const double bytes = cellBytes * rowsWith(stream.halo);
        held += bytes * static_cast<double>(stream.slices * rows * plan.tile[0]);
        moved += (stream.isSource ? bytes : 0) + (stream.target ? 2 * cellBytes : 0);
    }
    for (const Wavefront::Level& level : front.levels) {
        waste += rowsWith(level.halo) / static_cast<double>(front.levels.size());
    }
    // What a core's cache cannot hold comes from the shared one, at about half of memory's cost.
    const double spilt =
        std::max(0.0, std::log2(held / static_cast<double>(coreCacheBytes())) + 0.3) / 3;
    return (waste * (1 + spilt * kMemoryCost / 2) +
            kMemoryCost * moved / plainBytesOf(program) / plan.steps) /
           (1 + kMemoryCost);
}

} // namespace

std::vector<RowRead> rowsReadBy(const Program& program, const Stage& stage) {
    std::set<RowRead> rows;
    for (const NodeId id : program.graph.neededBy(stage.roots())) {
        if (const Node& node = program.graph[id]; node.op == Op::Read) {
            const Triple offset = inPassAxes(program, node.offset);
            rows.insert({node.number, offset[1], offset[2]});
        }
    }
    return {rows.begin(), rows.end()};
}

Wavefront::Wavefront(const Program& program, int steps) {
    std::map<Index, Index> current;
    for (const Index component : componentsOfSteps(program)) {
        current[component] = std::ssize(streams);
        streams.push_back({.component = component, .isSource = true});
    }
    const Index stages = std::ssize(program.stepStages());
    for (Index number = 0; number < steps * stages; ++number) {
        const Stage& whole = program.stepStages()[number % stages];
        const Stage stage = withoutCopies(program, whole);
        Level level{
            .stage = number % stages, .step = number / stages, .reads = rowsReadBy(program, stage)};
        for (RowRead& read : level.reads) {
            read.component = current.at(read.component);
            level.lag = std::max(level.lag,
                                 streams[read.component].lag + spanOf(program, 2, read.dz).second);
        }
        for (const std::vector<Index>& chain : copyChainsOf(program, whole)) {
            for (std::size_t link = chain.size() - 1; link > 0; --link) {
                current[chain[link]] = current[chain[link - 1]];
            }
        }
        for (const auto& [component, id] : stage.writes) {
            current[component] = level.outputs[component] = std::ssize(streams);
            streams.push_back({.component = component, .lag = level.lag});
        }
        levels.push_back(std::move(level));
    }
    for (const Index component : program.writtenInSteps()) {
        streams[current[component]].target = component;
    }
    std::for_each(levels.rbegin(), levels.rend(),
                  [&](Level& level) { passNeedsBack(program, level); });
}

void Wavefront::passNeedsBack(const Program& program, Level& level) {
    for (const int axis : {1, 2}) {
        for (const auto& [component, stream] : level.outputs) {
            widen(level.halo, streams[stream].halo, axis, {});
        }
        for (const RowRead& read : level.reads) {
            widen(streams[read.component].halo, level.halo, axis,
                  spanOf(program, axis, axis == 1 ? read.dy : read.dz));
        }
    }
    for (const auto& [component, stream] : level.outputs) {
        streams[stream].halo = level.halo;
    }
    for (const RowRead& read : level.reads) {
        Stream& input = streams[read.component];
        input.isRead = true;
        input.slices =
            std::max(input.slices, level.lag - spanOf(program, 2, read.dz).first - input.lag + 1);
    }
}

bool Wavefront::writesAll() const {
    return std::ranges::none_of(
        streams, [](const Stream& stream) { return stream.isSource && stream.target; });
}

std::multimap<double, PassPlan> wavefrontPlansFor(const Program& program) {
    if (!suitsWavefront(program)) {
        return {};
    }
    const auto [width, height, depth] = inPassAxes(program, program.grid.size);
    std::multimap<double, PassPlan> plans;
    for (const int steps : {1, 2, 3, 4, 6, 8}) {
        const Wavefront front(program, steps);
        std::map<double, PassPlan> byRows;
        for (const Index wanted : {4, 6, 8, 12, 16, 24, 32, 48, 64, 128}) {
            const PassPlan plan{steps, {width, ceilDiv(height, ceilDiv(height, wanted)), 0}};
            byRows.emplace(guessedCost(program, front, plan), plan);
        }
        if (front.writesAll() && front.levels.size() > 1) {
            plans.insert(*byRows.begin());
        }
    }
    return plans;
}

} // namespace tessera::stencil
