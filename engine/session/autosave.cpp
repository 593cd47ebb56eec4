#include "session/autosave.h"

#include "base/errors.h"
#include "kinds/membranes/membrane_model.h"
#include "session/snapshot.h"

#include <utility>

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
        if (!std::exchange(warned_, true)) {
            session.notify(std::string("autosave failed: ") + error.what());
        }
    }
    return version_ == session.version() && !writing_.valid() ? kNever : readyAt_;
}

void Autosave::start(const Session& session, const Interrupt& interrupt) {
    const Clock::time_point begun = Clock::now();
    readyAt_ = begun + period_;
    const Model& model = *session.timeline().model();
    // A family's state is only its step: restoring a copy would take as long as running it again.
    if (model.membranes() != nullptr && model.membranes()->family() != nullptr) {
        saveState(path_, model, session.simulation(), {});
        version_ = session.version();
        return;
    }
    auto snapshot = takeSnapshot(session.timeline().model(), session.simulation(), interrupt);
    if (!snapshot) {
        return;
    }
    snapshot->comments = session.comments();
    version_ = session.version();
    cancelled_ = false;
    writing_ = std::async(std::launch::async, [this, begun, state = std::move(*snapshot)] {
        const auto copy = state.start({.backend = Backend::Reference});
        saveState(path_, *state.model, *copy, state.comments,
                  [this](double) { return cancelled_.load(); });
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
