#pragma once

#include "session/frame_feed.h"
#include "session/session.h"

namespace tessera {

/// Keeps what a viewer sees up to date with a session: its frames, its summary and what is under
/// the mouse. Each is renewed as often as the stepping thread can afford.
class Monitor {
public:
    enum class View { Main, Overview };

    // Called by the viewer, as is `probe`.
    FrameFeed& feed(View view) { return view == View::Main ? mainFeed_ : overviewFeed_; }
    /// Asks for `sight` to follow a point of a view. Returns whether the request is a new one.
    bool probe(const FieldView& view, std::optional<Point> point);
    /// Asks for the summary to hold their readings.
    void setGauges(std::vector<Gauge> gauges);

    // Called by the stepping thread. Renews whatever is due, and returns when more will be. The
    // time spent on frames is added to `samplingSeconds`.
    Clock::time_point refresh(const Session& session, bool stepping, Clock::time_point lastJobAt,
                              double& samplingSeconds);
    const Summary& summary() const { return summary_; }
    const BigCount& summaryGeneration() const { return summaryVersion_.second; }
    const Sight& sight() const { return sight_; }
    /// The error of a model's report, if one has failed since the last call.
    std::optional<std::string> takeFault() { return std::exchange(fault_, std::nullopt); }

private:
    using Probe = std::optional<std::pair<FieldView, std::optional<Point>>>;

    Clock::time_point refreshSummary(const Session& session, bool stepping,
                                     Clock::time_point lastJobAt);
    Clock::time_point refreshSight(const Session& session, bool stepping);

    FrameFeed mainFeed_{Throttle(1.0 / 62, 0.2), FrameFeed::Edits::ShownAtOnce};
    FrameFeed overviewFeed_{Throttle(0.25, 0.01), FrameFeed::Edits::Throttled};

    Summary summary_;
    Session::Version summaryVersion_;
    Backend summaryBackend_{};
    std::vector<Gauge> gauges_;
    Throttle summaryThrottle_{0.1, 0.01};
    std::optional<std::string> fault_;

    std::mutex mutex_;
    /// The viewer's latest wishes. The mutex guards only these two members.
    Probe wanted_;
    std::vector<Gauge> wantedGauges_;
    std::pair<Probe, Session::Version> probed_;
    Sight sight_;
    Throttle sightThrottle_{0.05, 0.01};
};

} // namespace tessera
