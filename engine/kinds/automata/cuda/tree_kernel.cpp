#include "kinds/automata/cuda/device_kernel.h"

#include "kinds/automata/kernels/cuda_tree.h"

#include <span>

namespace tessera {
namespace {

class DeviceTreeKernel final : public DeviceKernel {
public:
    DeviceTreeKernel(const TreeRule& rule, unsigned oddRoot)
        : entries_(std::ssize(std::as_bytes(std::span(rule.entries)))),
          tree_{entries_.as<unsigned>(),
                {rule.root, oddRoot},
                static_cast<int>(rule.order.size()),
                {}} {
        Stream().upload(rule.entries.data(), entries_, entries_.size());
        std::ranges::transform(rule.order, std::begin(tree_.offsets), [](Point cell) {
            return static_cast<int>(cell.y * cuda_tree::kPitch + cell.x);
        });
    }

    Shape shape() const override {
        return {{cuda_tree::kPatchWidth, cuda_tree::kPatchHeight}, cuda_tree::kMaxDepth, 1e11, 0.9};
    }

    void queuePatches(const Stream& stream, const DevicePass& pass,
                      const cuda_pass::PatchQueue& queue) const override {
        stream.launch(kernel_, std::min(pass.lattice.count(), blocks_), cuda_tree::kThreads, pass,
                      queue, tree_);
    }

private:
    DeviceModule module_{builtInImage("cuda_tree")};
    GpuKernel kernel_ = module_.kernel("stepTree");
    Index blocks_ = residentBlocks(kernel_, cuda_tree::kThreads);
    DeviceBuffer entries_;
    cuda_tree::Tree tree_;
};

} // namespace

std::unique_ptr<DeviceKernel> makeDeviceTreeKernel(const GeneralTree& rule) {
    return std::make_unique<DeviceTreeKernel>(rule.tree, rule.oddRoot);
}

} // namespace tessera
