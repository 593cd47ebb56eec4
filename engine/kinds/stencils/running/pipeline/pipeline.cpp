#include "kinds/stencils/running/pipeline/pipeline.h"

#include "kinds/stencils/running/field_layout.h"

namespace tessera::stencil {
namespace {

constexpr Index kChunkBytes = 16;

void useAt(Pipeline::Stream& stream, Pipeline::Spot spot, Index age) {
    Pipeline::Ages& ages = stream.spots.try_emplace(spot, Pipeline::Ages{age, age}).first->second;
    ages = {std::min(ages.first, age), std::max(ages.last, age)};
}

} // namespace

Pipeline::Pipeline(const PassProgram& program, const PassPlan& plan)
    : program_(program), plan_(plan), patch_{plan.patchColumns, plan.patchRows, 1} {
    std::vector<Taps> taps(program.blocks.size());
    std::ranges::transform(program.blocks, taps.begin(),
                           [this](const auto& block) { return tapsOf(block); });
    std::map<Index, Index> current;
    for (Index step = 0; step < plan.steps; ++step) {
        for (Index block = 0; block < std::ssize(taps); ++block) {
            addLevel({block, step}, taps[block], current);
        }
    }
    const Program& original = program.original;
    const Stage last = withoutCopies(original, original.stages.back());
    for (const Index component : original.writtenInSteps()) {
        if (!leavesCopies() || last.writes.contains(component)) {
            streams_[current.at(component)].targets.push_back(component);
        }
    }
    markReach(taps);
    for (Stream& stream : streams_) {
        settleAges(stream);
    }
    chooseUnrolling();
}

std::vector<Pipeline::Reflection> Pipeline::reflectionsOf(int axis, Index offset) const {
    std::vector<Reflection> reflections;
    const Index side = patch_.at(axis);
    for (Index gap = 0;
         program_.edges.at(axis) == Edge::NoFlux && (offset + gap < 0 || offset >= gap + side);
         gap += side) {
        reflections.push_back(offset < 0 ? Reflection{gap, -1 - 2 * gap - offset}
                                         : Reflection{program_.size.at(axis) - gap - side,
                                                      2 * (gap + side) - 1 - offset});
    }
    return reflections;
}

Pipeline::Taps Pipeline::tapsOf(const PassProgram::Block& block) const {
    Taps taps;
    for (const NodeId id : block.reads) {
        const Node& read = program_.program.graph[id];
        const auto [x, y, z] = inPassAxes(program_.program, read.offset);
        for (Index cell = 0; cell < patch_[0] * patch_[1]; ++cell) {
            taps[read.number].insert({x + cell % patch_[0], y + cell / patch_[0], z});
        }
    }
    for (auto& [component, places] : taps) {
        for (int axis = 0; axis < kAxes; ++axis) {
            for (Triple place : std::set(places)) {
                for (const Reflection& reflection : reflectionsOf(axis, place.at(axis))) {
                    place.at(axis) = reflection.offset;
                    places.insert(place);
                }
            }
        }
    }
    return taps;
}

void Pipeline::addLevel(Level level, const Taps& taps, std::map<Index, Index>& current) {
    for (const auto& [component, places] : taps) {
        if (current.try_emplace(component, std::ssize(streams_)).second) {
            streams_.push_back({.component = component, .isLoaded = true});
        }
        const Stream& input = streams_[level.inputs[component] = current[component]];
        for (const auto [column, row, slice] : places) {
            // A row takes a turn to pass through shared memory.
            level.lag =
                std::max(level.lag, input.lag + slice + (floorDiv(row, patch_[1]) != 0 ? 1 : 0));
        }
    }
    const Program& program = program_.program;
    const Stage& stage = program_.blocks[level.block].stage;
    for (const auto& [component, id] : stage.writes) {
        const Node& node = program.graph[id];
        // A copy is the same stream under another name.
        if (node.op == Op::Read && node.offset == Triple{} &&
            program.layers[node.number].storage == program.layers[component].storage &&
            program.layers[node.number].shape == stage.shape) {
            current[component] = level.inputs.at(node.number);
        } else {
            current[component] = level.outputs[component] = std::ssize(streams_);
            streams_.push_back({.component = component, .lag = level.lag});
        }
    }
    for (const auto& [component, places] : taps) {
        Stream& input = streams_[level.inputs[component]];
        for (const auto [column, row, slice] : places) {
            useAt(input, {column, row}, level.lag - slice - input.lag);
        }
    }
    levels_.push_back(std::move(level));
}

void Pipeline::markReach(const std::vector<Taps>& taps) {
    const Box patch{{}, patch_};
    std::for_each(levels_.rbegin(), levels_.rend(), [&](const Level& level) {
        const bool reachesOut = std::ranges::any_of(
            level.outputs, [&](const auto& output) { return streams_[output.second].reachesOut; });
        const bool isTemporary =
            program_.isTemporary(program_.blocks[level.block].stage.writes.begin()->first);
        for (const auto& [component, places] : taps[level.block]) {
            const bool isShifted = std::ranges::any_of(places, [&](const Triple& place) {
                return Box{place, {1, 1, 1}}.within(patch).cells() == 0;
            });
            Stream& input = streams_[level.inputs.at(component)];
            input.reachesOut |= reachesOut || isShifted;
            // Off the grid, a temporary is what it makes of the zeros there.
            input.isSeenOutside |= (isShifted || isTemporary) && !program_.isTemporary(component);
        }
    });
}

void Pipeline::settleAges(Stream& stream) {
    const auto isTraded = [&](const Spot& spot) { return floorDiv(spot.second, patch_[1]) != 0; };
    Index slack = kSideLimit;
    stream.tradeAge = kSideLimit;
    for (const auto& [spot, ages] : stream.spots) {
        slack = std::min(slack, ages.first - (isTraded(spot) ? 1 : 0));
        stream.tradeAge = isTraded(spot) ? std::min(stream.tradeAge, ages.first) : stream.tradeAge;
    }
    // What is loaded as late as may be takes the fewest registers.
    slack = stream.isLoaded ? slack : 0;
    stream.lag += slack;
    stream.tradeAge -= slack;
    for (auto& [spot, ages] : stream.spots) {
        ages = {ages.first - slack, ages.last - slack};
    }
    // Columns come from the same row of another lane, and rows from another thread's own.
    for (const auto& [spot, ages] : std::map(stream.spots)) {
        const Index column = floorMod(spot.first, patch_[0]);
        useAt(stream, {column, spot.second}, ages.first);
        if (isTraded(spot)) {
            const Index row = floorMod(spot.second, patch_[1]);
            for (Index each = 0; each < patch_[0]; ++each) {
                useAt(stream, {each, spot.second}, stream.tradeAge);
                useAt(stream, {each, row}, stream.tradeAge - 1);
            }
            if (stream.tradedRows.try_emplace(row, tradedBytes_).second) {
                tradedBytes_ += 4 * program_.wordsOf(stream.component) * patch_[0];
            }
        }
    }
    for (Index cell = 0; cell < patch_[0] * patch_[1]; ++cell) {
        useAt(stream, {cell % patch_[0], cell / patch_[0]}, 0);
    }
}

/// Written out for as long as a value is kept, the loop moves nothing between registers.
void Pipeline::chooseUnrolling() {
    constexpr double kMostOperations = 3000;
    Index longest = 0;
    for (const Stream& stream : streams_) {
        for (const auto& [spot, ages] : stream.spots) {
            longest =
                std::max(longest, stream.isSeenOutside || program_.isTemporary(stream.component)
                                      ? ages.last - ages.first
                                      : 0);
        }
    }
    double operations = 1;
    for (const Level& level : levels_) {
        operations +=
            program_.blocks[level.block].cost * static_cast<double>(patch_[0] * patch_[1]);
    }
    const Index unit = tradedBytes_ > 0 || knowsColours() ? 2 : 1;
    unrolling_ = unit * std::clamp<Index>(static_cast<Index>(kMostOperations / operations) / unit,
                                          1, ceilDiv(longest + 1, unit));
}

Size Pipeline::halo() const {
    const Triple reach = program_.reachOf(plan_.steps);
    return {ceilDiv(reach[0], patch_[0]) * patch_[0], ceilDiv(reach[1], patch_[1]) * patch_[1]};
}

Index Pipeline::tiles() const {
    const auto [width, height] = own();
    return width > 0 && height > 0
               ? ceilDiv(program_.size[0], width) * ceilDiv(program_.size[1], height)
               : 0;
}

Index Pipeline::leadOut() const {
    return std::ranges::max(streams_, {}, &Stream::lag).lag;
}

bool Pipeline::knowsColours() const {
    const Program& program = program_.program;
    return program.cutFrom == Triple{} && patch_[0] % 2 == 0 &&
           (program.dimensions == 2 || patch_[1] % 2 == 0) &&
           (program_.edges[2] != Edge::Torus || program_.size[2] % 2 == 0) &&
           std::ranges::any_of(program_.blocks,
                               [](const auto& block) { return !block.colours.empty(); });
}

Index Pipeline::sharedMargin() const {
    return tradedBytes_ > 0 ? halo().height / patch_[1] * plan_.threadsAcross() * kChunkBytes : 0;
}

Index Pipeline::loadedBytes() const {
    Index bytes = 0;
    for (const Stream& stream : streams_) {
        bytes += stream.isLoaded ? bytesOf(program_.program.layers[stream.component].storage) : 0;
    }
    return bytes * patch_[0] * patch_[1];
}

int Pipeline::sharedBytes() const {
    return static_cast<int>((2 * tradedBytes_ + (plan_.lookahead + 1) * loadedBytes()) *
                                plan_.threads() +
                            2 * sharedMargin());
}

/// Every band pays to fill its pipeline, and blocks run in waves that fill the device.
Index Pipeline::bandSlicesFor(Index resident) const {
    constexpr Index kMostWaves = 8;
    const Index depth = program_.size[2];
    std::map<Index, Index> byCost;
    // In 2-D, several waves even out the slower warps beside an edge.
    for (Index waves = program_.program.dimensions == 2 ? 4 : 1; waves <= kMostWaves; ++waves) {
        // Bands start on even slices, so that all see the same colours.
        const Index band =
            2 *
            ceilDiv(std::max(leadOut(),
                             ceilDiv(depth, std::max<Index>(1, waves * resident /
                                                                   std::max<Index>(1, tiles())))),
                    2);
        const Index turns = ceilDiv(band + leadIn() + leadOut(), unrolling_) * unrolling_;
        byCost.emplace(ceilDiv(blocksFor(band, depth), resident) * turns, band);
    }
    return byCost.begin()->second;
}

} // namespace tessera::stencil
