#pragma once

#include "kinds/stencils/compiler/program.h"
#include "kinds/stencils/field_simulation.h"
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

    // Runs one start stage. It is public for owners that use this as a part of a larger grid.
    virtual std::optional<Failure> runStartStage(Index stage) = 0;
    /// From the step with this number on. The generation is left as it is.
    virtual std::optional<Failure> runSteps(Index first, Index count) = 0;
    /// A reduction's partial results: any number of them, each of at most 2^27 terms.
    virtual std::vector<Tally> tally(Index reduction, const Call& call) const = 0;
    /// With the settings, and no fields yet.
    Call callFor(Index step) const;

protected:
    StencilSimulation(std::shared_ptr<const Program> program, const Execution& execution);

private:
    Index advanceSome(Index steps, const Interrupt& interrupt) final;
    void throwIf(const std::optional<Failure>& failure) const;

    std::shared_ptr<const Program> program_;
    /// The passes between interrupts.
    Index batch_ = 1;
};

/// The value at a cell of any leaf node but a read or a reduction.
Value leafValue(const Node& node, const Call& call, const Triple& cell);

} // namespace tessera::stencil
