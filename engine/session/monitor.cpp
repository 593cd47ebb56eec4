#include "session/monitor.h"

#include "base/stopwatch.h"

namespace tessera {

bool Monitor::probe(const FieldView& view, std::optional<Point> point) {
    const std::scoped_lock lock(mutex_);
    const Probe request = std::pair(view, point);
    return std::exchange(wanted_, request) != request;
}

void Monitor::setGauges(std::vector<Gauge> gauges) {
    const std::scoped_lock lock(mutex_);
    wantedGauges_ = std::move(gauges);
}

Clock::time_point Monitor::refresh(const Session& session, bool stepping,
                                   Clock::time_point lastJobAt, double& samplingSeconds) {
    Clock::time_point next = kNever;
    for (FrameFeed* view : {&mainFeed_, &overviewFeed_}) {
        if (const Clock::time_point due = view->dueAt(session.scene(), stepping);
            due <= Clock::now()) {
            const ScopedTimer timer(samplingSeconds);
            view->refresh(session.scene());
        } else {
            next = std::min(next, due);
        }
    }
    return std::min(
        {next, refreshSummary(session, stepping, lastJobAt), refreshSight(session, stepping)});
}

Clock::time_point Monitor::refreshSummary(const Session& session, bool stepping,
                                          Clock::time_point lastJobAt) {
    // What a summary cost on one backend says nothing about the next.
    const Backend backend = session.timeline().execution().backend;
    if (std::exchange(summaryBackend_, backend) != backend) {
        summaryThrottle_.release();
    }
    std::unique_lock lock(mutex_);
    const std::vector<Gauge> gauges = wantedGauges_;
    lock.unlock();
    if (summaryVersion_ == session.version() && gauges == gauges_) {
        return kNever;
    }
    // When paused, a slow summary waits for a lull, so as not to hold up a stroke.
    const auto lull = std::min(10 * summaryThrottle_.lastCost(), durationOf(0.5));
    if (const auto due = stepping ? summaryThrottle_.readyAt() : lastJobAt + lull;
        due > Clock::now()) {
        return due;
    }
    summaryVersion_ = session.version();
    gauges_ = gauges;
    summaryThrottle_.run([&] {
        try {
            summary_ = session.simulation().summary();
            for (const Gauge& gauge : gauges) {
                summary_.readings.push_back(session.simulation().readingOf(gauge));
            }
        } catch (const BlowUpError& error) {
            summary_.values.clear();
            fault_ = error.what();
        }
    });
    return kNever;
}

Clock::time_point Monitor::refreshSight(const Session& session, bool stepping) {
    std::unique_lock lock(mutex_);
    const Probe wanted = wanted_;
    lock.unlock();
    // The viewer reads states from its frame.
    if (!wanted || probed_ == std::pair(wanted, session.version()) ||
        session.timeline().model()->hasStates()) {
        return kNever;
    }
    if (stepping && !sightThrottle_.ready()) {
        return sightThrottle_.readyAt();
    }
    probed_ = {wanted, session.version()};
    sightThrottle_.run([&] {
        try {
            sight_ = session.simulation().sightAt(wanted->first, wanted->second);
        } catch (const Error& error) {
            // The next step or picture reports a failure that matters.
            sight_ = {.title = error.what()};
        }
    });
    return kNever;
}

} // namespace tessera
