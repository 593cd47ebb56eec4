#include "session/past/timeline.h"

#include "base/stopwatch.h"
#include "base/text.h"
#include "device/host/host_memory.h"
#include "distribute/backends.h"
#include "model/capabilities.h"
#include "session/state_copy.h"

#include <fmt/format.h>

namespace tessera {
namespace {

/// Snapshots take at most one part in this many of the time.
constexpr double kSnapshotRarity = 50;
constexpr double kShortestReplaySeconds = 0.1;
constexpr double kCopiedBytesPerSecond = 2e9;

Interrupt waitingOn(const Progress& progress) {
    return [&progress] { return progress && progress(0); };
}

} // namespace

Timeline::Timeline(Scenario start, const Execution& execution, Index budgetBytes,
                   const Progress& progress)
    : history_(std::move(start), budgetBytes), execution_(execution) {
    adopt(instantiateOrFallBack(*model(), execution, notices_, waitingOn(progress)));
    history_.snapshotAt(0).applyTo(*simulation_, waitingOn(progress));
}

std::vector<std::string> Timeline::takeNotices() {
    return std::exchange(notices_, {});
}

void Timeline::switchTo(const Execution& execution, const Progress& progress) {
    if (essentialsOf(execution) != essentialsOf(execution_)) {
        std::unique_ptr<Simulation> next;
        try {
            next = model()->instantiate(execution, waitingOn(progress));
            copyState(*simulation_, *next);
        } catch (const DeviceError& error) {
            // Nothing is lost unless the present device failed, in which case this throws again.
            simulation_->checksum();
            throw Error(error.what());
        }
        adopt(std::move(next));
    }
    execution_ = execution;
}

Advance Timeline::advance(const BigCount& steps, const Interrupt& interrupt) {
    const double before = simulation_->timings().stepping();
    const Index cursor = history_.cursor();
    retracing_ =
        retracing_ && cursor < history_.last() && history_.at(cursor + 1).kind == Event::Kind::Run;
    const BigCount allowed =
        retracing_ ? std::min(steps, history_.at(cursor + 1).generation - simulation_->generation())
                   : steps;
    const auto settle = [&, first = simulation_->generation()] {
        if (simulation_->generation() > first) {
            const double seconds = simulation_->timings().stepping() - before;
            retracing_ ? history_.moveTo(history_.seamAfter(cursor, simulation_->generation()))
                       : history_.addRun(simulation_->generation(), seconds,
                                         simulation_->running().backend);
            noteSpeed(seconds / (simulation_->generation() - first).nearestDouble());
        }
        if (simulation_->isMidStep()) {
            rebuild(history_.cursor(), {});
        }
    };
    try {
        Advance made = simulation_->advance(allowed, interrupt);
        settle();
        retraceEdits();
        return made;
    } catch (const BlowUpError& error) {
        if (!error.step) {
            settle();
            throw;
        }
        rebuild(history_.cursor(), {});
        advance(*error.step - 1 - simulation_->clock());
        throw;
    } catch (const DeviceError&) {
        throw;
    } catch (...) {
        // The steps before the one that failed still stand.
        settle();
        throw;
    }
}

void Timeline::edit(std::string label, Edit edit, Index stroke) try {
    const Stopwatch spent;
    if (Edit::Outcome outcome = edit.apply(*simulation_); outcome.changed) {
        history_.add({.kind = Event::Kind::Edit,
                      .label = std::move(label),
                      .model = model(),
                      .generation = simulation_->generation(),
                      .seconds = spent.seconds(),
                      .edit = std::move(edit),
                      .inverse = std::move(outcome.inverse)},
                     stroke);
    }
} catch (const BlowUpError&) {
    rebuild(history_.cursor(), {});
    throw;
}

void Timeline::change(std::string label, std::shared_ptr<const Model> model, Index stroke) {
    const Stopwatch spent;
    if (model->runsLike(*this->model())) {
        model->configure(*simulation_);
    } else {
        auto [next, notice] = carriedOver(*simulation_, *this->model(), *model, execution_);
        adopt(std::move(next));
        notices_.insert(notices_.end(), notice.empty() ? 0 : 1, notice);
    }
    history_.add({.kind = Event::Kind::Change,
                  .label = std::move(label),
                  .model = std::move(model),
                  .generation = simulation_->generation(),
                  .seconds = spent.seconds()},
                 stroke);
}

void Timeline::restart(std::string label, Scenario start) {
    adopt(started(start, execution_));
    Event event{.kind = Event::Kind::Start,
                .label = std::move(label),
                .model = start.model,
                .generation = start.generation};
    event.snapshot = std::move(start);
    history_.add(std::move(event));
}

void Timeline::retraceEdits() {
    const auto isNext = [this](Event::Kind kind) {
        return history_.cursor() < history_.last() &&
               history_.at(history_.cursor() + 1).kind == kind;
    };
    while (retracing_ && (isNext(Event::Kind::Edit) || isNext(Event::Kind::Change))) {
        seek(history_.cursor() + 1, {});
    }
}

void Timeline::scrubTo(const BigCount& generation, const Progress& progress) {
    const Index position = history_.latestUpTo(generation);
    const bool isWithinRun =
        position < history_.stretch().second && history_.at(position).generation < generation;
    seek(isWithinRun ? history_.seamAfter(position, generation) : position, progress);
    retracing_ = true;
}

void Timeline::replay(BigCount from, const BigCount& every, const Viewer& show,
                      const Interrupt& interrupt) {
    const Index last = history_.stretch().second;
    Index position = history_.latestUpTo(from);
    std::unique_ptr<Simulation> state =
        position == history_.cursor() ? started(present(), replaying())
                                      : replayed(position, [&](double) { return interrupt(); });
    for (BigCount due = std::move(from); state && !interrupt();) {
        const Event* next = position < last ? &history_.at(position + 1) : nullptr;
        if (next != nullptr && next->generation == state->generation()) {
            reenact(++position, state);
        } else if (state->generation() >= due || state->hasStopped()) {
            if (!show(*state, *history_.at(position).model) || state->hasStopped()) {
                return;
            }
            due = due + every;
        } else if (state
                       ->advance((next != nullptr ? std::min(due, next->generation) : due) -
                                     state->generation(),
                                 interrupt)
                       .stop == Stop::Interrupted) {
            break;
        }
    }
    throw Cancelled();
}

void Timeline::reenact(Index position, std::unique_ptr<Simulation>& state) {
    const Event& event = history_.at(position);
    const Model& before = *history_.at(position - 1).model;
    if (event.kind == Event::Kind::Edit) {
        event.edit.apply(*state);
    } else if (event.kind == Event::Kind::Change && event.model->runsLike(before)) {
        event.model->configure(*state);
    } else if (event.kind == Event::Kind::Change) {
        state = carriedOver(*state, before, *event.model, replaying()).first;
    }
}

void Timeline::undo(const Progress& progress) {
    retracing_ = false;
    seek(history_.undoPosition(), progress);
    noteIfHistoryEnds();
}

void Timeline::redo(const Progress& progress) {
    retracing_ = false;
    seek(history_.redoPosition(), progress);
}

void Timeline::rewindTo(const BigCount& generation, const Progress& progress) {
    retracing_ = false;
    const Index position = history_.positionOf(std::max(generation, history_.at(0).generation));
    const auto* code = model()->as<SourceCode>();
    if (code != nullptr &&
        history_.at(position).model->expect<SourceCode>().text() != code->text()) {
        restartFrom(position, progress);
    } else {
        seek(position, progress);
    }
    noteIfHistoryEnds();
}

void Timeline::restartFrom(Index position, const Progress& progress) {
    const std::unique_ptr<Simulation> past = replayed(position, progress);
    if (!past) {
        return;
    }
    std::unique_ptr<Simulation> next = carriedOver(*past, *history_.at(position).model, *model(),
                                                   execution_, Model::Inherited::Changes)
                                           .first;
    history_.add({.kind = Event::Kind::Start,
                  .label = "Go Back",
                  .model = model(),
                  .generation = next->generation(),
                  .snapshot = takeSnapshot(model(), *next)});
    adopt(std::move(next));
}

void Timeline::snapshotIfDue(const Interrupt& interrupt) {
    const double bytes = simulation_->stateBytes();
    const double cost = std::max(snapshotSeconds_, bytes / kCopiedBytesPerSecond);
    // Without snapshots, states are recomputed from the start.
    if (2 * bytes > static_cast<double>(history_.budget()) ||
        !history_.wantsSnapshot(std::max(kShortestReplaySeconds, kSnapshotRarity * cost)) ||
        2 * bytes > static_cast<double>(availableHostMemory())) {
        return;
    }
    snapshotNow(interrupt);
}

void Timeline::snapshotNow(const Interrupt& interrupt) {
    const Stopwatch spent;
    if (auto snapshot = takeSnapshot(model(), *simulation_, interrupt)) {
        history_.addSnapshot(std::move(*snapshot));
        snapshotSeconds_ = spent.seconds();
    }
}

void Timeline::recover(const Progress& progress) {
    const Index snapshot = history_.snapshotBefore(history_.cursor());
    Index target = history_.cursor();
    while (target > snapshot && history_.at(target).kind == Event::Kind::Run) {
        --target;
    }
    execution_.backend = Backend::OpenMp;
    fastest_.reset();
    retracing_ = false;
    adopt(started(history_.snapshotAt(snapshot), execution_));
    history_.moveTo(snapshot);
    seek(target, progress);
}

void Timeline::seek(Index position, const Progress& progress) {
    if (seekThroughEdits(position) || rebuild(position, progress)) {
        history_.moveTo(position);
    }
}

bool Timeline::rebuild(Index position, const Progress& progress) {
    std::unique_ptr<Simulation> rebuilt = replayed(position, progress);
    if (!rebuilt) {
        return false;
    }
    if (rebuilt->execution().backend != execution_.backend ||
        (fastest_ && fastest_->first != execution_)) {
        std::unique_ptr<Simulation> copy = instantiate(*history_.at(position).model, execution_);
        copyState(*rebuilt, *copy);
        rebuilt = std::move(copy);
    }
    adopt(std::move(rebuilt));
    return true;
}

bool Timeline::seekThroughEdits(Index position) {
    const Index cursor = history_.cursor();
    for (Index between = std::min(cursor, position) + 1; between <= std::max(cursor, position);
         ++between) {
        const Event& event = history_.at(between);
        const bool onlySettings = event.kind == Event::Kind::Change &&
                                  event.model->runsLike(*history_.at(between - 1).model);
        if (!event.inverse && !onlySettings) {
            return false;
        }
    }
    for (Index undone = cursor; undone > position; --undone) {
        if (const std::optional<Edit>& inverse = history_.at(undone).inverse) {
            inverse->apply(*simulation_);
        }
    }
    for (Index redone = cursor + 1; redone <= position; ++redone) {
        if (const Edit& edit = history_.at(redone).edit; edit.apply) {
            edit.apply(*simulation_);
        }
    }
    history_.at(position).model->configure(*simulation_);
    return true;
}

std::unique_ptr<Simulation> Timeline::replayed(Index position, const Progress& progress) {
    const Index snapshot = history_.snapshotBefore(position);
    const bool fromPresent = history_.cursor() > snapshot && history_.cursor() < position;
    const Index first = fromPresent ? history_.cursor() : snapshot;

    std::unique_ptr<Simulation> state =
        started(fromPresent ? present() : history_.snapshotAt(snapshot), replaying());

    const BigCount begin = state->generation();
    const auto reportShare = [&] {
        return progress(
            shareOf(state->generation() - begin, history_.at(position).generation - begin));
    };
    const Interrupt interrupt = progress ? Interrupt(reportShare) : Interrupt();
    for (Index next = first + 1; next <= position; ++next) {
        const Event& event = history_.at(next);
        if (event.kind != Event::Kind::Run) {
            reenact(next, state);
        } else if (state->advance(event.generation - state->generation(), interrupt).stop ==
                       Stop::Interrupted ||
                   (interrupt && interrupt())) {
            return nullptr;
        }
    }
    return state;
}

Scenario Timeline::present() const {
    return {.model = model(),
            .generation = simulation_->generation(),
            .fill = [this](Simulation& target) { copyState(*simulation_, target); }};
}

std::unique_ptr<Simulation> Timeline::instantiate(const Model& model, const Execution& execution) {
    return instantiateOrFallBack(model, execution, notices_);
}

std::unique_ptr<Simulation> Timeline::started(const Scenario& scenario,
                                              const Execution& execution) {
    std::unique_ptr<Simulation> simulation = instantiate(*scenario.model, execution);
    scenario.applyTo(*simulation);
    return simulation;
}

std::pair<std::unique_ptr<Simulation>, std::string>
Timeline::carriedOver(const Simulation& from, const Model& before, const Model& model,
                      const Execution& execution, Model::Inherited what) {
    std::unique_ptr<Simulation> next = instantiate(model, execution);
    std::string notice = model.inherit(before, from, *next, what);
    next->setGeneration(from.generation());
    return {std::move(next), std::move(notice)};
}

void Timeline::noteSpeed(double secondsPerStep) {
    // Workers that have been dismissed are not started again for a replay.
    if (rowOf(execution_.backend).home == Home::Workers) {
        fastest_.reset();
    } else if (!fastest_ || fastest_->first == execution_ || secondsPerStep < fastest_->second) {
        fastest_ = {execution_, secondsPerStep};
    }
}

void Timeline::adopt(std::unique_ptr<Simulation> simulation) {
    simulation_ = std::move(simulation);
    execution_.backend = simulation_->execution().backend;
}

void Timeline::noteIfHistoryEnds() {
    if (history_.truncated() && simulation_->generation() == history_.at(0).generation) {
        notices_.push_back(
            fmt::format("undo ends at generation {}: older history was dropped to stay within {}",
                        formatCount(simulation_->generation()),
                        formatBytes(static_cast<double>(history_.budget()))));
    }
}

} // namespace tessera
