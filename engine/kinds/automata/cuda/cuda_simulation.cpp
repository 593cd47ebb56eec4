
#include "base/stopwatch.h"
#include "device/early_start.h"
#include "kinds/automata/busy_gauge.h"
#include "kinds/automata/cuda/device_simulation.h"
#include "kinds/automata/cuda/patch_scheduler.h"

#include <bit>

namespace tessera {
namespace {

/// Work is queued in portions of about this long, after which an interrupt is heard.
constexpr double kPortionSeconds = 7e-3;
/// Listing the patches to step costs a launch, which a shorter pass would not win back.
constexpr double kShortestSkippingPass = 1e-5;
/// A change anywhere in a patch wakes all eight of its neighbours.
constexpr double kDeviceSpread = 5;

/// Steps the whole grid while it is busy all over, and otherwise only the patches that are awake.
class CudaSimulation final : public DeviceSimulation {
public:
    CudaSimulation(KernelChoice& kernels, const Grid& grid, const Execution& execution)
        : DeviceSimulation(*kernels.rule(), grid, execution), rule_(kernels.rule()),
          radius_(rule_->radius()), stepsPerRefresh_(stepsPerRefresh(*rule_, grid, layout())) {
        const ScopedTimer timer(ownTimings().compile);
        auto [kernel, coming] = kernels.device(grid.edges == Edges::Plane);
        coming_ = std::move(coming);
        adopt(std::move(kernel));
    }

    Index preferredSteps() const override { return kernel_->depthFor(stepsPerRefresh_, 0); }

    MemoryUse memory() const override {
        return {.device = DeviceSimulation::memory().device + (patches_ ? patches_->bytes() : 0)};
    }

    bool visitWork(const WorkVisitor& visit) const override {
        if (!steppedPatches_) {
            visit(boxOf(extent()), 0);
            return true;
        }
        for (const Index patch : patches_->lastQueue(stream())) {
            visit(boxOf(lattice_.patch(patch).intersected(extent())), 0);
        }
        return true;
    }

private:
    static PatchLattice latticeOf(const GridLayout& layout, Size patchSize) {
        Region area = layout.extent;
        area.left = layout.firstWord * kWordCells;
        area.right = area.left + layout.pitch * kWordCells;
        return {area, patchSize};
    }

    void adopt(std::shared_ptr<const DeviceKernel> kernel) {
        kernel_ = std::move(kernel);
        lattice_ = latticeOf(layout(), kernel_->shape().patch);
        skips_ = execution().skip && secondsFor(kernel_->shape().maxDepth) >= kShortestSkippingPass;
        gauge_ = std::make_unique<BusyGauge>(extent(), lattice_.patchSize,
                                             kernel_->shape().breakEven, kDeviceSpread);
        steppedPatches_ = false;
        patches_.reset();
        if (skips_ || !kernel_->hasDensePass()) {
            patches_.emplace(*rule_, shape(), lattice_);
        }
    }

    void edited() override {
        secondsSinceLook_ = kPortionSeconds;
        if (patches_) {
            patches_->disturb();
        }
    }

    /// Roughly, if nothing is skipped.
    double secondsFor(Index steps) const {
        return extent().size().area() * static_cast<double>(steps) / kernel_->shape().rate;
    }

    /// How many of these steps make a portion, in whole passes. A power of two of them, so that
    /// what looks unchanged after a portion is what patches can skip.
    Index portionOf(Index steps, Index depth, double secondsPerPass) const {
        const double passes =
            std::min<double>(kPortionSeconds / secondsPerPass + 1, PatchScheduler::kMostPasses);
        return std::min(steps / depth,
                        static_cast<Index>(std::bit_floor(static_cast<unsigned>(passes)))) *
               depth;
    }

    DevicePass passFrom(Index generation, Index depth) const {
        return {.source = current(),
                .target = next(),
                .layout = layout(),
                .lattice = lattice_,
                .depth = depth,
                .generation = generation,
                .clip = shape().edges == Edges::Plane};
    }

