#pragma once

#include "session/autosave.h"
#include "session/frame_feed.h"
#include "session/pacer.h"
#include "session/runner_status.h"

#include <condition_variable>
#include <deque>
#include <thread>

namespace tessera {

/// The thread that owns a session and steps it. No method waits for it.
class Runner {
public:
    using Job = std::function<void(Session&, const Progress&)>;
    enum class View { Main, Overview };

    struct Settings {
        /// Called on the stepping thread whenever there is news or a new frame.
        std::function<void()> onNews;
        /// Empty for no autosave.
        std::filesystem::path autosavePath;
        double autosaveSeconds = 5;
    };

    explicit Runner(Settings settings);
    Runner(const Runner&) = delete;
    Runner& operator=(const Runner&) = delete;
    /// Cancels what is running, and drops what is queued.
    ~Runner();

    /// Jobs run in order, ahead of stepping. What one throws becomes a notice that starts with
    /// "Cannot `purpose`".
    void post(std::string purpose, Job job);
    /// Stops the running job, and any advance to a generation.
    void cancel();

    void play();
    void togglePlay();
    /// Also stops any advance to a generation.
    void pause();
    /// Pauses at once. Only for jobs, which run on the stepping thread.
    void halt();
    /// In generations a second, or kUnlimitedSpeed.
    void setSpeed(double speed);
    /// These pause first.
    void step(Index steps);
    void goTo(Index generation);

    /// Times these from the state of the moment, in turns with stepping and with jobs. The result
    /// comes in the news, unless another race or another model comes first.
    void race(std::vector<Execution> executions);

    void request(View view, const Viewport& viewport, Residence residence);
    /// Has the status tell the value of this cell of a field, as it changes. An empty box ends
    /// that. For an array program, it is a point of the frame, and the view's position.
    void probe(const FieldPiece& cell);
    /// Valid until the next call for that view.
    const Frame& latestFrame(View view) { return feed(view).latest(); }
    bool hasNewFrame(View view) { return feed(view).hasNew(); }
    News takeNews();

private:
    struct Queued {
        std::string purpose;
        Job job;
    };

    FrameFeed& feed(View view) { return view == View::Main ? mainFeed_ : overviewFeed_; }
    bool stepping() const { return playing_ || goal_; }

    void loop();
    /// Does whatever is due, and returns when more will be.
    Clock::time_point takeTurn();
    void runRace();
    void runQueued();
    /// Turns exceptions into notices, and recovers from the loss of a device.
    /// Returns false if it is no use going on.
    bool guarded(const std::string& purpose, const std::function<void()>& action);
    Progress progressOf(std::string label);
    void stepOrHalt();
    void stepBatch();
    /// Makes the frames and the census that are due, and returns when more will be.
    Clock::time_point refreshViews();
    void takeCensus();
    Clock::time_point refreshProbe();
    void closeMeasurement();
    void publish(bool settled = false);
    void sleepUntil(Clock::time_point time);

    Settings settings_;
    FrameFeed mainFeed_{Throttle(1.0 / 64, 0.2), FrameFeed::Edits::ShownAtOnce};
    FrameFeed overviewFeed_{Throttle(0.25, 0.01), FrameFeed::Edits::Throttled};

    std::mutex mutex_;
    std::condition_variable wake_;
    std::deque<Queued> queue_;
    bool woken_ = false;
    FieldPiece probe_;
    News news_;
    std::atomic<bool> jobsWaiting_ = false;
    std::atomic<bool> cancelled_ = false;
    std::atomic<bool> closing_ = false;

    // Only the stepping thread uses these.
    Session session_;
    std::optional<Autosave> autosave_;
    bool playing_ = false;
    double speed_ = kUnlimitedSpeed;
    Pacer pacer_;
    struct Goal {
        Index from;
        Index to;
        Clock::time_point since;
    };
    std::optional<Goal> goal_;
    std::optional<Task> task_;
    Clock::time_point lastJobAt_;
    Census census_;
    Values reports_;
    std::vector<std::vector<Index>> shapes_;
    std::optional<double> probed_;
    std::string sight_;
    std::pair<FieldPiece, std::pair<Index, Index>> probedFor_;
    Throttle probeThrottle_{0.05, 0.01};
    std::pair<Index, Index> censusVersion_;
    Backend censusBackend_{};
    Throttle censusThrottle_{0.1, 0.02};
    /// Of a report, which ends the run once the present step is done.
    std::optional<std::string> reportFault_;
    std::vector<Execution> raceWanted_;
    Racer racer_;
    Measurement measuring_;
    Clock::time_point measuringSince_;

    std::thread thread_;
};

} // namespace tessera
