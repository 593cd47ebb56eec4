#pragma once

#include "kinds/stencils/blocks/program_part.h"
#include "kinds/stencils/running/field_layout.h"
#include "kinds/stencils/running/stage_kernels.h"

namespace tessera::stencil {

/// Makes a launch in parts. It is given the call, and what launches that for a slab of its choice.
using Splitter = std::function<void(Call call, const std::function<void(const Call&)>& launch)>;

/// A program's fields on a device, and its stages over them one at a time.
class StageRunner {
public:
    /// Passes need a second copy of all that a step writes.
    static double bytesFor(const Program& program, bool forPasses);

    /// The device must outlive it.
    StageRunner(const Program& program, Device& device, std::unique_ptr<StageKernels> kernels,
                bool forPasses);
    /// For another optimisation of the same program, whose fields lie alike.
    void replaceKernels(std::unique_ptr<StageKernels> kernels) { kernels_ = std::move(kernels); }

    StageKernels& kernels() const { return *kernels_; }
    CellArray cellsOf(Index component) const;
    void noteWritten(Index component) { components_[component].filledAxes = 0; }
    /// The memory of some slices along the last axis, margins and all, for a neighbour to swap its
    /// own for. Nothing if that is no whole number of words.
    std::optional<CellArray> slicesOf(Index component, Index first, Index count,
                                      const Placement& placement);

    /// The placement's origin is added to the call's, so that parts can have parts. The work may
    /// only be queued.
    void runStage(Index stage, const Call& call, const Placement& placement,
                  const Splitter& split = {});
    /// Only the last stage is split. While it is, the fields are already where their new cells will
    /// be.
    void runStep(const Call& call, const Placement& placement, const Splitter& split = {});
    std::vector<Tally> tally(Index reduction, const Call& call, const Placement& placement);

    void runPass(const PassKernel& pass, Call call, const Placement& placement,
                 const Splitter& split = {});
    /// Goes back to before a pass, unless another has written since.
    void undoPass(const PassKernel& pass);

private:
    struct Component {
        FieldLayout layout;
        /// Both at cell 0, 0, 0.
        std::byte* current = nullptr;
        std::byte* spare = nullptr;
        /// Its margins are up to date along so many of the first axes.
        int filledAxes = 0;
    };
    struct Access {
        std::set<Index> read;
        /// Those that the stage writes to their spare.
        std::set<Index> swapped;
        std::vector<std::vector<Index>> copyChains;
        /// Those that only take over another's memory.
        std::set<Index> copies;
    };

    /// The exchanges of memory after a pass, in order.
    std::vector<std::pair<std::byte**, std::byte**>> swapsAfter(const PassKernel& pass);
    void fillMargins(const Component& component, const Placement& placement);
    Call readying(Call call, const Shape& shape, const std::set<Index>& read,
                  const Placement& placement);

    const Program& program_;
    std::unique_ptr<StageKernels> kernels_;
    std::vector<Memory> memory_;
    std::vector<Component> components_;
    /// One for each stage.
    std::vector<Access> accesses_;
    std::set<Index> written_;
    bool isOnGpu_;
};

} // namespace tessera::stencil
