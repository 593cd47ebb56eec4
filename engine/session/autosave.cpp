#include "session/autosave.h"

#include "base/log.h"
#include "model/kind.h"
#include "model/saving.h"
#include "session/state_copy.h"

namespace tessera {
namespace {

/// A large grid is saved rarely enough to take one part in this many of a core.
constexpr int kAutosaveRarity = 20;

} // namespace

Autosave::Autosave(std::filesystem::path path, double periodSeconds)
    : path_(std::move(path)), period_(durationOf(periodSeconds)) {}

Clock::time_point Autosave::update(Session& session, const Interrupt& interrupt) {
    if (!session.modified() && !session.hasDraft()) {
        discard();
        return kNever;
    }
    try {
        if (writing_.valid()) {
            if (writing_.wait_for(Clock::duration::zero()) != std::future_status::ready) {
                return Clock::now() + period_;
            }
            readyAt_ =
                std::max(readyAt_, Clock::now() + kAutosaveRarity * writing_.get() - period_);
        }
        if (version_ != session.version() && Clock::now() >= readyAt_) {
            start(session, interrupt);
        }
    } catch (const DeviceError&) {
        throw;
    } catch (const std::exception& error) {
        logProblem(std::string("autosave failed: ") + error.what());
        if (!std::exchange(warned_, true)) {
            session.notify(std::string("autosave failed: ") + error.what());
        }
    }
    return version_ == session.version() && !writing_.valid() ? kNever : readyAt_;
}

void Autosave::start(const Session& session, const Interrupt& interrupt) {
    const Clock::time_point begun = Clock::now();
    readyAt_ = begun + period_;
    const Simulation& simulation = session.simulation();
    const std::shared_ptr<const StateCopy> state = StateCopy::of(simulation, interrupt);
    if (!state) {
        return;
    }
    const std::shared_ptr<const Model>& model = session.timeline().model();
    version_ = session.version();
    cancelled_ = false;
    writing_ = std::async(
        std::launch::async, [this, begun, model, state, generation = simulation.generation(),
                             keys = headerOf(*model, simulation, session.comments())] {
            SnapshotWriter writer(path_, model->kind().facts().snapshot, generation, keys);
            const RecordSink sink = [&](Record record) {
                writer.add(cancelled_ ? throw Cancelled() : std::move(record));
            };
            model->saveInputs(sink);
            std::ranges::for_each(state->packedRecords(), sink);
            writer.commit();
            return Clock::now() - begun;
        });
}

void Autosave::discard() {
    if (std::exchange(version_, std::nullopt)) {
        cancelled_ = true;
        writing_ = {};
        // A file that cannot be removed is only offered for recovery once too often.
        std::error_code ignored;
        std::filesystem::remove(path_, ignored);
    }
}

} // namespace tessera
