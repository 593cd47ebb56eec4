#include "model/simulation.h"

#include "device/early_start.h"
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

BigCount Simulation::advanceFar(const BigCount& steps, const Interrupt& interrupt) {
    return advanceSome(std::min(steps.clamped(), kClockPeriod - 1), interrupt);
}

Advance Simulation::advance(const BigCount& steps, const Interrupt& interrupt) {
    const Alarm alarm({}, interrupt ? Alarm::Earlier::Kept : Alarm::Earlier::Silenced);
    const Interrupt interrupted = [&] { return interrupt && interrupt(); };
    BigCount done;
    while (done < steps) {
        const double before = timings_.stepping();
        const bool isGeneral = isAwaitingKernel();
        const BigCount made = done > 0 && interrupted() ? 0 : advanceFar(steps - done, interrupted);
        timings_.general += isGeneral ? timings_.stepping() - before : 0;
        if (made == 0) {
            return {done, hasStopped() ? Stop::ByModel : Stop::Interrupted};
        }
        done = done + made;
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
    return [&simulation, wanted = std::move(wanted), seen = simulation.generation()]() mutable {
        const bool isNew = seen != simulation.generation();
        seen = simulation.generation();
        return isNew && wanted();
    };
}

void LensScope::requireCells(const Lens& lens) const {
    if (!reaches_ || lens.shift > 0) {
        throw InputError(reaches_ ? "zoom in first: single cells are far too small to tell apart"
                                  : "only the hash algorithm reaches this far from the origin");
    }
}

void sampleThrough(const Lens& lens, const Simulation& simulation, const Viewport& viewport,
                   Residence residence, Samples& samples) {
    if (const LensScope scope(simulation, lens); scope.reaches()) {
        return simulation.sample(viewport, residence, samples);
    }
    samples = {.viewport = viewport, .host = std::vector<std::uint8_t>(viewport.sampleCount())};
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
    to.takeMemoriesOf(from);
}

} // namespace tessera
