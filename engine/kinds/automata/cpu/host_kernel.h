#pragma once

#include "kinds/automata/cpu/host_planes.h"
#include "kinds/automata/kernels/cpu_rows.h"
#include "kinds/automata/rules/general_tree.h"

#include <future>
#include <memory>
#include <span>

namespace tessera {

/// One pass on the CPU, which makes `depth` generations from one buffer into the other.
struct HostPass {
    /// Its margin is valid for `depth` times the rule's radius.
    HostPlanes source;
    HostPlanes target;
    Index depth;
    /// The generation that the source holds.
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

    /// Steps some patches, each of which may lack rows at its top and bottom. It writes their
    /// cells, and only zeros beside the grid. Each of `changes` becomes a region, as tight as can
    /// be, that holds every grid cell whose new state differs from the one that it overwrote, and
    /// is empty if none does. `scratch` is aligned to 64 bytes.
    virtual void stepPatches(const HostPass& pass, std::span<const Region> patches,
                             std::span<Region> changes, std::byte* scratch) const = 0;

    /// A faster way through a grid that is busy all over, if there is one yet.
    virtual cpu_pass::Kernel* denseKernel() const { return nullptr; }
    /// Likewise, for a grid of a few long rows.
    virtual cpu_pass::RowKernel* rowKernel() const { return nullptr; }
};

/// The rule's build of kernels/cpu_patches.cpp, cpu_rows.cpp and, with two states,
/// kernels/cpu_pass.cpp. Null if it has no small circuit.
std::unique_ptr<HostKernel> makeHostCircuitKernel(const Rule& rule, InstructionSet instructionSet);

/// For rules too large for a circuit: it walks the tree, but only for cells whose block changed.
std::unique_ptr<HostKernel> makeHostTreeKernel(const GeneralTree& rule);

/// Walks the rule's tree until `compiled` has a circuit, if it ever does.
std::unique_ptr<HostKernel>
makeHostChangeoverKernel(const Rule& rule,
                         std::shared_future<std::shared_ptr<const HostKernel>> compiled);

std::unique_ptr<HostKernel> makeHostRangeKernel(const RangeRule& rule,
                                                InstructionSet instructionSet);

} // namespace tessera
