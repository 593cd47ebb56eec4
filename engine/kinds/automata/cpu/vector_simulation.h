#pragma once

#include "kinds/automata/busy_gauge.h"
#include "kinds/automata/cpu/host_simulation.h"
#include "kinds/automata/cpu/steppers/patch_stepper.h"
#include "kinds/automata/cpu/steppers/tile_stepper.h"
#include "kinds/automata/kernel_choice.h"

namespace tessera {

/// The `serial` and `openmp` backends: large tiles or whole rows while the grid is busy all over
/// and the rule has a kernel for them, and otherwise patches.
class VectorSimulation final : public HostSimulation {
public:
    VectorSimulation(KernelChoice& kernels, const Grid& grid, const Execution& execution);

    Index preferredSteps() const override;
    MemoryUse memory() const override;
    std::vector<Region> occupied() const override;
    bool visitWork(const WorkVisitor& visit) const override;
    void focusOn(const Region& region) override { focus_ = region; }

private:
    std::shared_ptr<const HostKernel> compile(KernelChoice& kernels);
    void lookForDenseKernel();
    Index advanceSome(Index steps, const Interrupt& interrupt) override;
    void edited(const Region& region) override;
    std::vector<bool> rowsKnownEmpty() const override;
    bool choosesPatches(Index patchDepth);
    bool hasRowKernel() const;
    Index stepByRows(Index steps);
    /// Returns the share of the grid that it computed, or nothing if interrupted.
    std::optional<double> stepTiles(TileStepper& tiles, const HostPass& pass, Index stepsAfter,
                                    const Interrupt& interrupt);

    Index radius_;
    Index stepsPerRefresh_;
    std::shared_ptr<const HostKernel> kernel_;
    PatchStepper patches_;
    std::optional<TileStepper> tiles_;
    BusyGauge gauge_;
    bool steppedPatches_ = false;
    /// Outside this, both buffers have always been empty.
    Region reached_;
    Region focus_ = extent();
};

} // namespace tessera
