#include "model/simulation.h"

#include "model/alarm.h"

#include <utility>

namespace tessera {
namespace {

constexpr Index kClockPeriod = Index{1} << 62;

} // namespace

void Simulation::setGeneration(const BigCount& generation) {
    generation_ = generation;
    clock_ = generation.modulo(kClockPeriod);
}

Advance Simulation::advance(Index steps, const Interrupt& interrupt) {
    const Alarm alarm({}, interrupt ? Alarm::Earlier::Kept : Alarm::Earlier::Silenced);
    const Interrupt interrupted = [&] { return interrupt && interrupt(); };
    Index done = 0;
    while (done < steps) {
        const Index most = std::min(steps - done, kClockPeriod - 1);
        const Index made = done > 0 && interrupted() ? 0 : advanceSome(most, interrupted);
        if (made == 0) {
            return {done, hasStopped() ? Stop::ByModel : Stop::Interrupted};
        }
        done += made;
        setGeneration(generation_ + made);
    }
    return {done, Stop::Finished};
}

void Simulation::continueCosts(const Simulation& before) {
    const double compile = timings_.compile;
    timings_ = before.timings_;
    timings_.compile += compile;
    work_ = before.work_;
}

Interrupt betweenPasses(const Simulation& simulation, Interrupt wanted) {
    // The first call after the generation has changed is such a moment.
    return [&simulation, wanted = std::move(wanted), seen = simulation.clock()]() mutable {
        return std::exchange(seen, simulation.clock()) != simulation.clock() && wanted();
    };
}

void ChunkedSimulation::save(const RecordSink& sink) const {
    for (Index index = 0; index < chunkCount(); ++index) {
        const Chunk chunk = saveChunk(index);
        sink({Record::Type::Chunk, {index}, rawBytesOf(std::span(chunk))});
    }
}

void ChunkedSimulation::restore(const Record& record) {
    requireUndamaged(record.place.size() == 1);
    restoreChunk(record.place.front(), itemsIn<Chunk::value_type>(record.bytes));
}

void copyState(const Simulation& from, Simulation& to) {
    from.save([&](Record record) {
        to.restore(record.isPacked ? record.unpacked() : std::move(record));
    });
    to.setGeneration(from.generation());
}

} // namespace tessera
