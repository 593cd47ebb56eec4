#include "device/host/parallel_for.h"
#include "kinds/stencils/running/interpreter.h"
#include "kinds/stencils/running/kernel_printer.h"
#include "kinds/stencils/running/stage_kernels.h"

#include <utility>

namespace tessera::stencil {
namespace {

/// Less would not repay waking a thread.
constexpr Index kTaskCells = 16'384;

class HostStages final : public StageKernels {
public:
    /// Until the module is compiled, `plain` is interpreted.
    HostStages(const Program& plain, Execution execution, ComingModule module)
        : program_(plain), execution_(std::move(execution)), coming_(std::move(module)),
          layouts_(layoutsOf(plain)) {}

    /// The interpreter has no use for margins, but a stage may change over halfway.
    void fillMargins(const MarginCall& call) override {
        const Index share = ceilDiv(kTaskCells, 2 * call.margin * call.innerCount);
        parallelFor(execution_, ceilDiv(call.outerCount, share), [&](Index task, int) {
            fillMarginLines(call, task * share,
                            std::min<Index>((task + 1) * share, call.outerCount));
        });
    }

    bool runStage(Index stage, const Call& call) override {
        const Tasks tasks(program_.stages[stage].shape);
        const bool hasKernels = load();
        const std::string name = hasKernels ? "" : "stage" + std::to_string(stage);
        std::vector<unsigned> causes(execution_.threads, kNoCause);
        shares.resize(execution_.threads > 1 ? tasks.count() : 0);
        parallelFor(execution_, tasks.count(), [&](Index task, int thread) {
            if (!shares.empty()) {
                shares[task] = {tasks.rowsOf(task, program_.stages[stage].shape), thread};
            }
            const DenormalsFlushed flushed;
            Index run = tasks.start(task);
            const Index end = tasks.start(task + 1);
            unsigned cause = kNoCause;
            StageKernel* kernel = hasKernels ? stages_[stage] : arrived<StageKernel>(name);
            for (; kernel == nullptr && run < end; ++run, kernel = arrived<StageKernel>(name)) {
                cause = std::min(cause, interpreterFor(call).runStage(
                                            withoutCopies(program_, program_.stages[stage]),
                                            arraysAt(call.targets), tasks.firstCellOf(run),
                                            tasks.firstCellOf(run + 1)));
            }
            if (run < end) {
                cause = std::min(cause, kernel(call, run, end));
            }
            if (cause < causes[thread]) {
                causes[thread] = cause;
            }
        });
        if (const unsigned cause = std::ranges::min(causes); cause != kNoCause) {
            failure_ = std::min(failure_, call.failureCode(cause));
        }
        return hasKernels && program_.stages[stage].shape.size[0] <= kRunCells;
    }

    unsigned long long* failureWord() override { return &failure_; }
    std::uint64_t takeFailure() override { return std::exchange(failure_, kNoFailure); }

    std::vector<Tally> tally(Index reduction, const Call& call) override {
        const std::string name = "term" + std::to_string(reduction);
        TermKernel* const kernel = load() ? kernelNamed<TermKernel>(name) : nullptr;
        const Tasks tasks(program_.reductions[reduction].shape);
        std::vector<Tally> parts(tasks.count());
        parallelFor(execution_, tasks.count(), [&](Index task, int) {
            const DenormalsFlushed flushed;
            if (TermKernel* const own = kernel != nullptr ? kernel : arrived<TermKernel>(name);
                own == nullptr) {
                parts[task] = interpreterFor(call).tally(program_.reductions[reduction],
                                                         tasks.firstCellOf(tasks.start(task)),
                                                         tasks.firstCellOf(tasks.start(task + 1)));
            } else {
                own(call, tasks.start(task), tasks.start(task + 1), parts[task]);
            }
        });
        return parts;
    }

private:
    using StageKernel = unsigned(const Call&, long long, long long);
    using TermKernel = void(const Call&, long long, long long, Tally&);

    /// A shape's runs, in groups.
    struct Tasks {
        explicit Tasks(const Shape& shape)
            : width(shape.size[0]),
              runs(ceilDiv(shape.size[0], kRunCells) * shape.size[1] * shape.size[2]),
              share(ceilDiv(kTaskCells, std::min<Index>(shape.size[0], kRunCells))) {}

        Index firstCellOf(Index run) const {
            const Index inRow = ceilDiv(width, kRunCells);
            return run / inRow * width + run % inRow * kRunCells;
        }
        Index count() const { return ceilDiv(runs, share); }
        Index start(Index task) const { return std::min(task * share, runs); }

        /// Roughly the cells of a task: its whole rows, or its whole slices.
        Box rowsOf(Index task, const Shape& shape) const {
            const Index height = shape.size[1];
            const Index first = start(task) / ceilDiv(width, kRunCells);
            const Index last = (start(task + 1) - 1) / ceilDiv(width, kRunCells);
            const Index slices = last / height - first / height + 1;
            return slices > 1
                       ? Box{{0, 0, first / height}, {width, height, slices}}
                       : Box{{0, first % height, first / height}, {width, last - first + 1, 1}};
        }

        Index width;
        Index runs;
        Index share;
    };

    /// Throws UnavailableError if the compiler has failed.
    template <class Kernel> Kernel* kernelNamed(const std::string& name) const {
        return coming_.get()->library().function<Kernel>(name.c_str());
    }

    /// For a task, which must not throw. A failure is told by the next `load`.
    template <class Kernel> Kernel* arrived(const std::string& name) const try {
        return isReady(coming_) ? kernelNamed<Kernel>(name) : nullptr;
    } catch (const Error&) {
        return nullptr;
    }

    /// Returns whether the kernels are there.
    bool load() {
        if (stages_.empty() && isReady(coming_)) {
            stages_.reserve(program_.stages.size());
            for (std::size_t index = 0; index < program_.stages.size(); ++index) {
                stages_.push_back(kernelNamed<StageKernel>("stage" + std::to_string(index)));
            }
        }
        return !stages_.empty();
    }

    std::vector<CellArray> arraysAt(std::span<void* const> firsts) const {
        std::vector<CellArray> arrays;
        arrays.reserve(layouts_.size());
        for (const FieldLayout& layout : layouts_) {
            arrays.push_back({static_cast<std::byte*>(firsts[arrays.size()]),
                              program_.layers[arrays.size()].storage, layout.size, layout.stride});
        }
        return arrays;
    }

    Interpreter interpreterFor(const Call& call) const {
        return {program_, call, arraysAt(call.sources)};
    }

    const Program& program_;
    Execution execution_;
    ComingModule coming_;
    std::vector<FieldLayout> layouts_;

    std::vector<StageKernel*> stages_;
    unsigned long long failure_ = kNoFailure;
};

} // namespace

ComingModule compileForHost(const Program& program, const Execution& execution) {
    const InstructionSet vectors = execution.instructionSet.value_or(InstructionSet::Sse2);
    ComingModule module = compileInBackground(
        Compilation::Awaited, [source = cpuKernelsOf(program, vectors), vectors] {
            return std::make_shared<const HostModule>(source, vectors);
        });
    if (isReady(module, EarlyStart::patience())) {
        module.get();
    }
    return module;
}

std::unique_ptr<StageKernels> makeHostStages(const Program& plain, const Execution& execution,
                                             ComingModule module) {
    return std::make_unique<HostStages>(plain, execution, std::move(module));
}

} // namespace tessera::stencil
