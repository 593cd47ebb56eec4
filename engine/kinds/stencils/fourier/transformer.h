#pragma once

#include "kinds/stencils/compiler/program.h"

namespace tessera::stencil {

class StencilSimulation;

/// Makes a simulation's Fourier operations on the host, and keeps what need not be made again.
/// All of it throws BlowUpError if a factor is not finite.
class Transformer : public Interface {
public:
    /// For the transforms whose layers are of this type. The simulation must outlive it. Throws
    /// MemoryError or UnavailableError.
    static std::unique_ptr<Transformer> of(StencilSimulation& simulation, Storage storage);

    virtual void make(Index transform, Index step) = 0;

    /// Comes before the first stage of `etd`.
    virtual void prepare(const Exponential& exponential, Index step) = 0;
    /// Turns the rate of a stage into the values for the next.
    virtual void finishStage(const Exponential& exponential, Index stage) = 0;
};

} // namespace tessera::stencil
