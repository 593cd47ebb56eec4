#include "kinds/arrays/executors/executor.h"

#include "device/gpu.h"
#include "device/host/parallel_for.h"
#include "kinds/arrays/executors/host_executor.h"

#include "device/host/processor.h"
#include <fmt/format.h>

namespace tessera::array {
namespace {

/// Loops make arrays of the same sizes again and again.
constexpr std::size_t kMostSpares = 16;
/// Cells that one thread folds at a time.
constexpr Index kRun = Index{1} << 15;

Execution onHost(Execution execution) {
    execution.backend = Backend::OpenMp;
    return execution;
}

} // namespace

Executor::Executor(Assignment assignment, std::function<Memory(Index)> hostSource)
    : assignment_(std::move(assignment)),
      host_(onHost(execution()), {.spares = kMostSpares, .hostSource = std::move(hostSource)}) {
    if (execution().backend == Backend::Cuda) {
        gpu_.emplace(execution(), Device::Policy{.spares = kMostSpares});
    }
}

Array Executor::allocate(const Sizes& sizes, Space space) {
    constexpr double kMostBytes = 0x1p50;
    double bytes = sizeof(Cell);
    for (const Index size : sizes) {
        if (size < 0) {
            throw InputError(fmt::format("an array cannot have a size of {}", size));
        }
        bytes *= static_cast<double>(std::max<Index>(size, 1));
    }
    if (bytes > kMostBytes) {
        host_.requireRoom("this array", bytes);
    }
    Array array{sizes};
    if (array.cells() > 0 && space != Space::Local) {
        const bool remote = space == Space::Global && gpu_;
        const Memory memory = (remote ? *gpu_ : host_).allocate("this array", bytes);
        const auto owner = std::make_shared<std::pair<Address, Memory>>(
            Address{static_cast<Cell*>(memory.get()), remote}, memory);
        array.block = {owner, &owner->first};
    }
    return array;
}

Execution Executor::hostExecution() const {
    return rowOf(execution().backend).home == Home::Host ? execution()
                                                         : resolved({.backend = Backend::OpenMp});
}

Array Executor::zeros(const Sizes& sizes, Space space) {
    Array array = allocate(sizes, space);
    if (array.block) {
        deviceOf(array.block->remote)
            .clear(array.block->cells, array.cells() * Index{sizeof(Cell)});
    }
    return array;
}

void Executor::copy(Address to, Address from, Index count) const {
    const Device& device = deviceOf(to.remote || from.remote);
    const Index bytes = count * Index{sizeof(Cell)};
    if (to.remote == from.remote) {
        device.copy(to.cells, from.cells, bytes);
    } else {
        device.transfer(to.cells, from.cells, bytes);
    }
}

void Executor::transfer(Address to, Address from, Index count) {
    finish();
    const ScopedTimer timer(timings().transfer);
    copy(to, from, count);
}

Cell Executor::fold(Fold fold) {
    std::vector<Cell> level;
    while (fold.count > kLanes) {
        std::vector<Cell> lanes(lanesFor(fold.count));
        parallelFor(execution(), ceilDiv(std::ssize(lanes), kRun), [&](Index run, int) {
            for (Index lane = run * kRun; lane < std::min((run + 1) * kRun, std::ssize(lanes));
                 ++lane) {
                lanes[lane] = fold.lane(lane);
            }
        });
        level = std::move(lanes);
        fold.cells = level.data();
        fold.count = std::ssize(level);
    }
    Cell total = fold.cells[0];
    for (Index at = 1; at < fold.count; ++at) {
        total = combine(fold.reduction, fold.real, total, fold.cells[at]);
    }
    return total;
}

void Executor::cancel(bool cancelled) {
    std::atomic_ref(*cancelled_).store(cancelled ? 1 : 0);
}

void Executor::throwIfCancelled() const {
    if (isCancelled()) {
        throw Abandoned();
    }
}

void Executor::report(const Failure& failure) const {
    if (failure.fault == Fault::Cancelled) {
        throw Abandoned();
    }
    program().fail(failure);
}

std::unique_ptr<Executor> makeExecutor(const Assignment& assignment) {
    const Backend backend = assignment.execution.backend;
    if (rowOf(backend).home == Home::Workers) {
        throw UnavailableError(
            fmt::format("an array program runs on one machine, and not on {}", nameOf(backend)));
    }
    if (backend == Backend::Reference) {
        return makeReferenceExecutor(assignment);
    }
    if (rowOf(backend).home == Home::Host) {
        return std::make_unique<HostExecutor>(assignment);
    }
    if (gpu().available()) {
        return backend == Backend::Cuda ? makeCudaExecutor(assignment)
                                        : makeHybridExecutor(assignment);
    }
    throw UnavailableError(fmt::format("{} is unavailable: {}", nameOf(backend), gpu().problem));
}

} // namespace tessera::array
