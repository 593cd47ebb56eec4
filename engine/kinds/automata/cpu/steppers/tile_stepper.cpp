#include "kinds/automata/cpu/steppers/tile_stepper.h"

#include "base/stopwatch.h"
#include "device/host/parallel_for.h"

namespace tessera {
namespace {

/// About ten milliseconds of one thread's work.
constexpr Index kBatchesBetweenInterrupts = 40;

} // namespace

TileStepper::TileStepper(cpu_pass::Kernel* kernel, const Execution& execution)
    : kernel_(kernel), automatic_(execution.automatic), team_{execution}, alone_{{.threads = 1}},
      scratch_(execution.threads * cpu_pass::kScratchBytes) {}

void TileStepper::stepBatch(const TilePlan& plan, const HostPass& pass, Index batch,
                            int thread) const {
    const GridLayout& layout = pass.source.layout;
    cpu_pass::Batch work{.tiles = {},
                         .pitch = layout.pitch * Index{sizeof(CellWord)},
                         .depth = pass.depth,
                         .phase = pass.generation % 2,
                         .clip = false,
                         .scratch =
                             scratch_.as<cpu_pass::Byte>() + thread * cpu_pass::kScratchBytes};
    Index index = batch * cpu_pass::kBatchTiles;
    for (cpu_pass::Tile& tile : work.tiles) {
        const bool spare = index >= plan.tileCount();
        const Region cells = plan.tile(spare ? plan.tileCount() - 1 : index++);
        const Region grid = layout.extent.moved(Point{} - cells.origin());
        tile = {.source = pass.source.byteAt(cells.origin(), 0),
                .target = pass.target.byteAt(cells.origin(), 0),
                .bytes = spare ? 0 : cells.width() / 8,
                .rows = cells.height(),
                .gridLeft = grid.left,
                .gridTop = grid.top,
                .gridRight = grid.right,
                .gridBottom = grid.bottom};
        work.clip = work.clip || (pass.clip && !layout.extent.contains(cells.grown(pass.depth)));
    }
    kernel_(&work);
}

bool TileStepper::step(const HostPass& pass, const Region& cells, const Interrupt& interrupt) {
    if (cells != planned_) {
        planned_ = cells;
        team_.plan = TilePlan(cells, team_.execution.threads);
        alone_.plan = automatic_ ? TilePlan(cells, 1) : team_.plan;
    }
    // On a larger grid, the loop itself is governed.
    const bool governs = automatic_ && alone_.plan.batchCount() <= kBatchesBetweenInterrupts;
    team_.execution.automatic = automatic_ && !governs;
    if (!governs) {
        return stepWith(team_, pass, interrupt);
    }
    const Stopwatch spent;
    const double updates = cells.size().area() * static_cast<double>(pass.depth);
    const bool done =
        stepWith(governor_ && governor_->wantsTeam() ? team_ : alone_, pass, interrupt);
    if (governor_) {
        governor_->note(spent.seconds(), updates);
    } else {
        governor_.emplace(spent.seconds() / updates, updates);
    }
    return done;
}

bool TileStepper::stepWith(const Crew& crew, const HostPass& pass, const Interrupt& interrupt) {
    // The batches fall into one share for each thread, and a slice takes a run from every share. So
    // a thread starts on the part of the grid whose memory it touched first.
    const Index batches = crew.plan.batchCount();
    const Index share = ceilDiv(batches, crew.execution.threads);
    stepped_ = crew.plan;
    threads_.resize(batches);
    for (Index done = 0; done < share; done += kBatchesBetweenInterrupts) {
        if (done > 0 && interrupt()) {
            return false;
        }
        const Index run = std::min(kBatchesBetweenInterrupts, share - done);
        parallelFor(crew.execution, run * crew.execution.threads, [&](Index item, int thread) {
            if (const Index batch = item / run * share + done + item % run; batch < batches) {
                stepBatch(crew.plan, pass, batch, thread);
                threads_[batch] = thread;
            }
        });
    }
    return true;
}

void TileStepper::visitWork(const WorkVisitor& visit) const {
    for (Index tile = 0; !threads_.empty() && tile < stepped_.tileCount(); ++tile) {
        visit(boxOf(stepped_.tile(tile)), threads_[tile / cpu_pass::kBatchTiles]);
    }
}

} // namespace tessera
