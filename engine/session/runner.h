#pragma once

#include "device/host/parallel_for.h"
#include "session/autosave.h"
#include "session/monitor.h"
#include "session/pacer.h"
#include "session/runner_status.h"
#include "session/tenant.h"

#include <condition_variable>
#include <deque>
#include <thread>

namespace tessera {

/// The thread that owns a session and steps it. No method waits for it.
class Runner : Pinned {
public:
    using Job = std::function<void(Session&, const Progress&)>;
    using View = Monitor::View;

    struct Settings {
        /// Called on the stepping thread whenever there is news or a new frame.
        std::function<void()> onNews;
        /// Empty for no autosave.
        std::filesystem::path autosavePath;
        double autosaveSeconds = 5;
    };

    explicit Runner(Settings settings);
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
    /// Speeds and `step` then count in steps of so many generations. See Stride.
    void setStride(const BigCount& steps, bool accelerates);
    /// The generations that playing does not run past.
    struct Limits {
        /// It pauses here, and may then be started again.
        std::optional<BigCount> stop;
        /// It goes back to the start from here, unless the pattern has been edited.
        std::optional<BigCount> loop;
    };
    void setLimits(const Limits& limits);
    /// `step` and `goTo` pause first.
    void step(Index steps);
    void goTo(const BigCount& generation);

    /// Times these executions from the present state, in turns with stepping and with jobs. The
    /// result comes in the news, unless another sprint or another model comes first.
    void sprint(std::vector<Execution> executions);

    void request(View view, const FrameRequest& request);
    /// Keeps Status::sight up to date with what a view shows at a point.
    void probe(const FieldView& view, std::optional<Point> point);
    /// Asks for the status's summary to hold their readings.
    void setGauges(std::vector<Gauge> gauges);
    /// A view's newest frame, which is valid until the next call for that view.
    const Frame& latestFrame(View view) { return monitor_.feed(view).latest(); }
    bool hasNewFrame(View view) { return monitor_.feed(view).hasNew(); }
    News takeNews();

private:
    struct Queued {
        std::string purpose;
        Job job;
    };

    bool stepping() const { return playing_ || goal_; }

    void loop();
    /// Does whatever is due, and returns when more will be.
    Clock::time_point takeTurn();
    void runSprint();
    void runQueued();
    /// Runs an action, turning exceptions into notices and recovering from the loss of a device.
    /// Returns false if it is no use going on.
    bool guarded(const std::string& purpose, const std::function<void()>& action);
    Progress progressOf(std::string label);
    void stepOrHalt();
    void stepBatch();
    /// Cuts some steps of playing down to the next limit.
    BigCount stepsDue(Clock::time_point time);
    void obeyLimits();
    Clock::time_point refreshViews();
    void closeMeasurement();
    void publish(bool settled = false);
    /// For an Alarm, and so on another thread: shows that a step is taking long.
    void showLongStep(const std::string& label);
    void wake();
    void sleepUntil(Clock::time_point time);

    Settings settings_;
    Monitor monitor_;

    std::mutex mutex_;
    std::condition_variable wake_;
    std::deque<Queued> queue_;
    bool woken_ = false;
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
    Stride stride_;
    Limits limits_;
    std::shared_ptr<const Chronicle> chronicle_ = std::make_shared<const Chronicle>();
    Index chronicleOpening_ = 0;
    struct Goal {
        BigCount from;
        BigCount to;
        Clock::time_point since;
    };
    std::optional<Goal> goal_;
    std::optional<Task> task_;
    Clock::time_point lastJobAt_;
    std::optional<CoreShare> cores_;
    std::vector<Execution> sprintWanted_;
    Sprinter sprinter_;
    Measurement measuring_;
    Clock::time_point measuringSince_;

    Tenant tenant_{[this] { wake(); }};
    std::thread thread_;
};

} // namespace tessera
