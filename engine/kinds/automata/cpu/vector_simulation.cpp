#include "kinds/automata/cpu/vector_simulation.h"
#include "kinds/automata/cpu/steppers/row_stepper.h"

#include "base/stopwatch.h"
#include "kinds/automata/kernels/word_operations.h"

namespace tessera {
namespace {

/// A cell costs this share in a large tile of what it does in a patch.
constexpr double kHostBreakEven = 0.4;
/// Only the neighbours that are near the changes wake.
constexpr double kHostSpread = 1.4;

} // namespace

VectorSimulation::VectorSimulation(KernelChoice& kernels, const Grid& grid,
                                   const Execution& execution)
    : HostSimulation(*kernels.rule(), grid, execution), radius_(kernels.rule()->radius()),
      stepsPerRefresh_(stepsPerRefresh(*kernels.rule(), grid, layout())), kernel_(compile(kernels)),
      patches_(kernel_, *kernels.rule(), grid, execution),
      gauge_(grid.extent, kernel_->shape().patch, kHostBreakEven, kHostSpread) {
    lookForDenseKernel();
    if (grid.joinsEdges() || !execution.skip || !kernels.rule()->keepsEmptySpaceEmpty()) {
        reached_ = grid.extent;
    }
}

std::shared_ptr<const HostKernel> VectorSimulation::compile(KernelChoice& kernels) {
    const ScopedTimer timer(ownTimings().compile);
    return kernels.host(execution().instructionSet.value_or(InstructionSet::Sse2));
}

void VectorSimulation::lookForDenseKernel() {
    if (!tiles_ && kernel_->denseKernel() != nullptr) {
        tiles_.emplace(kernel_->denseKernel(), execution());
    }
}

Index VectorSimulation::preferredSteps() const {
    return std::min(tiles_ ? cpu_pass::kMaxDepth : patches_.maxDepth(), stepsPerRefresh_);
}

MemoryUse VectorSimulation::memory() const {
    return {.host =
                HostSimulation::memory().host + patches_.bytes() + (tiles_ ? tiles_->bytes() : 0)};
}

std::vector<Region> VectorSimulation::occupied() const {
    std::optional<std::vector<Region>> regions = patches_.occupied(current());
    return regions ? std::move(*regions) : HostSimulation::occupied();
}

bool VectorSimulation::visitWork(const WorkVisitor& visit) const {
    if (steppedPatches_) {
        patches_.visitWork(visit);
    } else if (hasRowKernel()) {
        visit(boxOf(extent()), 0);
    } else if (tiles_) {
        tiles_->visitWork(visit);
    }
    return true;
}

std::vector<bool> VectorSimulation::rowsKnownEmpty() const {
    const std::optional<std::vector<Region>> regions = patches_.occupied(current());
    std::vector<bool> empty(regions ? extent().height() : 0, true);
    for (const Region& region : regions.value_or(std::vector<Region>{})) {
        std::fill_n(empty.begin() + (region.top - extent().top), region.height(), false);
    }
    return empty;
}

bool VectorSimulation::choosesPatches(Index patchDepth) {
    if (const bool hasChoice = tiles_ || hasRowKernel(); !hasChoice || !execution().skip) {
        return !hasChoice;
    }
    const ScopedTimer timer(ownTimings().evolve);
    if (patches_.history().continues(clock(), patchDepth)) {
        return !patches_.history().changesTell(clock(), patchDepth) ||
               !gauge_.isTooBusy(patches_.awakeShare(), clock());
    }
    std::vector<std::uint64_t> signatures;
    signatures.reserve(gauge_.samples().size());
    for (const Region& sample : gauge_.samples()) {
        signatures.push_back(signatureOf(current(), sample));
    }
    return gauge_.looksQuiet(signatures, clock());
}

void VectorSimulation::edited(const Region& region) {
    reached_ = reached_.united(region);
    patches_.disturb(region);
}

std::optional<double> VectorSimulation::stepTiles(TileStepper& tiles, const HostPass& pass,
                                                  Index stepsAfter, const Interrupt& interrupt) {
    const Region inner = reached_.empty() ? Region::at(extent().origin(), {1, 1}) : reached_;
    const Region outer = inner.grown(pass.depth).intersected(extent());
    patches_.disturb(outer);
    reached_ = outer;
    const Region needed = outer.intersected(focus_.grown(std::min(stepsAfter, kCoordinateLimit)));
    if (!needed.empty() && !tiles.step(pass, needed, interrupt)) {
        return std::nullopt;
    }
    reached_ = inner;
    for (const Region& side : {Region{outer.left, outer.top, outer.right, inner.top},
                               Region{outer.left, inner.bottom, outer.right, outer.bottom},
                               Region{outer.left, inner.top, inner.left, inner.bottom},
                               Region{inner.right, inner.top, outer.right, inner.bottom}}) {
        reached_ = side.empty() ? reached_ : reached_.united(liveBoundsIn(pass.target, side));
    }
    return outer.size().area() / extent().size().area();
}

bool VectorSimulation::hasRowKernel() const {
    return suitsRowKernel(extent()) && kernel_->rowKernel() != nullptr;
}

Index VectorSimulation::stepByRows(Index steps) {
    const bool wrapsRows = shape().isPlainTorus();
    for (Index step = 0; step < steps; ++step) {
        refreshMargin(wrapsRows ? 0 : 1);
        const ScopedTimer timer(ownTimings().evolve);
        stepRows(kernel_->rowKernel(), execution(), {current(), next(), 1, clock() + step, false},
                 wrapsRows);
        makeNextCurrent();
    }
    edited(extent());
    addWork({extent().size().area() * static_cast<double>(steps), 0});
    return steps;
}

Index VectorSimulation::advanceSome(Index steps, const Interrupt& interrupt) {
    lookForDenseKernel();
    const Index deepest = std::min(steps, preferredSteps());
    const Index patchDepth = std::min(deepest, patches_.maxDepth());
    const bool byPatches = choosesPatches(patchDepth);
    steppedPatches_ = byPatches;
    if (!byPatches && hasRowKernel()) {
        return stepByRows(deepest);
    }
    const HostPass pass{.source = current(),
                        .target = next(),
                        .depth = byPatches ? patchDepth : deepest,
                        .generation = clock(),
                        .clip = shape().edges == Edges::Plane};
    refreshMargin(pass.depth * radius_);

    // What the caller does meanwhile, such as sampling, is no part of the step.
    double away = 0;
    const Interrupt untimed = [&] {
        const ScopedTimer timer(away);
        return interrupt();
    };
    const Stopwatch spent;
    std::optional<double> computed;
    if (byPatches) {
        reached_ = reached_.empty() ? reached_
                                    : reached_.grown(pass.depth * radius_).intersected(extent());
        computed = patches_.step(pass, untimed);
        gauge_.notePatches(pass.depth, computed.value_or(1));
    } else if (tiles_) {
        computed = stepTiles(*tiles_, pass, steps - pass.depth, untimed);
    }
    ownTimings().evolve += spent.seconds() - away;
    if (!computed) {
        return 0;
    }
    const double updates = extent().size().area() * static_cast<double>(pass.depth);
    addWork({updates, updates * (1 - (byPatches ? patches_.computedShare() : *computed))});
    makeNextCurrent();
    return pass.depth;
}

} // namespace tessera
