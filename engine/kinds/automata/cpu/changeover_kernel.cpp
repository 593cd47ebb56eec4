#include "device/early_start.h"
#include "kinds/automata/cpu/small_patch_kernel.h"
#include "kinds/automata/kernel_choice.h"

#include <atomic>
#include <mutex>

namespace tessera {
namespace {

class ChangeoverKernel final : public SmallPatchKernel {
public:
    ChangeoverKernel(const Rule& rule,
                     std::shared_future<std::shared_ptr<const HostKernel>> compiled)
        : general_(makeHostTreeKernel(GeneralTree(rule))), compiled_(std::move(compiled)),
          isTree_(std::holds_alternative<TreeRule>(rule.dynamics)) {}

    cpu_pass::Kernel* denseKernel() const override { return best().denseKernel(); }
    cpu_pass::RowKernel* rowKernel() const override { return best().rowKernel(); }
    void evolve(const cpu_pass::PatchBatch& batch) const override { best().evolve(batch); }

    /// Only the compiler can tell whether a tree has a small circuit.
    bool isBitSliced() const override {
        return !isTree_ || (isReady(compiled_, EarlyStart::kNever) && best().isBitSliced());
    }

private:
    const SmallPatchKernel& best() const {
        if (const SmallPatchKernel* settled = settled_) {
            return *settled;
        }
        if (!isReady(compiled_)) {
            return small(*general_);
        }
        std::call_once(changing_, [this] {
            const std::shared_ptr<const HostKernel> own = lateKernelIn(compiled_);
            settled_ = &small(own ? *own : *general_);
        });
        return *settled_;
    }

    static const SmallPatchKernel& small(const HostKernel& kernel) {
        return dynamic_cast<const SmallPatchKernel&>(kernel);
    }

    std::unique_ptr<HostKernel> general_;
    std::shared_future<std::shared_ptr<const HostKernel>> compiled_;
    bool isTree_;
    mutable std::once_flag changing_;
    mutable std::atomic<const SmallPatchKernel*> settled_ = nullptr;
};

} // namespace

std::unique_ptr<HostKernel>
makeHostChangeoverKernel(const Rule& rule,
                         std::shared_future<std::shared_ptr<const HostKernel>> compiled) {
    return std::make_unique<ChangeoverKernel>(rule, std::move(compiled));
}

} // namespace tessera
