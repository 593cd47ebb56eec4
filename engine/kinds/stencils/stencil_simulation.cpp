#include "kinds/stencils/stencil_simulation.h"

#include "base/stopwatch.h"
#include "kinds/stencils/running/host_evaluator.h"

#include <fmt/format.h>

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
    Call call{.step = step, .firstStep = step, .seed = static_cast<Index>(settings().seed)};
    std::ranges::copy(settings().parameters, std::begin(call.parameters));

    return call;
}

void StencilSimulation::throwIf(const std::optional<Failure>& failure) const {
    if (!failure) {
        return;
    }
    const std::string when =
        failure->step == 0 ? "in its start value" : "in step " + formatCount(failure->step);
    if (failure->cause >= kNotFinite) {
        throw BlowUpError(fmt::format("{} turned to NaN or infinity {}",
                                      program_->layers[failure->cause - kNotFinite].name, when),
                          failure->step);
    }
    const Fault& fault = program_->faults[failure->cause];
    throw BlowUpError(program_->source->pointingAt(
                          fault.place, fmt::format("{}, {}", fault.cause,
                                                   failure->step == 0 ? "in a start value" : when)),
                      failure->step);
}

void StencilSimulation::start(const std::function<void(Index layer)>& replace) {
    for (Index stage = 0; stage < program_->startStages; ++stage) {
        throwIf(runStartStage(stage));
        for (const auto& [layer, id] : program_->stages[stage].writes) {
            if (replace) {
                replace(layer);
            }
        }
    }
}

bool StencilSimulation::hasStopped() const {
    const std::optional<Report>& condition = program_->stopCondition;
    return condition && clock() > 0 && clock() % program_->stopEvery == 0 &&
           HostEvaluator(*this, callFor(clock())).valueOf(*condition) != tessera::Value(Index{0});
}

Index StencilSimulation::advanceSome(Index steps, const Interrupt& /*interrupt*/) {
    const ScopedTimer timer(ownTimings().evolve);
    if (hasStopped()) {
        return 0;
    }
    const Index untilCheck =
        program_->stopCondition ? program_->stopEvery - clock() % program_->stopEvery : steps;
    const Index made = std::min({steps, untilCheck, batch_ * preferredSteps()});
    const Stopwatch spent;
    const double haloBefore = timings().halo;
    throwIf(runSteps(clock() + 1, made));
    ownTimings().evolve -= timings().halo - haloBefore;
    if (spent.seconds() > 4 * kBatchSeconds) {
        batch_ = ceilDiv(batch_, 2);
    } else if (spent.seconds() < kBatchSeconds && made < std::min(steps, untilCheck)) {
        batch_ *= 2;
    }
    addWork({static_cast<double>(program_->grid.cells()) * static_cast<double>(made), 0});
    return made;
}

Values StencilSimulation::values() const {
    HostEvaluator evaluator(*this, callFor(clock()));
    Values values;
    for (const Report& report : program_->reports) {
        values[report.name] = evaluator.valueOf(report);
    }
    return values;
}

} // namespace tessera::stencil
