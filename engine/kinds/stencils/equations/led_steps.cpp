// Steps that go a stage at a time, because the host must work something out between them.

#include "kinds/stencils/running/host_evaluator.h"

#include <fmt/format.h>

#include <cmath>

namespace tessera::stencil {

bool Program::isLed() const {
    return (evolution &&
            (!evolution->isSteady || evolution->error || !evolution->exponentials.empty())) ||
           std::ranges::any_of(stepStages(),
                               [](const Stage& stage) { return !stage.transforms.empty(); }) ||
           (!hostValues.empty() && !hostValuesIn(*this, stepRoots()).empty());
}

Transformer& StencilSimulation::transformerFor(Index layer) const {
    // It writes only scratch layers, which are no part of the state.
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast)
    auto& self = const_cast<StencilSimulation&>(*this);
    const Storage storage = program_->layers[layer].storage;
    return transformers_.try_emplace(storage, self, storage).first->second;
}

void StencilSimulation::makeTransforms(const std::vector<Index>& transforms, Index step) const {
    for (const Index number : transforms) {
        transformerFor(program_->transforms[number].target).make(number, step);
    }
}

void StencilSimulation::chooseTimeStep(const Evolution& evolution) {
    const double longest = numberIn(valueOf(evolution.step, clock())).value_or(0);
    if (!(longest > 0) || !std::isfinite(longest)) {
        throw BlowUpError(
            program_->source->pointingAt(
                evolution.place,
                fmt::format(
                    "the step is {} in step {}: keep it finite and above zero, as with clamp",
                    longest, formatCount(clock() + 1))),
            clock() + 1);
    }
    ModelTime& time = modelTime();
    time.stepBy(evolution.error && time.nextStep > 0 ? std::min(longest, time.nextStep) : longest);
    tellTime();
}

void StencilSimulation::runLedStage(Index stage, Index step) {
    tellTime();
    const Stage& own = program_->stages[stage];
    // Transforms run stages of their own, which have other host values.
    makeTransforms(own.transforms, step);
    if (!program_->hostValues.empty()) {
        const Call call = HostEvaluator(*this, callFor(step)).callServing(own.roots());
        std::copy_n(std::begin(call.parameters) + kTimeBase, hostValues_.size(),
                    hostValues_.begin());
    }
    for (const auto& [layer, id] : own.writes) {
        noteChanged(layer);
    }
    throwIf(runStageAlone(stage, step));
}

void StencilSimulation::runLedStep() {
    const std::optional<Evolution>& evolution = program_->evolution;
    for (Index stage = 0; stage < std::ssize(program_->stepStages()); ++stage) {
        if (evolution && stage == evolution->firstStage &&
            (evolution->error || !evolution->exponentials.empty())) {
            evolution->error ? runAdaptiveStages(*evolution, clock() + 1)
                             : runExponentialStages(*evolution, clock() + 1);
            stage = evolution->lastStage;
        }
        runLedStage(program_->startStages + stage, clock() + 1);
    }
}

void StencilSimulation::runExponentialStages(const Evolution& evolution, Index step) {
    for (const Exponential& each : evolution.exponentials) {
        transformerFor(each.standIn).prepare(each, step);
    }
    for (Index stage = evolution.firstStage; stage < evolution.lastStage; ++stage) {
        runLedStage(program_->startStages + stage, step);
        for (const Exponential& each : evolution.exponentials) {
            transformerFor(each.standIn).finishStage(each, stage - evolution.firstStage);
        }
    }
}

/// They write only scratch layers, and so can be made again with a shorter step.
void StencilSimulation::runAdaptiveStages(const Evolution& evolution, Index step) {
    constexpr int kMostTries = 40;
    constexpr double kSafety = 0.9;
    constexpr double kLeastChange = 0.2;
    constexpr double kMostChange = 4;
    ModelTime& time = modelTime();
    for (int tries = 0; tries < kMostTries; ++tries) {
        for (Index stage = evolution.firstStage; stage < evolution.lastStage; ++stage) {
            runLedStage(program_->startStages + stage, step);
        }
        const double error =
            std::abs(numberIn(valueOf(evolution.error.value(), step)).value_or(NAN));
        // The error grows as the cube of the step.
        time.nextStep =
            time.step * (std::isfinite(error) ? std::clamp(kSafety * op::power(error, -1.0 / 3),
                                                           kLeastChange, kMostChange)
                                              : kLeastChange);
        if (error <= 1 && time.now() + time.step > time.now()) {
            return;
        }
        time.stepBy(std::min(time.step, time.nextStep));
    }
    throw BlowUpError(fmt::format("no step is small enough at time {:.6g}, in step {}: the "
                                  "solution may be infinite there, or the tolerance too tight",
                                  time.now(), formatCount(step)),
                      step);
}

} // namespace tessera::stencil