    bool choosesPatches(const PatchScheduler& patches, Index depth) {
        if (patches.history().continues(clock(), depth)) {
            return !patches.history().changesTell(clock(), depth) ||
                   !gauge_->isTooBusy(patches.awakeShare(), clock());
        }
        if (secondsSinceLook_ < kPortionSeconds) {
            return false;
        }
        const bool quiet = gauge_->looksQuiet(signaturesOf(gauge_->samples()), clock());
        secondsSinceLook_ = quiet ? kPortionSeconds : 0;
        return quiet;
    }

    Index stepPatches(PatchScheduler& patches, Index steps, Index depth) {
        // Three passes tell how many patches are awake, and so whether they were the right choice.
        const Index total =
            patches.history().changesTell(clock(), depth)
                ? portionOf(steps, depth,
                            secondsFor(depth) * patches.awakeShare() / kernel_->shape().breakEven)
                : std::min<Index>(steps / depth, 3) * depth;
        for (Index done = 0; done < total; done += depth) {
            const DevicePass pass = passFrom(clock() + done, depth);
            queueMarginRefresh(depth * radius_);
            kernel_->queuePatches(stream(), pass, patches.prepare(stream(), pass));
            makeNextCurrent();
        }
        const double updates = extent().size().area() * static_cast<double>(total);
        const double awakeShare = patches.finish(stream());
        gauge_->notePatches(total, awakeShare);
        addWork({updates, updates * (1 - awakeShare)});
        return total;
    }

    /// A round is as many generations as one refresh of the margin allows. Its passes also step the
    /// part of the margin that the later ones will read.
    Index stepDensely(Index steps, Index depth) {
        const Index total = portionOf(steps, depth, secondsFor(depth));
        const Index longestRound =
            kernel_->hasDensePass() ? stepsPerRefresh_ / depth * depth : depth;
        for (Index done = 0; done < total;) {
            const Index end = std::min(done + longestRound, total);
            queueMarginRefresh((end - done) * radius_);
            if (kernel_->queueWholeRound(stream(), passFrom(clock() + done, end - done))) {
                makeNextCurrent();
                done = end;
            }
            for (; done < end; done += depth) {
                const DevicePass pass = passFrom(clock() + done, depth);
                if (kernel_->hasDensePass()) {
                    kernel_->queueDensePass(
                        stream(), pass, shape().joinsEdges() ? (end - done - depth) * radius_ : 0);
                } else if (patches_) {
                    kernel_->queuePatches(stream(), pass, patches_->everything(stream()));
                }
                makeNextCurrent();
            }
        }
        stream().wait();
        addWork({extent().size().area() * static_cast<double>(total), 0});
        secondsSinceLook_ += secondsFor(total);
        return total;
    }

    Index advanceSome(Index steps, const Interrupt& /*interrupt*/) override {
        if (coming_.valid() && isReady(coming_)) {
            const std::shared_ptr<const DeviceKernel> own =
                lateKernelIn(std::exchange(coming_, {}));
            adopt(own ? own : kernel_);
        }
        const ScopedTimer timer(ownTimings().evolve);
        const Index usable = std::min(steps, stepsPerRefresh_);
        const Index depth = kernel_->depthFor(usable, clock());
        // A single step may be all that stands in the way of deep passes.
        const Index wanted = kernel_->depthFor(usable, clock() + 1) > depth ? 1 : steps;
        steppedPatches_ = skips_ && patches_ && choosesPatches(*patches_, depth);
        if (steppedPatches_) {
            return stepPatches(*patches_, wanted, depth);
        }
        if (patches_) {
            patches_->disturb();
        }
        return stepDensely(wanted, depth);
    }

    std::shared_ptr<const Rule> rule_;
    Index radius_;
    Index stepsPerRefresh_;
    std::shared_ptr<const DeviceKernel> kernel_;
    /// The rule's own, while `kernel_` is a general one.
    ComingKernel<DeviceKernel> coming_;
    PatchLattice lattice_;
    bool skips_ = false;
    bool steppedPatches_ = false;
    std::unique_ptr<BusyGauge> gauge_;
    /// Dense work since the gauge last saw the grid.
    double secondsSinceLook_ = kPortionSeconds;
    std::optional<PatchScheduler> patches_;
};

} // namespace

std::unique_ptr<GridSimulation> makeCudaSimulation(KernelChoice& kernels, const Grid& grid,
                                                   const Execution& execution) {
    return std::make_unique<CudaSimulation>(kernels, grid, execution);
}

} // namespace tessera
