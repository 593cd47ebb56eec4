#include "session/timeline.h"

#include "base/errors.h"
#include "base/stopwatch.h"
#include "base/text.h"
#include "device/host/host_memory.h"
#include "distribute/backends/backends.h"
#include "kinds/automata/automaton.h"
#include "kinds/automata/rules/state_conversion.h"
#include "kinds/stencils/field_model.h"
#include "session/model_kinds.h"
#include "session/snapshot.h"

#include <fmt/format.h>

#include <set>

#include <utility>

namespace tessera {
namespace {

/// An edit of up to this many cells keeps what it overwrote, so that undoing it is instant.
constexpr double kSmallEdit = 1 << 22;
/// Snapshots take at most one part in this many of the time.
constexpr double kSnapshotRarity = 50;
constexpr double kShortestReplaySeconds = 0.1;
constexpr double kCopiedBytesPerSecond = 2e9;

Interrupt waitingOn(const Progress& progress) {
    return [&progress] { return progress && progress(0); };
}

void takeSettings(const Model& model, Simulation& simulation) {
    if (const FieldModel* fields = model.fields()) {
        simulation.fields()->configure(fields->settings());
    }
}

void carryCells(const GridSimulation& from, GridSimulation& to, const StateConversion& converted) {
    const Region live = from.census().bounds;
    const Region bounds = to.bounds();
    const Point offset = bounds.contains(live) ? Point{} : bounds.centre() - live.centre();
    to.reserve(live.moved(offset));
    for (const Region& piece : piecesOf(live)) {
        to.write(converted(from.read(piece).moved(offset)));
    }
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
            next = instantiateOn(*model(), execution, waitingOn(progress));
            copyState(*simulation_, *next);
        } catch (const DeviceError& error) {
            // Nothing is lost unless it was the present device that failed, which then throws
            // again.
            simulation_->checksum();
            throw Error(error.what());
        }
        adopt(std::move(next));
    }
    execution_ = execution;
}

Advance Timeline::advance(Index steps, const Interrupt& interrupt) {
    const double before = simulation_->timings().stepping();
    const auto settle = [&, first = simulation_->generation()] {
        if (simulation_->generation() > first) {
            history_.addRun(simulation_->generation(), simulation_->timings().stepping() - before);
        }
        if (simulation_->isMidStep()) {
            rebuild(history_.cursor(), {});
        }
    };
    try {
        const Advance made = simulation_->advance(steps, interrupt);
        settle();
        return made;
    } catch (const BlowUpError& error) {
        if (!error.step) {
            settle();
            throw;
        }
        rebuild(history_.cursor(), {});
        advance(*error.step - 1 - simulation_->generation());
        throw;
    } catch (const DeviceError&) {
        throw;
    } catch (...) {
        // The steps before the one that failed still stand.
        settle();
        throw;
    }
}

void Timeline::edit(std::string label, Edit edit, Index stroke) {
    GridSimulation& grid = gridOf(*simulation_);
    const Region region = edit.region.intersected(grid.bounds());
    if (region.empty()) {
        return;
    }
    const Stopwatch spent;
    std::optional<Bitmap> overwritten;
    if (region.size().area() <= kSmallEdit) {
        overwritten = grid.read(region);
    }
    edit.apply(grid);
    if (overwritten && *overwritten == grid.read(region)) {
        return;
    }
    history_.add({.kind = Event::Kind::Edit,
                  .label = std::move(label),
                  .model = model(),
                  .generation = grid.generation(),
                  .seconds = spent.seconds(),
                  .edit = std::move(edit),
                  .overwritten = std::move(overwritten)},
                 stroke);
}

void Timeline::edit(std::string label, FieldEdit edit, Index stroke) {
    FieldSimulation& fields = fieldsOf(*simulation_);
    const Stopwatch spent;
    std::optional<Cells> overwritten;
    if (edit.piece && static_cast<double>(edit.piece->box.cells()) <= kSmallEdit) {
        overwritten = fields.read(*edit.piece);
    }
    try {
        edit.apply(fields);
    } catch (const BlowUpError&) {
        rebuild(history_.cursor(), {});
        throw;
    }
    if (edit.piece && overwritten && *overwritten == fields.read(*edit.piece)) {
        return;
    }
    history_.add({.kind = Event::Kind::Edit,
                  .label = std::move(label),
                  .model = model(),
                  .generation = fields.generation(),
                  .seconds = spent.seconds(),
                  .fieldEdit = std::move(edit),
                  .overwrittenCells = std::move(overwritten)},
                 stroke);
}

void Timeline::change(std::string label, std::shared_ptr<const Model> model, Index stroke) {
    const auto population = [&] {
        return simulation_->grid() != nullptr ? simulation_->grid()->census().population : 0;
    };
    const Stopwatch spent;
    const Index before = population();
    if (runAlike(*model, *this->model())) {
        takeSettings(*model, *simulation_);
    } else {
        adopt(carriedOver(*simulation_, *this->model(), *model, execution_));
    }
    history_.add({.kind = Event::Kind::Change,
                  .label = std::move(label),
                  .model = std::move(model),
                  .generation = simulation_->generation(),
                  .seconds = spent.seconds()},
                 stroke);
    if (const Index lost = before - population(); lost > 0) {
        notices_.push_back(fmt::format("the change leaves out {}, which Undo brings back",
                                       formatCount(lost, "live cell")));
    }
}

