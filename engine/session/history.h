#pragma once

#include "model/edit.h"
#include "model/scenario.h"

#include <deque>

namespace tessera {

/// One thing that happened to a simulation, and the state that it led to.
struct Event {
    /// A Start follows from nothing before it, and so keeps its snapshot.
    enum class Kind { Start, Run, Edit, Change };

    Kind kind = Kind::Start;
    /// As in "Undo Draw".
    std::string label;
    /// Neighbouring events of one group are undone together.
    Index group = 0;
    /// Equal for two states that only runs lie between.
    Index revision = 0;
    std::shared_ptr<const Model> model;
    BigCount generation;
    /// What repeating it would cost.
    double seconds = 0;

    /// For an edit: what it did, and if that was little, what takes it back.
    Edit edit;
    std::optional<Edit> inverse;
    /// The first event always has one.
    std::optional<Scenario> snapshot;

    Index bytes() const;
};

/// A log of events, with snapshots here and there. Any state in it is a snapshot and some replaying
/// away. A position is the index of the last event that has been applied.
class History {
public:
    History(Scenario start, Index budgetBytes);

    const Event& at(Index position) const { return events_[position]; }
    const Event& current() const { return at(cursor_); }
    Index cursor() const { return cursor_; }
    Index last() const { return std::ssize(events_) - 1; }
    void moveTo(Index position);

    /// These forget whatever could have been redone. Edits with the same non-zero `stroke` form one
    /// group, with any runs between them.
    void add(Event event, Index stroke = 0);
    void addRun(const BigCount& generation, double seconds);
    /// The next run is undone apart from this one.
    void endRun() { runOpen_ = false; }

    Index undoPosition() const;
    Index redoPosition() const;
    /// The latest position up to the cursor with this generation, cutting a run in two if need be.
    /// The generation must not be before the first event's.
    Index positionOf(const BigCount& generation);

    /// The latest position, up to this one, that has a snapshot.
    Index snapshotBefore(Index position) const;
    /// The position must have one.
    const Scenario& snapshotAt(Index position) const { return at(position).snapshot.value(); }
    /// Whether replaying from the last snapshot would cost this long, or the log needs one to
    /// shrink.
    bool wantsSnapshot(double seconds) const;
    void addSnapshot(Scenario snapshot);

    Index budget() const { return budget_; }
    void setBudget(Index bytes);
    Index bytes() const;
    /// Whether the oldest events were dropped to keep within the budget.
    bool truncated() const { return truncated_; }

private:
    /// Makes the run at `position` end at this generation, and puts the rest of it next.
    void splitRun(Index position, const BigCount& generation);
    void dropFuture();
    void keepWithinBudget();
    bool dropLeastUsefulSnapshot();
    /// Up to the second snapshot.
    bool dropOldestEvents();
    /// Brings the running totals up to date.
    void recount();

    std::deque<Event> events_;
    Index cursor_ = 0;
    Index budget_;
    Index nextId_ = 1;
    bool runOpen_ = false;
    Index stroke_ = 0;
    Index strokeGroup_ = 0;
    bool truncated_ = false;
    /// Totals that spare each new event a walk over the log. Snapshots shrink after being counted.
    Index countedBytes_ = 0;
    /// Of the events since the last snapshot.
    double replaySeconds_ = 0;
    Index replayBytes_ = 0;
};

} // namespace tessera
