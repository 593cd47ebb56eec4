#include "session/past/history.h"

namespace tessera {
namespace {

constexpr Index kSnapshotLimit = 64;

} // namespace

Index Event::bytes() const {
    return Index{sizeof(Event)} + edit.bytes + (inverse ? inverse->bytes : 0) +
           (snapshot ? snapshot->bytes() : 0);
}

History::History(Scenario start, Index budgetBytes) : budget_(budgetBytes) {
    Event first{.model = start.model, .generation = start.generation};
    first.snapshot = std::move(start);
    events_.push_back(std::move(first));
    recount();
}

void History::moveTo(Index position) {
    cursor_ = position;
    runOpen_ = false;
    stroke_ = 0;
    healSeams();
    recount();
}

void History::healSeams() {
    for (Index position = last() - 1; position > 0; --position) {
        if (at(position).isSeam && position != cursor_ && !at(position).snapshot) {
            events_[position + 1].seconds += at(position).seconds;
            events_.erase(events_.begin() + position);
            cursor_ -= cursor_ > position ? 1 : 0;
        }
    }
}

std::pair<Index, Index> History::stretch() const {
    Index first = cursor_;
    Index end = cursor_;
    while (first > 0 && at(first).kind != Event::Kind::Start) {
        --first;
    }
    while (end < last() && at(end + 1).kind != Event::Kind::Start) {
        ++end;
    }
    return {first, end};
}

Index History::latestUpTo(const BigCount& generation) const {
    auto [first, position] = stretch();
    while (position > first && at(position).generation > generation) {
        --position;
    }
    return position;
}

Index History::seamAfter(Index position, const BigCount& generation) {
    if (generation < at(position + 1).generation) {
        splitRun(position + 1, generation);
        events_[position + 1].isSeam = true;
    }
    return position + 1;
}

void History::add(Event event, Index stroke) {
    dropFuture();
    const bool continues = stroke != 0 && stroke == stroke_;
    event.group = continues ? strokeGroup_ : nextId_++;
    event.revision = nextId_++;
    for (Index position = cursor_; continues && position > 0 && at(position).group != event.group;
         --position) {
        events_[position].group = event.group;
    }
    stroke_ = stroke;
    strokeGroup_ = event.group;
    runOpen_ = false;
    countedBytes_ += event.bytes();
    replayBytes_ += event.bytes();
    replaySeconds_ += event.seconds;
    events_.push_back(std::move(event));
    ++cursor_;
    if (countedBytes_ > budget_ || current().snapshot) {
        keepWithinBudget();
    }
}

void History::addRun(const BigCount& generation, double seconds, Backend backend) {
    dropFuture();
    if (!runOpen_ || current().snapshot || current().backend != backend) {
        events_.push_back({.kind = Event::Kind::Run,
                           .label = "Run",
                           .group = runOpen_ ? current().group : nextId_++,
                           .revision = current().revision,
                           .model = current().model,
                           .backend = backend});
        ++recounts_;
        countedBytes_ += events_.back().bytes();
        ++cursor_;
    }
    events_.back().generation = generation;
    events_.back().seconds += seconds;
    replaySeconds_ += seconds;
    runOpen_ = true;
}

Index History::undoPosition() const {
    Index position = cursor_;
    while (position > 0 && at(position).group == current().group) {
        --position;
    }
    return position;
}

Index History::redoPosition() const {
    Index position = cursor_;
    while (position < last() && at(position + 1).group == at(cursor_ + 1).group) {
        ++position;
    }
    return position;
}

Index History::positionOf(const BigCount& generation) {
    Index position = cursor_;
    while (at(position).generation > generation) {
        --position;
    }
    if (position < cursor_ && at(position).generation < generation) {
        splitRun(++position, generation);
    }
    return position;
}

void History::splitRun(Index position, const BigCount& generation) {
    Event& rest = events_[position];
    const BigCount begin = at(position - 1).generation;
    Event first{.kind = Event::Kind::Run,
                .label = rest.label,
                .group = rest.group,
                .revision = rest.revision,
                .model = rest.model,
                .generation = generation,
                .seconds = rest.seconds * shareOf(generation - begin, rest.generation - begin),
                .backend = rest.backend};
    rest.seconds -= first.seconds;
    const Index restGroup = nextId_++;
    for (Index later = position; later <= last() && at(later).group == first.group; ++later) {
        events_[later].group = restGroup;
    }
    events_.insert(events_.begin() + position, std::move(first));
    cursor_ += cursor_ >= position ? 1 : 0;
}

Index History::snapshotBefore(Index position) const {
    while (!at(position).snapshot) {
        --position;
    }
    return position;
}

bool History::wantsSnapshot(double seconds) const {
    // The log can only be cut at a snapshot, so a few are needed within the budget.
    return !current().snapshot && (replaySeconds_ >= seconds || replayBytes_ > budget_ / 8);
}

void History::addSnapshot(Scenario snapshot) {
    events_[cursor_].snapshot = std::move(snapshot);
    keepWithinBudget();
}

void History::setBudget(Index bytes) {
    if (std::exchange(budget_, bytes) > bytes) {
        keepWithinBudget();
    }
}

Index History::bytes() const {
    Index total = 0;
    for (const Event& event : events_) {
        total += event.bytes();
    }
    return total;
}

void History::dropFuture() {
    if (cursor_ < last()) {
        events_.resize(cursor_ + 1);
        events_.back().isSeam = false;
        recount();
    }
}

void History::keepWithinBudget() {
    for (bool dropped = true; dropped;) {
        Index snapshots = 0;
        Index snapshotBytes = 0;
        for (const Event& event : events_) {
            snapshots += event.snapshot ? 1 : 0;
            snapshotBytes += event.snapshot ? event.snapshot->bytes() : 0;
        }
        const Index total = bytes();
        if (total <= budget_) {
            dropped = snapshots > kSnapshotLimit && dropLeastUsefulSnapshot();
        } else if (2 * snapshotBytes > total) {
            dropped = dropLeastUsefulSnapshot() || dropOldestEvents();
        } else {
            dropped = dropOldestEvents();
        }
    }
    recount();
}

/// Drops the snapshot whose loss leaves the smallest gap for its age. The first and the last stay.
bool History::dropLeastUsefulSnapshot() {
    std::vector<std::pair<Index, double>> times;
    double now = 0;
    for (Index position = 0; position <= last(); ++position) {
        now += at(position).seconds;
        if (at(position).snapshot) {
            times.emplace_back(position, now);
        }
    }
    std::optional<std::pair<double, Index>> least;
    for (std::size_t index = 1; index + 1 < times.size(); ++index) {
        if (at(times[index].first).kind == Event::Kind::Start) {
            continue;
        }
        const double before = times[index - 1].second;
        const std::pair candidate{(times[index + 1].second - before) / std::max(now - before, 1e-9),
                                  times[index].first};
        least = std::min(least.value_or(candidate), candidate);
    }
    if (least) {
        events_[least->second].snapshot.reset();
    }
    return least.has_value();
}

bool History::dropOldestEvents() {
    for (Index newStart = 1; newStart <= cursor_; ++newStart) {
        if (at(newStart).snapshot) {
            events_.erase(events_.begin(), events_.begin() + newStart);
            cursor_ -= newStart;
            truncated_ = true;
            return true;
        }
    }
    return false;
}

void History::recount() {
    ++recounts_;
    countedBytes_ = bytes();
    replaySeconds_ = 0;
    replayBytes_ = 0;
    for (Index position = cursor_; !at(position).snapshot; --position) {
        replaySeconds_ += at(position).seconds;
        replayBytes_ += at(position).bytes();
    }
}

} // namespace tessera