void Timeline::undo(const Progress& progress) {
    seek(history_.undoPosition(), progress);
    noteIfHistoryEnds();
}

void Timeline::redo(const Progress& progress) {
    seek(history_.redoPosition(), progress);
}

void Timeline::rewindTo(Index generation, const Progress& progress) {
    const Index position = history_.positionOf(std::max(generation, history_.at(0).generation));
    if (model()->fields() != nullptr &&
        history_.at(position).model->definition() != model()->definition()) {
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
    // A field that still holds the old text's start value takes the new text's.
    std::set<std::string> untouched;
    if (past->generation() == 0) {
        const auto fresh = instantiate(*history_.at(position).model, execution_);
        FieldSimulation& fields = *fresh->fields();
        fields.start({});
        for (Index layer = 0; layer < std::ssize(fields.schema().layers); ++layer) {
            if (fields.survey(layer, true).checksum ==
                past->fields()->survey(layer, true).checksum) {
                untouched.insert(fields.schema().layers[layer].name);
            }
        }
    }
    std::unique_ptr<Simulation> next = instantiate(*model(), execution_);
    next->fields()->start([&](Index layer) {
        if (!untouched.contains(next->fields()->schema().layers[layer].name)) {
            inheritLayer(*past->fields(), *next->fields(), layer);
        }
    });
    next->setGeneration(past->generation());
    history_.add({.kind = Event::Kind::Start,
                  .label = "Go Back",
                  .model = model(),
                  .generation = next->generation(),
                  .snapshot = takeSnapshot(model(), *next)});
    adopt(std::move(next));
}

void Timeline::snapshotIfDue(const Interrupt& interrupt) {
    const double bytes = snapshotBytes(*simulation_);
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
    fastestUsed_ = Backend::OpenMp;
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
    if (rebuilt->execution().backend != execution_.backend) {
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
                                  runAlike(*event.model, *history_.at(between - 1).model);
        if (!event.overwritten && !event.overwrittenCells && !onlySettings) {
            return false;
        }
    }
    for (Index undone = cursor; undone > position; --undone) {
        history_.at(undone).takeBack(*simulation_);
    }
    for (Index redone = cursor + 1; redone <= position; ++redone) {
        history_.at(redone).applyTo(*simulation_);
    }
    takeSettings(*history_.at(position).model, *simulation_);
    return true;
}

std::unique_ptr<Simulation> Timeline::replayed(Index position, const Progress& progress) {
    const Index snapshot = history_.snapshotBefore(position);
    const bool fromPresent = history_.cursor() > snapshot && history_.cursor() < position;
    const Index first = fromPresent ? history_.cursor() : snapshot;
    // Snapshots are spaced for the backend that made the runs, which a slower one could take hours
    // over.
    Execution replaying = execution_;
    replaying.backend = fasterOf(execution_.backend, fastestUsed_);
    std::unique_ptr<Simulation> state =
        started(fromPresent ? present() : history_.snapshotAt(snapshot), replaying);

    const Index begin = state->generation();
    const Interrupt interrupt = [&] {
        return progress && progress(shareOf(state->generation() - begin,
                                            history_.at(position).generation - begin));
    };
    for (Index next = first + 1; next <= position; ++next) {
        const Event& event = history_.at(next);
        if (event.kind == Event::Kind::Edit) {
            event.applyTo(*state);
        } else if (event.kind == Event::Kind::Change &&
                   runAlike(*event.model, *history_.at(next - 1).model)) {
            takeSettings(*event.model, *state);
        } else if (event.kind == Event::Kind::Change) {
            state = carriedOver(*state, *history_.at(next - 1).model, *event.model, replaying);
        } else if (state->advance(event.generation - state->generation(), interrupt).stop ==
                       Stop::Interrupted ||
                   interrupt()) {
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

std::unique_ptr<Simulation> Timeline::carriedOver(const Simulation& from, const Model& before,
                                                  const Model& model, const Execution& execution) {
    std::unique_ptr<Simulation> next = instantiate(model, execution);
    if (FieldSimulation* fields = next->fields()) {
        const FieldSimulation& old = fieldsOf(from);
        fields->start([&](Index layer) { inheritLayer(old, *fields, layer); });
    } else {
        carryCells(gridOf(from), *next->grid(), {ruleOf(before), *ruleOf(model)});
    }
    next->setGeneration(from.generation());
    return next;
}

void Timeline::adopt(std::unique_ptr<Simulation> simulation) {
    simulation_ = std::move(simulation);
    execution_.backend = simulation_->execution().backend;
    // Workers that have been dismissed are not started again for a replay.
    const bool onWorkers = rowOf(execution_.backend).home == Home::Workers;
    fastestUsed_ = fasterOf(fastestUsed_, onWorkers ? Backend::OpenMp : execution_.backend);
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
