#include "session/runner.h"

#include "base/log.h"
#include "base/stopwatch.h"
#include "device/early_start.h"
#include "model/alarm.h"

#include <fmt/format.h>

namespace tessera {
namespace {

using namespace std::chrono_literals;

constexpr auto kBatchTime = 4ms;
/// A sprint and the simulation each get this long at a time.
constexpr auto kSprintTurn = 12ms;
constexpr auto kMeasurementTime = 100ms;
/// A quicker job is over before a progress bar could be read.
constexpr auto kTaskDelay = 200ms;
constexpr double kProgressSeconds = 0.05;

std::string goalLabel(const BigCount& generation) {
    return "go to generation " + formatCount(generation);
}

} // namespace

Runner::Runner(Settings settings) : settings_(std::move(settings)) {
    if (!settings_.autosavePath.empty()) {
        autosave_.emplace(settings_.autosavePath, settings_.autosaveSeconds);
    }
    news_.status.model = session_.timeline().model();
    thread_ = std::thread(&Runner::loop, this);
}

Runner::~Runner() {
    closing_ = true;
    post({}, {});
    thread_.join();
}

void Runner::post(std::string purpose, Job job) {
    const std::scoped_lock lock(mutex_);
    queue_.push_back({std::move(purpose), std::move(job)});
    jobsWaiting_ = true;
    news_.status.settled = false;
    wake_.notify_one();
}

void Runner::cancel() {
    cancelled_ = true;
    post("cancel", [this](Session&, const Progress&) { goal_.reset(); });
}

void Runner::play() {
    post("play", [this](Session&, const Progress&) {
        halt();
        playing_ = true;
        pacer_.start(speed_, Clock::now());
    });
}

void Runner::togglePlay() {
    post("play", [this](Session&, const Progress&) {
        const bool wasStepping = stepping();
        halt();
        playing_ = !wasStepping;
        pacer_.start(speed_, Clock::now());
    });
}

void Runner::pause() {
    post("pause", [this](Session&, const Progress&) { halt(); });
}

void Runner::setSpeed(double speed) {
    post("change the speed", [this, speed](Session&, const Progress&) {
        speed_ = speed;
        pacer_.start(speed, Clock::now());
    });
}

void Runner::setStride(const BigCount& steps, bool accelerates) {
    post("change the step", [this, steps, accelerates](Session&, const Progress&) {
        stride_ = Stride(steps, accelerates);
    });
}

void Runner::setLimits(const Limits& limits) {
    post("limit the run", [this, limits](Session&, const Progress&) { limits_ = limits; });
}

BigCount Runner::stepsDue(Clock::time_point time) {
    const BigCount& now = session_.simulation().generation();
    if (goal_) {
        return goal_->to - now;
    }
    BigCount steps = playing_ ? stride_.due(pacer_, time) : 0;
    for (const std::optional<BigCount>& limit : {limits_.stop, limits_.loop}) {
        steps = limit && *limit > now ? std::min(steps, *limit - now) : steps;
    }
    return steps;
}

void Runner::obeyLimits() {
    const BigCount now = session_.simulation().generation();
    const History& history = session_.timeline().history();
    if (limits_.stop == now) {
        halt();
        session_.notify("the pattern asks to stop at generation " + formatCount(now));
    } else if (limits_.loop == now && history.at(history.last()).revision == 0) {
        session_.alter().rewindTo(0);
    }
}

void Runner::step(Index steps) {
    post("step", [this, steps](Session& session, const Progress&) {
        const BigCount& now = session.simulation().generation();
        const BigCount base = goal_ ? goal_->to : now;
        halt();
        goal_ = {now, base + stride_.size() * steps, Clock::now()};
    });
}

void Runner::goTo(const BigCount& generation) {
    post("go to the generation", [this, generation](Session& session, const Progress& progress) {
        halt();
        const BigCount now = session.simulation().generation();
        if (generation > now) {
            goal_ = {now, generation, Clock::now()};
        } else {
            session.alter().rewindTo(generation, progress);
        }
    });
}

void Runner::sprint(std::vector<Execution> executions) {
    post("compare backends", [this, executions = std::move(executions)](Session&, const Progress&) {
        sprintWanted_ = executions;
    });
}

void Runner::request(View view, const FrameRequest& request) {
    if (monitor_.feed(view).request(request)) {
        wake();
    }
}

void Runner::probe(const FieldView& view, std::optional<Point> point) {
    if (monitor_.probe(view, point)) {
        wake();
    }
}

void Runner::setGauges(std::vector<Gauge> gauges) {
    monitor_.setGauges(std::move(gauges));
    wake();
}

void Runner::wake() {
    const std::scoped_lock lock(mutex_);
    woken_ = true;
    news_.status.settled = false;
    wake_.notify_one();
}

News Runner::takeNews() {
    const std::scoped_lock lock(mutex_);
    return {news_.status, std::exchange(news_.measurements, {}), std::exchange(news_.notices, {}),
            std::exchange(news_.sprint, {})};
}

void Runner::loop() {
    const EarlyStart start;
    while (!closing_) {
        const Clock::time_point due = takeTurn();
        if (sprintWanted_.empty()) {
            sleepUntil(due);
        } else {
            runSprint();
        }
    }
    guarded("finish the recording", [&] { session_.stopRecording(); });
}

Clock::time_point Runner::takeTurn() {
    const Interrupt yield = [this] { return jobsWaiting_.load(); };
    runQueued();
    stepOrHalt();
    Clock::time_point viewsDue = kNever;
    Clock::time_point saveDue = kNever;
    guarded("show the grid", [&] { viewsDue = refreshViews(); });
    if (const auto fault = monitor_.takeFault()) {
        halt();
        guarded("go on", [&] { throw Error(*fault); });
    }
    publish();
    // Copying a large state takes long, so an edit is shown first.
    if (viewsDue == kNever || !monitor_.feed(View::Main).owesEdit(session_.scene())) {
        guarded("keep a snapshot", [&] {
            session_.tendHistory(yield);
            saveDue = autosave_ ? autosave_->update(session_, yield) : kNever;
        });
    }
    if (!stepping()) {
        cores_.reset();
        publish(viewsDue == kNever);
    }
    return goal_ ? Clock::now()
                 : std::min({viewsDue, saveDue, playing_ ? stride_.nextDue(pacer_) : kNever});
}

void Runner::runSprint() {
    const std::shared_ptr<const Model> model = session_.timeline().model();
    const auto isOutdated = [&] {
        return closing_ || !sprintWanted_.empty() || !model->runsLike(*session_.timeline().model());
    };
    const auto yield = [&, turnAt = Clock::now() + kSprintTurn]() mutable {
        if (jobsWaiting_ || Clock::now() >= turnAt) {
            const Clock::time_point until = Clock::now() + kSprintTurn;
            while (!isOutdated() && takeTurn() <= Clock::now() && Clock::now() < until) {
            }
            turnAt = Clock::now() + kSprintTurn;
        }
        return isOutdated();
    };
    std::optional<Sprint> result;
    try {
        result =
            sprinter_.run(model, session_.simulation(), std::exchange(sprintWanted_, {}), yield);
    } catch (const std::exception& error) {
        result = Sprint{.model = model, .problem = causeOf(error)};
    }
    const std::scoped_lock lock(mutex_);
    news_.sprint = std::move(result);
}

void Runner::runQueued() {
    std::deque<Queued> jobs;
    {
        const std::scoped_lock lock(mutex_);
        jobs.swap(queue_);
        jobsWaiting_ = false;
        woken_ = false;
        cancelled_ = false;
    }
    for (const Queued& queued : jobs) {
        if (closing_) {
            return;
        }
        closeMeasurement();
        const auto isCancelled = [&](double) {
            showLongStep(queued.purpose);
            return cancelled_ || closing_;
        };
        const Alarm alarm(isCancelled, Alarm::Earlier::Silenced);
        guarded(queued.purpose, [&] { queued.job(session_, progressOf(queued.purpose)); });
        // A frame that was made during a slow job shows what was there before it.
        if (std::exchange(task_, std::nullopt)) {
            session_.alter();
        }
        lastJobAt_ = Clock::now();
        // Steps asked for come before the jobs asked for after them, unless they take long.
        if (goal_) {
            stepOrHalt();
        }
    }
}

bool Runner::guarded(const std::string& purpose, const std::function<void()>& action) {
    std::string failure;
    bool deviceLost = false;
    try {
        action();
        return true;
    } catch (const DeviceError& error) {
        failure = error.what();
        deviceLost = rowOf(session_.simulation().execution().backend).home != Home::Host;
    } catch (const std::exception& error) {
        failure = causeOf(error);
    }

    std::string text = fmt::format("Cannot {}: {}", purpose, failure);
    logProblem(text);
    if (deviceLost) {
        try {
            closeMeasurement();
            // Unsaved work stays marked, even if recovery is cancelled short of the last edit.
            if (session_.modified()) {
                session_.markModified();
            }
            session_.alter().recover(progressOf("recover on the CPU"));
            text = fmt::format("{}. The simulation continues on the CPU from generation {}",
                               failure, formatCount(session_.simulation().generation()));
        } catch (const std::exception& error) {
            text += fmt::format(". Nor can it continue on the CPU: {}", error.what());
            deviceLost = false;
        }
        task_.reset();
    }
    const std::scoped_lock lock(mutex_);
    news_.notices.push_back({Notice::Kind::Failure, std::move(text), session_.openings()});
    return deviceLost;
}

Progress Runner::progressOf(std::string label) {
    return [this, label = std::move(label), since = Clock::now(),
            throttle = Throttle(kProgressSeconds, 1)](double share) mutable {
        if (Clock::now() - since > kTaskDelay && throttle.ready()) {
            task_ = {label, share};
            throttle.run([&] {
                if (FrameFeed& feed = monitor_.feed(View::Main);
                    feed.dueAt(session_.scene(), true) <= Clock::now()) {
                    feed.refresh(session_.scene());
                }
                publish();
            });
        }
        return cancelled_ || closing_;
    };
}

void Runner::halt() {
    playing_ = false;
    goal_.reset();
    stride_.drop();
    session_.endRun();
}

void Runner::stepOrHalt() {
    if (!guarded("go on", [this] { stepBatch(); })) {
        halt();
    }
}

void Runner::stepBatch() {
    const Clock::time_point begun = Clock::now();
    const Simulation& simulation = session_.simulation();
    if (goal_ && simulation.generation() >= goal_->to) {
        halt();
    }
    const BigCount wanted = stepsDue(begun);
    if (wanted <= 0) {
        return;
    }

    measuring_.model = session_.timeline().model();
    measuring_.execution = simulation.execution();
    measuring_.execution.backend = simulation.running().backend;
    measuring_.speed = playing_ ? std::optional(speed_) : std::nullopt;
    if (!cores_ && measuring_.execution.threads > 1) {
        cores_.emplace();
    }
    if (measuring_.model->traits().hasLongSteps) {
        publish();
    }
    const auto isWanted = [this, label = goal_ ? goalLabel(goal_->to) : ""](double) {
        showLongStep(label);
        return jobsWaiting_.load();
    };
    const Alarm alarm(isWanted, Alarm::Earlier::Silenced);
    // Within a long pass, the view is kept up and only a job stops it.
    const Interrupt isBetweenPasses = betweenPasses(simulation, [] { return true; });
    const BigCount made = session_.advance(wanted, [&] {
        const bool between = isBetweenPasses();
        if (Clock::now() - begun < kBatchTime) {
            return false;
        }
        if (between || jobsWaiting_) {
            return true;
        }
        refreshViews();
        publish();
        return false;
    });

    // A step that was stopped halfway has had the simulation replaced.
    const Simulation& after = session_.simulation();
    if (made == 0 && after.hasStopped()) {
        halt();
        session_.notify(fmt::format("{} {}", measuring_.model->traits().ending,
                                    formatCount(after.generation())));
    } else if (playing_) {
        stride_.made(made, Clock::now());
        if (made > 0) {
            obeyLimits();
        }
    } else if (goal_ && after.generation() >= goal_->to) {
        halt();
    }
    if (!stepping() || Clock::now() - measuringSince_ >= kMeasurementTime) {
        closeMeasurement();
    }
}

Clock::time_point Runner::refreshViews() {
    return monitor_.refresh(session_, stepping(), lastJobAt_, measuring_.transfer);
}

void Runner::showLongStep(const std::string& label) {
    std::unique_lock lock(mutex_);
    if (!label.empty() && !news_.status.task) {
        news_.status.task = {label};
        lock.unlock();
        if (settings_.onNews) {
            settings_.onNews();
        }
    }
}

void Runner::closeMeasurement() {
    measuring_.costs = session_.takeCosts();
    // A pause is not counted.
    measuring_.seconds =
        std::min(std::chrono::duration<double>(Clock::now() - measuringSince_).count(),
                 1 + measuring_.costs.evolve);
    if (measuring_.costs.steps > 0) {
        const std::scoped_lock lock(mutex_);
        news_.measurements.push_back(measuring_);
    }
    measuring_.transfer = 0;
    measuringSince_ = Clock::now();
}

void Runner::publish(bool settled) {
    const Timeline& timeline = session_.timeline();
    const History& history = timeline.history();
    const Recorder* recorder = session_.recorder();
    if (chronicle_->changes != history.changes() || chronicleOpening_ != session_.openings()) {
        chronicle_ = std::make_shared<const Chronicle>(Chronicle::of(history));
        chronicleOpening_ = session_.openings();
    }
    Status status{
        .model = timeline.model(),
        .opening = session_.openings(),
        .generation = session_.simulation().generation(),
        .firstGeneration = history.at(0).generation,
        .chronicle = chronicle_,
        .lastGeneration = history.at(history.stretch().second).generation,
        .execution = timeline.execution(),
        .running = session_.simulation().running(),
        .diagnostics = session_.simulation().diagnostics(),
        .stride = stride_.size(),
        .memory = session_.simulation().memory(),
        .parts = session_.simulation().parts(),
        .summary = monitor_.summary(),
        .summaryGeneration = monitor_.summaryGeneration(),
        .sight = monitor_.sight(),
        .undoLabel = history.cursor() > 0 ? history.current().label : "",
        .redoLabel =
            history.cursor() < history.last() ? history.at(history.cursor() + 1).label : "",
        .modified = session_.modified(),
        .playing = playing_,
        .isCompiling = isAwaitingKernel(),
        .recordedFrames = recorder != nullptr ? std::optional(recorder->frames()) : std::nullopt,
        .task = task_};
    if (goal_ && !task_ && Clock::now() - goal_->since > kTaskDelay) {
        status.task = {goalLabel(goal_->to),
                       shareOf(std::max<BigCount>(0, status.generation - goal_->from),
                               goal_->to - goal_->from)};
    }
    {
        const std::scoped_lock lock(mutex_);
        status.settled = settled && queue_.empty() && !woken_;
        news_.status = std::move(status);
        for (std::string& text : session_.takeNotices()) {
            news_.notices.push_back(
                {Notice::Kind::Information, std::move(text), session_.openings()});
        }
    }
    if (settings_.onNews) {
        settings_.onNews();
    }
}

void Runner::sleepUntil(Clock::time_point time) {
    std::unique_lock lock(mutex_);
    const auto roused = [this] { return closing_ || woken_ || !queue_.empty(); };
    if (time == kNever) {
        wake_.wait(lock, roused);
    } else if (time > Clock::now()) {
        wake_.wait_until(lock, time, roused);
    }
}

} // namespace tessera
