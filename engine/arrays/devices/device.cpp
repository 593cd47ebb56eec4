#include "arrays/devices/device.h"

#include "arrays/devices/host_device.h"
#include "compute/gpu.h"
#include "compute/host_memory.h"
#include "compute/parallel_for.h"
#include "core/stopwatch.h"

#include <fmt/format.h>

namespace tessera::array {
namespace {

constexpr std::size_t kMostSpares = 16;
/// Cells that one thread clears or copies at a time.
constexpr Index kRun = Index{1} << 15;

void inRuns(const Execution& execution, Index count,
            const std::function<void(Index first, Index count)>& work) {
    parallelFor(execution, ceilDiv(count, kRun),
                [&](Index run, int) { work(run * kRun, std::min(kRun, count - run * kRun)); });
}

} // namespace

Array Device::allocate(const Sizes& sizes, Space space) {
    constexpr double kMostBytes = 0x1p50;
    double bytes = sizeof(Cell);
    for (const Index size : sizes) {
        if (size < 0) {
            throw InputError(fmt::format("an array cannot have a size of {}", size));
        }
        bytes *= static_cast<double>(std::max<Index>(size, 1));
    }
    if (bytes > kMostBytes) {
        requireMemory("this array", bytes, availableHostMemory());
    }
    Array array{sizes};
    if (array.cells() > 0 && space != Space::Local) {
        const std::shared_ptr<Reserved> owner(
            new Reserved(
                spareOrNew(static_cast<Index>(bytes), space == Space::Global && hasOwnMemory())),
            [this](Reserved* released) {
                keepSpare(std::move(*std::unique_ptr<Reserved>(released)));
            });
        array.block = {owner, &owner->address};
    }
    return array;
}

Array Device::zeros(const Sizes& sizes, Space space) {
    Array array = allocate(sizes, space);
    if (array.block) {
        clear(array.address(), array.cells());
    }
    return array;
}

Device::Reserved Device::spareOrNew(Index bytes, bool remote) {
    const auto spare = std::ranges::find_if(spares_, [&](const Reserved& reserved) {
        return reserved.bytes == bytes && reserved.address.remote == remote;
    });
    Reserved found{{nullptr, remote}, bytes};
    if (spare != spares_.end()) {
        found = std::move(*spare);
        spares_.erase(spare);
        return found;
    }
    try {
        found.memory = reserve(bytes, remote);
    } catch (const MemoryError&) {
        for (const Reserved& dropped : spares_) {
            bytesOf(dropped.address.remote) -= dropped.bytes;
        }
        spares_.clear();
        found.memory = reserve(bytes, remote);
    }
    spares_.reserve(kMostSpares);
    found.address.cells = static_cast<Cell*>(found.memory.get());
    bytesOf(remote) += bytes;
    return found;
}

void Device::keepSpare(Reserved released) {
    if (spares_.size() == kMostSpares) {
        bytesOf(spares_.front().address.remote) -= spares_.front().bytes;
        spares_.erase(spares_.begin());
    }
    spares_.push_back(std::move(released));
}

std::shared_ptr<void> Device::reserve(Index bytes, bool /*remote*/) {
    if (bytes < kRun) {
        const auto cells = std::make_shared<std::vector<Cell>>(bytes / sizeof(Cell));
        return {cells, cells->data()};
    }
    requireMemory("this array", static_cast<double>(bytes), availableHostMemory());
    const auto buffer = std::make_shared<HostBuffer>(bytes);
    return {buffer, buffer->as<void>()};
}

void Device::clear(Address cells, Index count) {
    inRuns(execution(), count,
           [&](Index first, Index length) { std::fill_n(cells.cells + first, length, Cell{}); });
}

void Device::copy(Address to, Address from, Index count) {
    inRuns(execution(), count, [&](Index first, Index length) {
        std::copy_n(from.cells + first, length, to.cells + first);
    });
}

void Device::transfer(Address to, Address from, Index count) {
    finish();
    const ScopedTimer timer(timings().transfer);
    copy(to, from, count);
}

Cell Device::fold(Fold fold) {
    std::vector<Cell> level;
    while (fold.count > kLanes) {
        std::vector<Cell> lanes(lanesFor(fold.count));
        inRuns(execution(), std::ssize(lanes), [&](Index first, Index length) {
            for (Index lane = first; lane < first + length; ++lane) {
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

void Device::cancel(bool cancelled) {
    std::atomic_ref(*cancelled_).store(cancelled ? 1 : 0);
}

void Device::throwIfCancelled() const {
    if (isCancelled()) {
        throw Abandoned();
    }
}

void Device::report(const Failure& failure) const {
    if (failure.fault == Fault::Cancelled) {
        throw Abandoned();
    }
    program().fail(failure);
}

std::unique_ptr<Device> makeDevice(const Assignment& assignment) {
    const Backend backend = assignment.execution.backend;
    if (rowOf(backend).home == Home::Workers) {
        throw UnavailableError(
            fmt::format("an array program runs on one machine, and not on {}", nameOf(backend)));
    }
    if (backend == Backend::Reference) {
        return makeReferenceDevice(assignment);
    }
    if (rowOf(backend).home == Home::Host) {
        return std::make_unique<HostDevice>(assignment);
    }
#if TESSERA_WITH_CUDA
    if (gpu().available()) {
        return backend == Backend::Cuda ? makeCudaDevice(assignment) : makeHybridDevice(assignment);
    }
#endif
    throw UnavailableError(fmt::format("{} is unavailable: {}", nameOf(backend), gpu().problem));
}

} // namespace tessera::array
