#include "kinds/automata/cpu/steppers/patch_stepper.h"

#include "device/host/parallel_for.h"

namespace tessera {
namespace {

/// For each thread: a few milliseconds' work for the slowest kernel.
constexpr double kUpdatesBetweenInterrupts = 1 << 23;
/// With more than this share awake, every patch is stepped for some passes, and no changes traced.
constexpr double kNearlyAll = 0.9;
constexpr Index kUntracedPasses = 32;

PatchLattice hostLattice(const Region& extent, const HostKernel::Shape& shape) {
    Region area = extent;
    area.left = floorDiv(extent.left, shape.alignment) * shape.alignment;
    return {area, shape.patch};
}

} // namespace

PatchStepper::PatchStepper(std::shared_ptr<const HostKernel> kernel, const Rule& rule,
                           const Grid& grid, const Execution& execution)
    : kernel_(std::move(kernel)), shape_(kernel_->shape()), grid_(grid), execution_(execution),
      radius_(rule.radius()), emptyStaysEmpty_(rule.keepsEmptySpaceEmpty()),
      lattice_(hostLattice(grid.extent, shape_)), mayBeOccupied_(lattice_.count()),
      awake_(lattice_), stepping_(lattice_) {
    constexpr Index kCacheLine = 64;
    shape_.scratchBytes = (shape_.scratchBytes / kCacheLine + 1) * kCacheLine;
    scratch_ = HostBuffer(execution.threads * shape_.scratchBytes);
}

std::optional<std::vector<Region>> PatchStepper::occupied(const HostPlanes& words) const {
    if (mayBeOccupied_.size() * execution_.threads > lattice_.count() / 2) {
        return std::nullopt;
    }
    std::vector<Region> regions;
    mayBeOccupied_.forEach([&](Index index) {
        if (const Region live =
                liveBoundsIn(words, lattice_.patch(index).intersected(grid_.extent));
            !live.empty()) {
            regions.push_back(live);
        }
    });
    return regions;
}

void PatchStepper::disturb(const Region& region) {
    history_.forget();
    untraced_ = 0;
    if (region.contains(grid_.extent)) {
        mayBeOccupied_.fill();
        return;
    }
    const Index columns = lattice_.columns();
    lattice_.forEachNear(region, 0, grid_, [&](Index column, Index row) {
        mayBeOccupied_.insert(row * columns + column);
    });
}

void PatchStepper::wakeOccupied(const HostPass& pass) {
    const auto cellsOf = [&](Index index) {
        return lattice_.patch(index).intersected(grid_.extent);
    };
    mayBeOccupied_.forEach([&](Index index) {
        if (const Region cells = cellsOf(index);
            isEmpty(pass.source, cells) && isEmpty(pass.target, cells)) {
            mayBeOccupied_.erase(index);
        }
    });
    if (shareOf(mayBeOccupied_.size(), lattice_.count()) > kNearlyAll) {
        awake_.wakeAll();
        return;
    }
    awake_.clear();
    mayBeOccupied_.forEach([&](Index index) {
        const Region cells = cellsOf(index);
        const Region live =
            liveBoundsIn(pass.source, cells).united(liveBoundsIn(pass.target, cells));
        awake_.wakeNear(live, pass.depth * radius_, grid_);
    });
}

void PatchStepper::wakeJoins(Index reach) {
    const auto& [left, top, right, bottom] = grid_.extent;
    for (const Region& side :
         {Region{left, top, right, top + 1}, Region{left, bottom - 1, right, bottom},
          Region{left, top, left + 1, bottom}, Region{right - 1, top, right, bottom}}) {
        if (isAlwaysAwake(side, reach, grid_)) {
            awake_.wakeNear(side, reach, grid_);
        }
    }
}

void PatchStepper::stepListed(const HostPass& pass) {
    changes_.resize(patches_.size());
    const Index count = std::ssize(patches_);
    const Index earlier = std::ssize(threads_);
    threads_.resize(earlier + ceilDiv(count, shape_.batch));
    parallelFor(execution_, ceilDiv(count, shape_.batch), [&](Index batch, int thread) {
        threads_[earlier + batch] = thread;
        const Index first = batch * shape_.batch;
        const Index size = std::min(shape_.batch, count - first);
        kernel_->stepPatches(pass, std::span(patches_).subspan(first, size),
                             std::span(changes_).subspan(first, size),
                             scratch_.as<std::byte>() + thread * shape_.scratchBytes);
    });
    for (const Region& change : changes_) {
        if (tracing_ && !change.empty()) {
            awake_.wakeNear(change, pass.depth * radius_, grid_);
        }
    }
    patches_.clear();
}

std::optional<double> PatchStepper::step(const HostPass& pass, const Interrupt& interrupt) {
    const bool changesTell = history_.changesTell(pass.generation, pass.depth);
    if (!execution_.skip || (!changesTell && !emptyStaysEmpty_)) {
        awake_.wakeAll();
    } else if (!changesTell) {
        wakeOccupied(pass);
    }
    wakeJoins(pass.depth * radius_);
    mayBeOccupied_.insert(awake_.set());
    std::swap(stepping_, awake_);
    awake_.clear();
    const bool busy = stepping_.share() > kNearlyAll;
    if (untraced_ > 0 && execution_.skip) {
        --untraced_;
    } else if (busy && (changesTell || !execution_.skip)) {
        untraced_ = kUntracedPasses;
    }
    // Nothing asks about the changes of a run's first pass.
    tracing_ = untraced_ == 0 && history_.continues(pass.generation, pass.depth);
    if (!tracing_) {
        awake_.wakeAll();
    }

    const auto batches = static_cast<Index>(kUpdatesBetweenInterrupts / shape_.patch.area()) /
                         (pass.depth * shape_.batch);
    const Index portion = std::max<Index>(batches, 2) * shape_.batch * execution_.threads;
    Index stepped = 0;
    computedCells_ = 0;
    threads_.clear();
    bool interrupted = false;
    stepping_.set().forEach([&](Index index) {
        if (!interrupted && std::ssize(patches_) == portion) {
            stepListed(pass);
            interrupted = interrupt();
        }
        if (!interrupted) {
            patches_.push_back(stepping_.cellsOf(index));
            computedCells_ += patches_.back().intersected(grid_.extent).size().area();
            ++stepped;
        }
    });
    if (interrupted) {
        history_.forget();
        return std::nullopt;
    }
    stepListed(pass);
    history_.record(pass.generation, pass.depth);
    return shareOf(stepped, lattice_.count());
}

void PatchStepper::visitWork(const WorkVisitor& visit) const {
    Index stepped = 0;
    stepping_.set().forEach([&](Index index) {
        if (const Index batch = stepped++ / shape_.batch; batch < std::ssize(threads_)) {
            visit(boxOf(stepping_.cellsOf(index).intersected(grid_.extent)), threads_[batch]);
        }
    });
}

} // namespace tessera
