#pragma once

#include "session/past/history.h"

namespace tessera {

/// A simulation with its past: every change can be undone, and the backend can be switched. A
/// change that throws anything but DeviceError leaves it as it was.
class Timeline {
public:
    /// Falls back, with a notice, if the backend cannot run the scenario. Here and in `switchTo`,
    /// `progress` can cancel the wait for MPI workers.
    Timeline(Scenario start, const Execution& execution, Index budgetBytes,
             const Progress& progress = {});

    const Simulation& simulation() const { return *simulation_; }
    const std::shared_ptr<const Model>& model() const { return history_.current().model; }
    const History& history() const { return history_; }
    /// The execution that was asked for, but with the backend that is really running.
    const Execution& execution() const { return execution_; }
    /// The state of the moment, valid until it next changes.
    Scenario present() const;
    std::vector<std::string> takeNotices();

    void switchTo(const Execution& execution, const Progress& progress = {});
    /// Never leaves the simulation mid-step: after a BlowUpError it is at the last sound step.
    Advance advance(const BigCount& steps, const Interrupt& interrupt = {});
    void endRun() { history_.endRun(); }
    /// See History::add for `stroke`.
    void edit(std::string label, Edit edit, Index stroke = 0);
    /// Carries the state over to another model of its kind. See Model::inherit.
    void change(std::string label, std::shared_ptr<const Model> model, Index stroke = 0);

    /// Starts again from another scenario, as an event that can be undone.
    void restart(std::string label, Scenario start);
    /// If cancelled, `undo` and `redo` change nothing.
    void undo(const Progress& progress = {});
    void redo(const Progress& progress = {});
    /// Goes back to a generation, or the oldest that is left. Later edits of the text are kept.
    void rewindTo(const BigCount& generation, const Progress& progress = {});

    /// Goes to a generation of the history's present stretch, earlier or later. Steps from there
    /// then retrace what happened, edits included, and so forget nothing.
    void scrubTo(const BigCount& generation, const Progress& progress = {});

    /// Is shown a state and its model, and returns whether it wants another.
    using Viewer = std::function<bool(const Simulation&, const Model&)>;
    /// Shows every so many generations of that stretch, from one on, and steps on past its end. The
    /// present state is left alone. Throws Cancelled if `interrupt` says so.
    void replay(BigCount from, const BigCount& every, const Viewer& show,
                const Interrupt& interrupt);

    /// Takes a snapshot once replaying would cost far more than taking one.
    void snapshotIfDue(const Interrupt& interrupt = {});
    void setBudget(Index bytes) { history_.setBudget(bytes); }
    void snapshotNow(const Interrupt& interrupt = {});
    /// After a DeviceError: rebuilds on the CPU from the last snapshot, as far as the last edit.
    void recover(const Progress& progress = {});

private:
    void seek(Index position, const Progress& progress);
    /// Goes on from a past state under the present text, as an event that can be undone.
    void restartFrom(Index position, const Progress& progress);
    /// Replaces the simulation with the state at a position. Returns false if cancelled.
    bool rebuild(Index position, const Progress& progress);
    /// Seeks quickly, in place, if only small edits and settings lie between here and `position`.
    /// Otherwise it does nothing and returns false.
    bool seekThroughEdits(Index position);
    /// The state at a position, rebuilt beside the present one. Null if cancelled.
    std::unique_ptr<Simulation> replayed(Index position, const Progress& progress);

    /// Applies the edit or the change of model at a position to the state before it.
    void reenact(Index position, std::unique_ptr<Simulation>& state);
    /// The way to replay. Snapshots are spaced for the backend that made the runs, and a slower one
    /// could take hours.
    const Execution& replaying() const { return fastest_ ? fastest_->first : execution_; }
    /// While retracing: moves on over the edits that were made at the present generation.
    void retraceEdits();

    // These fall back, with a notice, if the backend cannot run the model.
    std::unique_ptr<Simulation> instantiate(const Model& model, const Execution& execution);
    std::unique_ptr<Simulation> started(const Scenario& scenario, const Execution& execution);
    /// A simulation of `model` that inherits the state, and a notice of anything left out.
    std::pair<std::unique_ptr<Simulation>, std::string>
    carriedOver(const Simulation& from, const Model& before, const Model& model,
                const Execution& execution, Model::Inherited what = Model::Inherited::Everything);
    void adopt(std::unique_ptr<Simulation> simulation);
    void noteSpeed(double secondsPerStep);
    void noteIfHistoryEnds();

    History history_;
    Execution execution_;
    /// The fastest way that has been seen to run, and its seconds for a step.
    std::optional<std::pair<Execution, double>> fastest_;
    std::vector<std::string> notices_;
    std::unique_ptr<Simulation> simulation_;
    double snapshotSeconds_ = 0;
    /// See `scrubTo`.
    bool retracing_ = false;
};

} // namespace tessera
