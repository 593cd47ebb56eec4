// The `serial`, `openmp` and `cuda` backends.

#include "base/stopwatch.h"
#include "device/gpu.h"
#include "device/host/processor.h"
#include "device/kernel_cache.h"
#include "kinds/stencils/local_simulation.h"
#include "kinds/stencils/optimiser/optimiser.h"
#include "kinds/stencils/optimiser/tables.h"
#include "kinds/stencils/running/kernel_printer.h"
#include "kinds/stencils/running/pass_tuner.h"
#include "kinds/stencils/running/stage_runner.h"

#include <fmt/format.h>

namespace tessera::stencil {
namespace {

/// A smaller grid steps too quickly to be timed.
constexpr Index kCellsWorthTuning = Index{1} << 20;
/// A pass that takes longer to compile joins the run later.
constexpr EarlyStart::Seconds kTimeToStart{1.0};

std::unique_ptr<StageKernels> kernelsFor(const Program& plain, const Program& program,
                                         const Device& device) {
    const Execution& execution = device.execution();
    if (device.isGpu()) {
        return startCudaStages(plain, program, device);
    }
    return makeHostStages(plain, execution, compileForHost(program, execution));
}

/// It shares the program, since it may still be compiling when the simulation has gone.
PassTuner::Maker passMakerFor(const std::shared_ptr<const Program>& program,
                              const Execution& execution) {
    if (execution.backend == Backend::Cuda) {
        return [program, number = gpu().number](const PassPlan& plan) {
            takeTurnsOnGpus(number);
            return makeCudaPass(*program, plan);
        };
    }
    return [program, execution](const PassPlan& plan) {
        return plan.isWavefront() ? makeWavefrontPass(*program, execution, plan)
                                  : makeHostPass(*program, execution, plan);
    };
}

std::optional<std::filesystem::path>
tuningMemoryOf(const Program& program, const Execution& execution, std::string_view purpose) {
    // Parts that wait for each other would disturb each other's trials.
    if (program.grid.cells() < kCellsWorthTuning || program.cutFrom != Triple{}) {
        return std::nullopt;
    }
    const InstructionSet vectors = execution.instructionSet.value_or(InstructionSet::Sse2);
    return cacheEntryOf(
        cpuKernelsOf(program, vectors),
        fmt::format("{} for {} edges on {} threads of {} with {}", purpose, program.edgeNames,
                    execution.threads,
                    execution.backend == Backend::Cuda ? gpu().name : processorName(),
                    nameOf(vectors)));
}

/// Of a call that was made for this step.
std::optional<Failure> failureOf(std::uint64_t code, Index firstStep) {
    if (code == kNoFailure) {
        return std::nullopt;
    }
    return Failure{firstStep + static_cast<Index>(code / kCodesInStep),
                   static_cast<Index>(code % kCodesInStep / kCodesInStage),
                   static_cast<unsigned>(code % kCodesInStage)};
}

bool allLieWithin(const CellArray& packed, const Bounds& bounds) {
    return packed.visit({}, [&]<class Stored>(const Stored* cells) {
        if constexpr (std::is_integral_v<Stored>) {
            const auto extremes = std::ranges::minmax(std::span(cells, packed.cells()));
            return bounds.contains({extremes.min, extremes.max});
        } else {
            return true;
        }
    });
}

class CompiledSimulation final : public LocalSimulation {
public:
    CompiledSimulation(const std::shared_ptr<const Program>& model, const Execution& execution,
                       const std::vector<PassPlan>& plans, bool withPasses)
        : LocalSimulation(model, execution), plans_(plans),
          optimised_(std::make_shared<const Program>(optimised(program()))),
          tuner_(makeTuner(optimised_)),
          stages_(program(), device(), kernelsFor(program(), *optimised_, device()), withPasses) {
        waitForPass(age_);
    }

    Index preferredSteps() const override { return std::max(1, tuner_->plan().steps); }
    bool isTuning() const override { return !tuner_->settled(); }

    MemoryUse memory() const override { return device().memory(); }
    bool visitWork(const WorkVisitor& visit) const override {
        for (const auto& [cells, thread] : stages_.kernels().shares) {
            visit(cells, thread);
        }
        return !stages_.kernels().shares.empty() || LocalSimulation::visitWork(visit);
    }

    CellArray exposed(const FieldPiece& piece, bool mayWiden) override {
        const int axis = program().dimensions - 1;
        if (const auto slices = mayWiden ? stages_.slicesOf(piece.layer, piece.box.first[axis],
                                                            piece.box.count[axis], placement())
                                         : std::nullopt) {
            return *slices;
        }
        stages_.noteWritten(piece.layer);
        return LocalSimulation::exposed(piece, false);
    }

