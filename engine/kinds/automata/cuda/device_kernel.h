#pragma once

#include "device/gpu_runtime.h"
#include "kinds/automata/kernels/cuda_patch_pass.h"

namespace tessera {

/// Steps one rule on the GPU, on any grid.
class DeviceKernel {
public:
    struct Shape {
        /// Its width is a whole number of groups.
        Size patch;
        /// Of `queuePatches`.
        Index maxDepth = 1;
        /// Roughly, in cell updates a second. It sizes the portions of queued work.
        double rate = 0;
        /// Looking for changes, patch by patch, pays while less than this share is awake.
        double breakEven = 0.5;
    };

    DeviceKernel() = default;
    DeviceKernel(const DeviceKernel&) = delete;
    DeviceKernel& operator=(const DeviceKernel&) = delete;
    virtual ~DeviceKernel() = default;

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

} // namespace tessera
