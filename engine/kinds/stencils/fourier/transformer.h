#pragma once

#include "kinds/stencils/field_schema.h"
#include "kinds/stencils/fourier/factor_inputs.h"
#include "kinds/stencils/fourier/spectra.h"

namespace tessera::stencil {

class StencilSimulation;

/// Orders a simulation's Fourier operations, and knows what need not be made again. All of it
/// throws BlowUpError if a factor is not finite.
class Transformer {
public:
    /// For the transforms whose layers are of this type. The simulation must outlive it. Throws
    /// MemoryError or UnavailableError.
    Transformer(StencilSimulation& simulation, Storage storage);

    void make(Index number, Index step);

    /// Comes before the first stage of `etd`.
    void prepare(const Exponential& exponential, Index step);
    /// Turns the rate of a stage into the values for the next.
    void finishStage(const Exponential& exponential, Index stage);

private:
    /// If two are equal, so is whatever follows from those inputs.
    struct Stamp {
        FieldSettings settings;
        Index changes = 0;
        std::array<double, 4> clock{};

        bool operator==(const Stamp&) const = default;
    };
    struct KeptFactor {
        FactorInputs inputs;
        std::optional<Stamp> stamp;
    };

    bool give(SpectrumOrder order);
    /// Fills the operand first.
    bool take(SpectrumOrder::Kind kind, const Operand& operand, Index factor, Index step);
    Stamp stampOf(const FactorInputs& inputs, Index step) const;
    Stamp refreshFactor(Index number, Index step);

    StencilSimulation& simulation_;
    const Program& program_;
    Storage storage_;
    std::map<Index, KeptFactor> factors_;
    /// By component: the step and the linear part that its weights are for.
    std::map<Index, std::pair<double, std::optional<Stamp>>> weighed_;

    /// The rest holds only while nothing changes.
    FactorInputs everything_{.hasClock = true};
    Stamp heldAt_;
    /// By layer, the transform that is in it.
    std::map<Index, Index> held_;
    std::optional<Index> operandKey_;
};

} // namespace tessera::stencil
