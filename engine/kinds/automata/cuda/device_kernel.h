#pragma once

#include "device/gpu.h"
#include "kinds/automata/kernels/cuda_patch_pass.h"
#include "kinds/automata/rules/general_tree.h"

namespace tessera {

/// Steps one rule on the GPU, on any grid.
class DeviceKernel : public Interface {
public:
    struct Shape {
        /// Its width is a whole number of groups.
        Size patch;
        /// The deepest pass that `queuePatches` can make.
        Index maxDepth = 1;
        /// The rough speed, in cell updates a second, which sizes the portions of queued work.
        double rate = 0;
        /// Looking for changes, patch by patch, pays while less than this share is awake.
        double breakEven = 0.5;
    };

    virtual Shape shape() const = 0;
    /// The deepest pass that it has for no more than this many steps, from this generation.
    virtual Index depthFor(Index steps, Index /*generation*/) const {
        return std::min(steps, shape().maxDepth);
    }

    /// Writes the patches' cells, and nothing but zeros beside the grid.
    virtual void queuePatches(const Stream& stream, const DevicePass& pass,
                              const cuda_pass::PatchQueue& queue) const = 0;

    /// Whether there is a faster way through a grid that is busy all over.
    virtual bool hasDensePass() const { return false; }
    /// Computes the grid's rows, and `marginRows` more above and below.
    virtual void queueDensePass(const Stream& /*stream*/, const DevicePass& /*pass*/,
                                Index /*marginRows*/) const {}
    /// Computes the grid's rows in one pass of any depth that the margin allows, and returns true.
    /// Or does nothing, where dense passes are faster.
    virtual bool queueWholeRound(const Stream& /*stream*/, const DevicePass& /*pass*/) const {
        return false;
    }
};

/// For the kernels that stride over their items, as in kernels/cuda_words.h.
inline constexpr int kStridingThreads = 256;

inline Index stridingBlocks(Index items) {
    constexpr Index kBlocksPerMultiprocessor = 8;
    return std::clamp<Index>(ceilDiv(items, kStridingThreads), 1,
                             kBlocksPerMultiprocessor * gpu().multiprocessors);
}

/// The rule's build of kernels/cuda_pass.cu, for passes with this value of `clip`. Null if the rule
/// has no circuit.
std::unique_ptr<DeviceKernel> makeDeviceCircuitKernel(const Rule& rule, bool clip);

std::unique_ptr<DeviceKernel> makeDeviceTreeKernel(const GeneralTree& rule);

std::unique_ptr<DeviceKernel> makeDeviceRangeKernel(const RangeRule& rule);

} // namespace tessera
