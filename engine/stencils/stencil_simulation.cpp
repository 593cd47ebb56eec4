#include "stencils/stencil_simulation.h"

#include "core/stopwatch.h"
#include "core/text.h"
#include "stencils/kernels/common.h"

#include <fmt/format.h>

#include <cmath>

namespace tessera::stencil {
namespace {

constexpr double kBatchSeconds = 4e-3;

} // namespace

Value leafValue(const Node& node, const Call& call, const Triple& cell) {
    switch (node.op) {
    case Op::Parameter:
        return {.real = call.parameters[node.number]};
    case Op::Coordinate:
        return {.whole = cell.at(node.number)};
    case Op::StepNumber:
        return {.whole = call.step};
    case Op::Seed:
        return {.whole = call.seed};
    default:
        return node.constant();
    }
}

StencilSimulation::StencilSimulation(std::shared_ptr<const Program> program,
                                     const Execution& execution)
    : FieldSimulation(program, execution), program_(std::move(program)) {}

Call StencilSimulation::callFor(Index step) const {
    Call call{.step = step, .seed = static_cast<Index>(settings().seed)};
    std::ranges::copy(settings().parameters, std::begin(call.parameters));
    const std::vector<Value> uniforms = evaluate(program_->uniforms, call);
    for (std::size_t index = 0; index < uniforms.size(); ++index) {
        call.doubles[index] = uniforms[index].real;
        call.singles[index] = static_cast<float>(uniforms[index].real);
    }
    return call;
}

void StencilSimulation::requireFinite(const std::optional<Failure>& failure) const {
    if (failure) {
        throw BlowUpError(fmt::format(
            "{} turned to NaN or infinity {}", program_->layers[failure->component].name,
            failure->step == 0 ? "in its start value" : "in step " + formatCount(failure->step)));
    }
}

void StencilSimulation::start(const std::function<void(Index layer)>& replace) {
    for (Index stage = 0; stage < program_->startStages; ++stage) {
        requireFinite(runStartStage(stage));
        for (const auto& [layer, id] : program_->stages[stage].writes) {
            if (replace) {
                replace(layer);
            }
        }
    }
}

bool StencilSimulation::hasStopped() const {
    const std::optional<NodeId>& condition = program_->stopCondition;
    return condition && generation() > 0 && generation() % program_->stopEvery == 0 &&
           evaluate({&*condition, 1}, callFor(generation())).front().whole != 0;
}

Index StencilSimulation::advanceSome(Index steps, const Interrupt& /*interrupt*/) {
    const ScopedTimer timer(ownTimings().evolve);
    if (hasStopped()) {
        return 0;
    }
    const Index untilCheck =
        program_->stopCondition ? program_->stopEvery - generation() % program_->stopEvery : steps;
    const Index made = std::min({steps, untilCheck, batch_ * preferredSteps()});
    const Stopwatch spent;
    const double haloBefore = timings().halo;
    requireFinite(runSteps(generation() + 1, made));
    ownTimings().evolve -= timings().halo - haloBefore;
    if (spent.seconds() > 4 * kBatchSeconds) {
        batch_ = ceilDiv(batch_, 2);
    } else if (spent.seconds() < kBatchSeconds && made < std::min(steps, untilCheck)) {
        batch_ *= 2;
    }
    addWork({static_cast<double>(program_->grid.cells()) * static_cast<double>(made), 0});
    return made;
}

double StencilSimulation::reduce(Index reduction) const {
    Call call = callFor(generation());
    Tally range = emptyTally();
    for (const Tally& part : tally(reduction, call)) {
        range = merged(range, part);
    }
    const Reduction::Kind kind = program_->reductions[reduction].kind;
    if (kind != Reduction::Kind::Sum) {
        // Either zero may have come first.
        return (kind == Reduction::Kind::Least ? range.least : range.most) + 0.0;
    }
    const double largest = std::max(-range.least, range.most);
    if (largest == 0 || !std::isfinite(largest)) {
        return range.least + range.most + 0.0;
    }
    // The largest term gets 62 bits.
    const int shift = 61 - std::ilogb(largest);
    call.scales[0] = std::ldexp(1.0, shift / 2);
    call.scales[1] = std::ldexp(1.0, shift - shift / 2);
    __extension__ __int128 units = 0;
    for (const Tally& part : tally(reduction, call)) {
        units += static_cast<decltype(units)>(part.high) * (Index{1} << 31) + part.low;
    }
    return std::ldexp(static_cast<double>(units), -shift);
}

std::vector<Value> StencilSimulation::evaluate(std::span<const NodeId> roots,
                                               const Call& call) const {
    const Graph& graph = program_->graph;
    std::map<NodeId, Value> known;
    for (const NodeId id : graph.neededBy(roots)) {
        const Node& node = graph[id];
        if (node.operands.empty()) {
            known[id] = node.op == Op::Reduced ? Value{.real = reduce(node.number)}
                                               : leafValue(node, call, {});
            continue;
        }
        std::array<Value, 3> operands{};
        std::ranges::transform(node.operands, operands.begin(),
                               [&](NodeId each) { return known.at(each); });
        const DenormalsFlushed flushed;
        known[id] = graph.evaluate(node, operands);
    }
    std::vector<Value> results(roots.size());
    std::ranges::transform(roots, results.begin(), [&](NodeId id) { return known.at(id); });
    return results;
}

Values StencilSimulation::values() const {
    std::vector<NodeId> roots(program_->reports.size());
    std::ranges::transform(program_->reports, roots.begin(), &Report::value);
    const std::vector<Value> results = evaluate(roots, callFor(generation()));
    Values values;
    for (std::size_t index = 0; index < roots.size(); ++index) {
        values[program_->reports[index].name] = results[index].real;
    }
    return values;
}

} // namespace tessera::stencil
