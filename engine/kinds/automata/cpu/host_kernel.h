#pragma once

#include "kinds/automata/cpu/host_planes.h"
#include "kinds/automata/kernels/cpu_pass.h"
#include "kinds/automata/rules/rule.h"

#include <memory>
#include <span>

namespace tessera {

/// Some generations from one buffer into the other.
struct HostPass {
    /// Its margin is valid for `depth` times the rule's radius.
    HostPlanes source;
    HostPlanes target;
    Index depth;
    /// The source's.
    Index generation;
    /// Whether cells outside the grid must be kept dead from one generation to the next.
    bool clip;
};

/// Steps one rule on the CPU, on any grid and from any number of threads.
class HostKernel : public Interface {
public:
    struct Shape {
        /// Patches start at a multiple of `alignment` cells, and their width is one too. It is a
        /// multiple of 8, so that no two patches share a byte.
        Size patch;
        Index alignment = 8;
        Index maxDepth = 1;
        /// How many patches one call takes at most.
        Index batch = 1;
        /// For each thread.
        Index scratchBytes = 0;
    };

    virtual Shape shape() const = 0;

    /// A patch may lack any of its first and last rows.
    /// Writes the patches' cells, and nothing but zeros beside the grid. Sets each of `changes` to
    /// a region that holds every cell of the grid whose new state differs from the one that it
    /// overwrote: empty if none does, and the tighter the better. `scratch` is aligned to 64 bytes.
    virtual void stepPatches(const HostPass& pass, std::span<const Region> patches,
                             std::span<Region> changes, std::byte* scratch) const = 0;

    /// A faster way through a grid that is busy all over, if there is one.
    virtual cpu_pass::Kernel* denseKernel() const { return nullptr; }
};

/// The rule's build of kernels/cpu_patches.cpp and, with two states, kernels/cpu_pass.cpp. Null if
/// it has no small circuit.
std::unique_ptr<HostKernel> makeHostCircuitKernel(const Rule& rule, InstructionSet instructionSet);

/// For rules too large for a circuit: it walks the tree, but only for cells whose block changed.
std::unique_ptr<HostKernel> makeHostTreeKernel(const TreeRule& rule);

std::unique_ptr<HostKernel> makeHostRangeKernel(const RangeRule& rule,
                                                InstructionSet instructionSet);

} // namespace tessera
