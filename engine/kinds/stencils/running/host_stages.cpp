#include "device/host/parallel_for.h"
#include "kinds/stencils/running/kernel_printer.h"
#include "kinds/stencils/running/stage_kernels.h"

#include <utility>

namespace tessera::stencil {
namespace {

/// Less would not repay waking a thread.
constexpr Index kTaskCells = 16'384;

class HostStages final : public StageKernels {
public:
    HostStages(const Program& program, Execution execution,
               std::shared_ptr<const HostModule> module)
        : program_(program), execution_(std::move(execution)), module_(std::move(module)),
          fillMargins_(module_->library().function<MarginKernel>("fillMargins")) {
        for (std::size_t index = 0; index < program.stages.size(); ++index) {
            stages_.push_back(module_->library().function<StageKernel>(
                ("stage" + std::to_string(index)).c_str()));
        }
    }

    void fillMargins(const MarginCall& call) override {
        const Index share = ceilDiv(kTaskCells, 2 * call.margin * call.innerCount);
        parallelFor(execution_, ceilDiv(call.outerCount, share), [&](Index task, int) {
            fillMargins_(call, task * share, std::min<Index>((task + 1) * share, call.outerCount));
        });
    }

    bool runStage(Index stage, const Call& call) override {
        const Tasks tasks(program_.stages[stage].shape);
        std::vector<unsigned> causes(execution_.threads, kNoCause);
        shares.resize(execution_.threads > 1 ? tasks.count() : 0);
        parallelFor(execution_, tasks.count(), [&](Index task, int thread) {
            if (!shares.empty()) {
                shares[task] = {tasks.rowsOf(task, program_.stages[stage].shape), thread};
            }
            const DenormalsFlushed flushed;
            if (const unsigned cause =
                    stages_[stage](call, tasks.start(task), tasks.start(task + 1));
                cause < causes[thread]) {
                causes[thread] = cause;
            }
        });
        if (const unsigned cause = std::ranges::min(causes); cause != kNoCause) {
            failure_ = std::min(failure_, call.failureCode(cause));
        }
        return program_.stages[stage].shape.size[0] <= kRunCells;
    }

    unsigned long long* failureWord() override { return &failure_; }
    std::uint64_t takeFailure() override { return std::exchange(failure_, kNoFailure); }

    std::vector<Tally> tally(Index reduction, const Call& call) override {
        auto* kernel =
            module_->library().function<TermKernel>(("term" + std::to_string(reduction)).c_str());
        const Tasks tasks(program_.reductions[reduction].shape);
        std::vector<Tally> parts(tasks.count());
        parallelFor(execution_, tasks.count(), [&](Index task, int) {
            const DenormalsFlushed flushed;
            kernel(call, tasks.start(task), tasks.start(task + 1), parts[task]);
        });
        return parts;
    }

private:
    using MarginKernel = void(const MarginCall&, long long, long long);
    using StageKernel = unsigned(const Call&, long long, long long);
    using TermKernel = void(const Call&, long long, long long, Tally&);

    /// A shape's runs, in groups.
    struct Tasks {
        explicit Tasks(const Shape& shape)
            : runs(ceilDiv(shape.size[0], kRunCells) * shape.size[1] * shape.size[2]),
              share(ceilDiv(kTaskCells, std::min<Index>(shape.size[0], kRunCells))) {}

        Index count() const { return ceilDiv(runs, share); }
        Index start(Index task) const { return std::min(task * share, runs); }

        /// Roughly the cells of a task: its whole rows, or its whole slices.
        Box rowsOf(Index task, const Shape& shape) const {
            const auto [width, height, depth] = shape.size;
            const Index first = start(task) / ceilDiv(width, kRunCells);
            const Index last = (start(task + 1) - 1) / ceilDiv(width, kRunCells);
            const Index slices = last / height - first / height + 1;
            return slices > 1
                       ? Box{{0, 0, first / height}, {width, height, slices}}
                       : Box{{0, first % height, first / height}, {width, last - first + 1, 1}};
        }

        Index runs;
        Index share;
    };

    const Program& program_;
    Execution execution_;
    std::shared_ptr<const HostModule> module_;
    MarginKernel* fillMargins_;
    std::vector<StageKernel*> stages_;
    unsigned long long failure_ = kNoFailure;
};

} // namespace

std::shared_ptr<const HostModule> compileForHost(const Program& program,
                                                 const Execution& execution) {
    const InstructionSet instructionSet = execution.instructionSet.value_or(InstructionSet::Sse2);
    return std::make_shared<const HostModule>(cpuKernelsOf(program, instructionSet),
                                              instructionSet);
}

std::unique_ptr<StageKernels> makeHostStages(const Program& program, const Execution& execution,
                                             std::shared_ptr<const HostModule> module) {
    return std::make_unique<HostStages>(program, execution, std::move(module));
}

} // namespace tessera::stencil
