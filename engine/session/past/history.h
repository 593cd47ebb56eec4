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
    /// Names the state apart from stepping: events with only runs between them share a revision.
    Index revision = 0;
    std::shared_ptr<const Model> model;
    BigCount generation;
    /// The time that replaying the event would take.
    double seconds = 0;
    /// For a run: what made it.
    Backend backend = Backend::Serial;
    /// For a run: whether it ends here only because the cursor rests part of the way along.
    bool isSeam = false;

    /// For an edit: the change and, if it was small, the edit that takes it back.
    Edit edit;
    std::optional<Edit> inverse;
    /// The state after the event, if it was kept. The first event always has one.
    std::optional<Scenario> snapshot;

    Index bytes() const;
};

/// A log of events, some with snapshots. Any state in it can be rebuilt by replaying from a
/// snapshot. A position is the index of the last event that has been applied.
class History {
public:
    History(Scenario start, Index budgetBytes);

    const Event& at(Index position) const { return events_[position]; }
    const Event& current() const { return at(cursor_); }
    Index cursor() const { return cursor_; }
    Index last() const { return std::ssize(events_) - 1; }
    void moveTo(Index position);

    /// Adding an event or a run forgets whatever could have been redone. Edits with the same
    /// non-zero `stroke` form one group, with any runs between them.
    void add(Event event, Index stroke = 0);
    void addRun(const BigCount& generation, double seconds, Backend backend);
    /// Closes the present run, so that the next one is undone separately.
    void endRun() { runOpen_ = false; }

    Index undoPosition() const;
    Index redoPosition() const;
    /// The latest position up to the cursor with this generation, cutting a run in two if need be.
    /// The generation must not be before the first event's.
    Index positionOf(const BigCount& generation);

    /// The first and the last position round the cursor that no Start lies between. Generations
    /// never fall from one to the other.
    std::pair<Index, Index> stretch() const;
    /// The latest position of the stretch that is at or before a generation, or else its first.
    Index latestUpTo(const BigCount& generation) const;
    /// Cuts the run after a position at a generation within it, until the cursor has been there and
    /// has left again. Returns the position of the cut.
    Index seamAfter(Index position, const BigCount& generation);
    /// Rises whenever the list of events changes, but not as a run grows.
    Index changes() const { return nextId_ + recounts_; }

    /// The latest position, up to this one, that has a snapshot.
    Index snapshotBefore(Index position) const;
    /// The event at this position must have a snapshot.
    const Scenario& snapshotAt(Index position) const { return at(position).snapshot.value(); }
    /// Whether replaying from the last snapshot would take `seconds`, or the log needs a new
    /// snapshot before it can shrink.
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
    void healSeams();
    void dropFuture();
    void keepWithinBudget();
    bool dropLeastUsefulSnapshot();
    /// Drops the events before the second snapshot.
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
    Index recounts_ = 0;
    /// Totals that spare each new event a walk over the log. Snapshots shrink after being counted.
    Index countedBytes_ = 0;
    /// The replay time and the bytes of the events since the last snapshot.
    double replaySeconds_ = 0;
    Index replayBytes_ = 0;
};

} // namespace tessera