    bool hasForeignValues() const override { return isOutOfBounds_ || optimised_->bounds.empty(); }
    void expectForeignValues() override { isOutOfBounds_ = !optimised_->bounds.empty(); }

    std::optional<Failure> runRound(Index first, Index count, const RoundEnd& end) override {
        completed({});
        const bool byPass = tuner_->pass() && count % preferredSteps() == 0;
        const Index last = first + count - (byPass ? preferredSteps() : 1);
        if (const std::optional<Failure> failure = runSteps(first, last - first)) {
            return failure;
        }
        bool hasTraded = false;
        const Splitter split = [&](const Call& call, const auto& launch) {
            hasTraded = launchRoundEnd(call, launch, byPass, end);
        };
        const Call call = completed(callFor(last));
        byPass ? stages_.runPass(tuner_->pass(), call, placement(), split)
               : stages_.runStep(call, placement(), split);
        std::optional<Failure> failure = failureOf(stages_.kernels().takeFailure(), last);
        if (byPass && (std::exchange(bandsFailed_, false) || failure)) {
            stages_.undoPass(tuner_->pass());
            failure = runSteps(last, preferredSteps());
        }
        if (!hasTraded) {
            end.pack();
            end.trade();
        }
        return failure;
    }

private:
    CellArray cellsOf(Index component) const override { return stages_.cellsOf(component); }

    std::unique_ptr<PassTuner> makeTuner(const std::shared_ptr<const Program>& kernels) const {
        return std::make_unique<PassTuner>(plans_, passMakerFor(kernels, execution()),
                                           tuningMemoryOf(*kernels, execution(), "plan"));
    }

    /// Frequent reports or frames leave steps over that are too few for a deep pass. A pass of one
    /// step still saves the trips to memory between its stages.
    void noteLeftOver() {
        constexpr int kTimesToIgnore = 2;
        if (timesLeftOver_++ == kTimesToIgnore && plans_.size() > 1 &&
            program().cutFrom == Triple{} && program().stepStages().size() > 1) {
            singles_ = std::make_unique<PassTuner>(
                plansFor(program(), execution().backend, 1), passMakerFor(optimised_, execution()),
                tuningMemoryOf(*optimised_, execution(), "plan of one step"));
        }
    }

    void waitForPass(const Stopwatch& compiling) {
        // Parts agree on their steps, and a lone plan was asked for.
        const bool mayStartWithout = plans_.size() > 1 && program().cutFrom == Triple{};
        tuner_->waitForFirstPass(mayStartWithout ? std::min(kTimeToStart, EarlyStart::patience()) -
                                                       EarlyStart::Seconds(compiling.seconds())
                                                 : EarlyStart::kNever);
        ownTimings().compile += compiling.seconds();
    }

    void noteWritten(Index component, const CellArray& values) override {
        stages_.noteWritten(component);
        isOutOfBounds_ = isOutOfBounds_ || (!optimised_->bounds.empty() && values.cells() > 0 &&
                                            !allLieWithin(values, optimised_->bounds[component]));
    }

    /// With its tables. If a field has been given values that the model cannot make, kernels for
    /// any values are compiled first.
    Call completed(Call call) {
        if (isOutOfBounds_) {
            const Stopwatch compiling;
            const auto general =
                std::make_shared<const Program>(optimised(program(), Trust::Types));
            auto tuner = makeTuner(general);
            stages_.replaceKernels(kernelsFor(program(), *general, device()));
            tuner_ = std::move(tuner);
            singles_.reset();
            timesLeftOver_ = 0;
            optimised_ = general;
            tablesMadeFor_.reset();
            isOutOfBounds_ = false;
            waitForPass(compiling);
        }
        if (auto now = std::pair(settings(), hostValues()); tablesMadeFor_ != now) {
            tables_ = tableEntriesFor(*optimised_, callFor(0));
            tablesMadeFor_ = std::move(now);
        }
        call.tables = tables_;
        return call;
    }

    std::optional<Failure> runStageAlone(Index stage, Index step) override {
        stages_.runStage(stage, completed(callFor(step)), placement());
        return failureOf(stages_.kernels().takeFailure(), step);
    }

