#pragma once

#include "kinds/automata/cpu/host_kernel.h"
#include "kinds/automata/kernels/cpu_patches.h"

namespace tessera {

/// Carries patches to and from the form of kernels/cpu_patches.h, for rules on the 3x3 block.
class SmallPatchKernel : public HostKernel {
public:
    Shape shape() const final;
    void stepPatches(const HostPass& pass, std::span<const Region> patches,
                     std::span<Region> changes, std::byte* scratch) const final;
    /// Whether a circuit steps many cells at once. Otherwise each is looked up.
    virtual bool isBitSliced() const { return false; }
    virtual void evolve(const cpu_pass::PatchBatch& batch) const = 0;
};

} // namespace tessera
