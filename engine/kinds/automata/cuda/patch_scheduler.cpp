#include "kinds/automata/cuda/patch_scheduler.h"

#include <cmath>
#include <numeric>

namespace tessera {

PatchScheduler::PatchScheduler(const Rule& rule, const Grid& grid, const PatchLattice& lattice)
    : grid_(grid), lattice_(lattice), radius_(rule.radius()),
      emptyStaysEmpty_(rule.keepsEmptySpaceEmpty()), module_(builtInImage("cuda_wake")),
      changed_(lattice.count()), queuedFor_(lattice.count() * Index{sizeof passNumber_}),
      queue_(lattice.count() * Index{sizeof(Index)}), counts_(kMostPasses * Index{sizeof(Index)}) {
    const Stream stream;
    stream.clear(queuedFor_);
    stream.wait();
}

Index PatchScheduler::bytes() const {
    return changed_.size() + queuedFor_.size() + queue_.size() + counts_.size();
}

Waking PatchScheduler::wakingFor(Index depth, Index slot) {
    return {.lattice = lattice_,
            .grid = grid_,
            .reach = depth * radius_,
            .changed = changed_.as<unsigned char>(),
            .queuedFor = queuedFor_.as<unsigned long long>(),
            .passNumber = ++passNumber_,
            .queue = queue_.as<cuda_pass::Index>(),
            .count = counts_.as<cuda_pass::Index>() + slot};
}

void PatchScheduler::queueWaking(const Stream& stream, GpuKernel kernel,
                                 const Waking& waking) const {
    stream.launch(kernel, stridingBlocks(lattice_.count()), kStridingThreads, waking);
}

cuda_pass::PatchQueue PatchScheduler::everything(const Stream& stream) {
    const Waking waking = wakingFor(0, 0);
    if (!std::exchange(listsEverything_, true)) {
        queueWaking(stream, wakeAll_, waking);
    }
    return {waking.queue, waking.count, nullptr};
}

cuda_pass::PatchQueue PatchScheduler::prepare(const Stream& stream, const DevicePass& pass) {
    const Waking waking = wakingFor(pass.depth, unfinished_);
    listsEverything_ = false;
    if (unfinished_++ == 0) {
        stream.clear(counts_);
    }
    if (history_.changesTell(pass.generation, pass.depth)) {
        queueWaking(stream, wakeNearChanges_, waking);
    } else if (emptyStaysEmpty_) {
        stream.clear(changed_);
        stream.launch(markOccupied_, stridingBlocks(wordsIn(lattice_.area)), kStridingThreads, pass,
                      waking.changed);
        queueWaking(stream, wakeNearChanges_, waking);
    } else {
        queueWaking(stream, wakeAll_, waking);
    }
    history_.record(pass.generation, pass.depth);
    return {waking.queue, waking.count, waking.changed};
}

double PatchScheduler::finish(const Stream& stream) {
    std::vector<Index> counts(static_cast<std::size_t>(std::exchange(unfinished_, 0)));
    stream.download(counts_, counts.data(), std::ssize(counts) * Index{sizeof(Index)});
    awakeShare_ = shareOf(counts.back(), lattice_.count());
    return shareOf(std::reduce(counts.begin(), counts.end()),
                   lattice_.count() * std::ssize(counts));
}

std::vector<Index> PatchScheduler::lastQueue(const Stream& stream) const {
    std::vector<Index> patches(std::llround(awakeShare_ * static_cast<double>(lattice_.count())));
    stream.download(queue_, patches.data(), std::ssize(patches) * Index{sizeof(Index)});
    return patches;
}

} // namespace tessera
