#pragma once

#include "kinds/stencils/compiler/program.h"
#include "kinds/stencils/field_simulation.h"
#include "kinds/stencils/fourier/transformer.h"
#include "kinds/stencils/kernels/tally.h"

namespace tessera::stencil {

/// The first fault, or value that was not finite.
struct Failure {
    Index step;
    Index stage;
    /// See kNotFinite.
    unsigned cause;

    auto operator<=>(const Failure&) const = default;
};

/// Runs a program: its steps, its reports and its `stop`. Subclasses keep the fields.
class StencilSimulation : public FieldSimulation {
public:
    const Program& program() const { return *program_; }

    void start(const std::function<void(Index layer)>& replace) final;
    bool hasStopped() const final;
    Values values() const final;
    std::vector<double> spacing() const final;
    void refresh(Index layer) const final;
    std::vector<std::vector<double>> roundedResults() const final;

    // These are public for owners that use this as a part of a larger grid.

    /// The step is 0 for a start value.
    virtual std::optional<Failure> runStageAlone(Index stage, Index step) = 0;
    /// From the step with this number on. The generation is left as it is.
    virtual std::optional<Failure> runSteps(Index first, Index count) = 0;
    /// A reduction's partial results: any number of them, each of at most 2^27 terms.
    virtual std::vector<Tally> tally(Index reduction, const Call& call) const = 0;
    /// With the settings, and no fields yet.
    Call callFor(Index step) const;
    /// The parameters from kTimeBase on.
    const std::vector<double>& hostValues() const { return hostValues_; }
    void setHostValues(std::vector<double> values) { hostValues_ = std::move(values); }

    /// Of a real sum's largest term. It is only a guess at the next.
    int& lastExponentOf(Index reduction) const { return lastExponents_[reduction]; }

    /// With all that the host must work out for it first.
    void runLedStage(Index stage, Index step);
    /// Fills the layers of these transforms, which are a cache.
    void makeTransforms(const std::vector<Index>& transforms, Index step) const;

    /// See Spectra::obey. By default the spectra are all here.
    virtual bool orderSpectra(const SpectrumOrder& order);
    /// A whole layer, in the host's memory. By default that is a copy.
    virtual void lend(Index layer, Loan loan, const Borrower& use);

protected:
    StencilSimulation(std::shared_ptr<const Program> program, const Execution& execution);

    /// For when the spectra have gone.
    void forgetTransforms() { transformers_.clear(); }

private:
    Index advanceSome(Index steps, const Interrupt& interrupt) final;
    void throwIf(const std::optional<Failure>& failure) const;
    /// For the fields as they are, within this step or at its end.
    tessera::Value valueOf(const Report& report, Index step) const;
    void tellTime() const;

    // In equations/led_steps.cpp.

    void runLedStep();
    void runExponentialStages(const Evolution& evolution, Index step);
    Transformer& transformerFor(Index layer) const;
    void runAdaptiveStages(const Evolution& evolution, Index step);
    void chooseTimeStep(const Evolution& evolution);

    std::shared_ptr<const Program> program_;
    /// The passes between interrupts.
    Index batch_ = 1;
    bool isLed_;
    /// A cache of what follows from the state.
    mutable std::vector<double> hostValues_;
    mutable std::map<Index, int> lastExponents_;
    mutable std::map<Storage, Transformer> transformers_;
    std::optional<Spectra> spectra_;
};

/// The value at a cell of any leaf node but a read or a reduction.
Value leafValue(const Node& node, const Call& call, const Triple& cell);

} // namespace tessera::stencil