    std::optional<Failure> runSteps(Index first, Index count) override {
        const Index end = first + count;
        // It may replace the tuners.
        completed({});
        PassTuner* tuner = tuner_.get();
        if (tuner->pass()) {
            const bool hasLeftOver = count % preferredSteps() != 0;
            first += runPasses(*tuner, first, count);
            if (hasLeftOver) {
                noteLeftOver();
            }
            tuner = singles_.get();
        }
        if (tuner != nullptr && tuner->pass()) {
            first += runPasses(*tuner, first, end - first);
            tuner = nullptr;
        }
        if (first == end) {
            return std::nullopt;
        }
        const Stopwatch spent;
        for (Call call = completed(callFor(first)); call.step < end; ++call.step) {
            stages_.runStep(call, placement());
        }
        const std::uint64_t failure = stages_.kernels().takeFailure();
        if (tuner != nullptr) {
            tuner->note(end - first, spent.seconds());
        }
        return failureOf(failure, first);
    }

    /// Leaves out the halos, which are about to be replaced. Returns whether it has traded them,
    /// which a GPU does between making the bands and waiting for the rest.
    bool launchRoundEnd(Call call, const std::function<void(const Call&)>& launch, bool isPass,
                        const RoundEnd& end) {
        const int axis = program().dimensions - 1;
        const Index all = call.slabEnd;
        const auto make = [&](Index first, Index last) {
            call.slabFirst = first;
            call.slabEnd = last;
            launch(call);
        };
        // A stage's blocks may be several rows thick, and start late by as much.
        const Index first = isPass ? placement().own.first[axis] : 0;
        const Index last = isPass ? placement().own.end(axis) : all;
        const Index lower = placement().own.first[axis] + end.band;
        const Index upper = placement().own.end(axis) - end.band - kMostThreadRows;
        if (!device().isGpu() || axis == 0 || lower >= upper || all < placement().own.end(axis)) {
            make(first, last);
            return false;
        }
        make(first, lower);
        make(upper, last);
        // A pass may fail on cells that nobody needs, and must then be made again before the halos
        // go.
        bandsFailed_ = isPass && stages_.kernels().takeFailure() != kNoFailure;
        if (bandsFailed_) {
            return false;
        }
        end.pack();
        make(lower, upper);
        end.trade();
        return true;
    }

    /// Returns the steps made. A pass does not say exactly what failed, so that one is taken back,
    /// to be made again a block at a time.
    Index runPasses(PassTuner& tuner, Index first, Index count) {
        const Index depth = tuner.plan().steps;
        const Index passes = count / depth;
        if (passes == 0) {
            return 0;
        }
        const Stopwatch spent;
        for (Call call = completed(callFor(first)); call.step < first + passes * depth;
             call.step += depth) {
            stages_.runPass(tuner.pass(), call, placement());
        }
        const std::optional<Failure> failure = failureOf(stages_.kernels().takeFailure(), first);
        const Index made = failure ? (failure->step - first) / depth : passes;
        for (Index pass = made; pass < passes; ++pass) {
            stages_.undoPass(tuner.pass());
        }
        if (made > 0) {
            tuner.note(made * depth, spent.seconds());
        }
        return made * depth;
    }

    std::vector<Tally> tally(Index reduction, const Call& call) const override {
        // Kernels are a cache: remaking them changes nothing that a caller sees.
        // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast)
        return stages_.tally(reduction, const_cast<CompiledSimulation*>(this)->completed(call),
                             placement());
    }

    Stopwatch age_;
    std::vector<PassPlan> plans_;
    std::shared_ptr<const Program> optimised_;
    bool isOutOfBounds_ = false;
    bool bandsFailed_ = false;
    std::optional<std::pair<FieldSettings, std::vector<double>>> tablesMadeFor_;
    TableEntries tables_{};
    /// Before the stages, so that both compile at once.
    std::unique_ptr<PassTuner> tuner_;
    /// For the steps that are left over.
    std::unique_ptr<PassTuner> singles_;
    Index timesLeftOver_ = 0;
    /// Margins are filled when they are first read.
    mutable StageRunner stages_;
};

} // namespace

std::unique_ptr<LocalSimulation>
makeCompiledSimulation(const std::shared_ptr<const Program>& program, const Execution& execution,
                       std::vector<PassPlan> plans) {
    const Device device(execution);
    requireRoom(*program, device, StageRunner::bytesFor(*program, false));
    const bool withPasses =
        std::ranges::max(plans, {}, &PassPlan::steps).steps > 0 &&
        StageRunner::bytesFor(*program, true) <= static_cast<double>(device.room());
    return std::make_unique<CompiledSimulation>(
        program, execution, withPasses ? std::move(plans) : std::vector<PassPlan>(1), withPasses);
}

} // namespace tessera::stencil
