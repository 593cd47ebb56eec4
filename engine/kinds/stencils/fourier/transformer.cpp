#include "kinds/stencils/fourier/transformer.h"

#include "kinds/stencils/stencil_simulation.h"

namespace tessera::stencil {

using enum SpectrumOrder::Kind;

Transformer::Transformer(StencilSimulation& simulation, Storage storage)
    : simulation_(simulation), program_(simulation.program()), storage_(storage) {
    for (Index layer = 0; layer < std::ssize(program_.layers); ++layer) {
        everything_.layers.insert(layer);
    }
    for (const Transform& transform : program_.transforms) {
        everything_.layers.erase(transform.target);
    }
    give({Prepare});
}

bool Transformer::give(SpectrumOrder order) {
    order.storage = storage_;
    return simulation_.orderSpectra(order);
}

bool Transformer::take(SpectrumOrder::Kind kind, const Operand& operand, Index factor, Index step) {
    if (operand.fill) {
        simulation_.runLedStage(program_.stageOfFill(*operand.fill), step);
    }
    return give({.kind = kind, .layer = operand.layer, .factor = factor});
}

void Transformer::make(Index number, Index step) {
    if (Stamp now = stampOf(everything_, step); now != heldAt_) {
        heldAt_ = std::move(now);
        held_.clear();
        operandKey_.reset();
    }
    const Transform& transform = program_.transforms[number];
    if (const auto held = held_.find(transform.target);
        held != held_.end() && held->second == number) {
        return;
    }
    held_.erase(transform.target);
    refreshFactor(transform.factor, step);
    if (operandKey_ != transform.operand.key) {
        take(TakeOperand, transform.operand, transform.factor, step);
        operandKey_ = transform.operand.key;
    }
    give({.kind = Multiply, .layer = transform.target, .factor = transform.factor});
    held_[transform.target] = number;
}

void Transformer::prepare(const Exponential& exponential, Index step) {
    std::pair now{simulation_.modelTime().step,
                  std::optional(refreshFactor(exponential.linear, step))};
    if (weighed_[exponential.component] != now) {
        give({.kind = Weigh, .exponential = exponential, .timeStep = now.first});
        weighed_[exponential.component] = std::move(now);
    }
}

void Transformer::finishStage(const Exponential& exponential, Index stage) {
    give({.kind = FinishStage,
          .layer = exponential.standIn,
          .exponential = exponential,
          .stage = stage});
}

Transformer::Stamp Transformer::stampOf(const FactorInputs& inputs, Index step) const {
    Stamp stamp{simulation_.settings()};
    for (const Index layer : inputs.layers) {
        stamp.changes += simulation_.changesTo(layer);
    }
    if (inputs.hasClock) {
        const ModelTime& time = simulation_.modelTime();
        stamp.clock = {static_cast<double>(step), time.base, time.steps, time.step};
    }
    return stamp;
}

Transformer::Stamp Transformer::refreshFactor(Index number, Index step) {
    const Factor& factor = program_.factors[number];
    if (!factors_.contains(number)) {
        factors_[number].inputs = inputsOf(program_, factor);
    }
    KeptFactor& kept = factors_[number];
    Stamp now = stampOf(kept.inputs, step);
    if (kept.stamp == now) {
        return now;
    }
    kept.stamp.reset();
    if (!take(factor.isKernel ? TakeKernel : TakeRealPart, factor.real, number, step) ||
        (factor.imaginary && !take(AddImaginaryPart, *factor.imaginary, number, step))) {
        throw BlowUpError(
            program_.source->pointingAt(
                factor.place,
                factor.isKernel ? "this kernel is NaN or infinite in some cell"
                                : "this is NaN or infinite for some wave number: guard it with if"),
            step);
    }
    kept.stamp = now;
    return now;
}

} // namespace tessera::stencil
