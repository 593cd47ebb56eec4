#include "session/runner.h"

#include "base/errors.h"
#include "base/stopwatch.h"
#include "base/text.h"
#include "session/model_kinds.h"

#include <fmt/format.h>

#include "base/log.h"
#include "kinds/arrays/array_simulation.h"
#include <utility>

namespace tessera {
namespace {

using namespace std::chrono_literals;

constexpr auto kBatchTime = 4ms;
/// A race and the simulation each get this long at a time.
constexpr auto kRaceTurn = 12ms;
constexpr auto kMeasurementTime = 100ms;
/// A quicker job is over before a progress bar could be read.
constexpr auto kTaskDelay = 200ms;
constexpr auto kLongestLull = 500ms;
constexpr double kProgressSeconds = 0.05;

std::string endingOf(const Simulation& simulation) {
    if (simulation.arrays() != nullptr) {
        return "the program has ended after step ";
    }
    return simulation.membranes() != nullptr ? "the system has halted after step "
                                             : "the model's stop condition holds at step ";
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

void Runner::step(Index steps) {
    post("step", [this, steps](Session& session, const Progress&) {
        const Index now = session.simulation().generation();
        const Index base = goal_ ? goal_->to : now;
        halt();
        if (steps > std::numeric_limits<Index>::max() - base) {
            throw InputError("the generation would pass its limit of 2^63 - 1");
        }
        goal_ = {now, base + steps, Clock::now()};
    });
}

void Runner::goTo(Index generation) {
    post("go to the generation", [this, generation](Session& session, const Progress& progress) {
        halt();
        const Index now = session.simulation().generation();
        if (generation > now) {
            goal_ = {now, generation, Clock::now()};
        } else {
            session.alter().rewindTo(generation, progress);
        }
    });
}

void Runner::race(std::vector<Execution> executions) {
    post("compare backends", [this, executions = std::move(executions)](Session&, const Progress&) {
        raceWanted_ = executions;
    });
}

void Runner::request(View view, const Viewport& viewport, Residence residence) {
    if (feed(view).request(viewport, residence)) {
        const std::scoped_lock lock(mutex_);
        woken_ = true;
        news_.status.settled = false;
        wake_.notify_one();
    }
}

void Runner::probe(const FieldPiece& cell) {
    const std::scoped_lock lock(mutex_);
    if (std::exchange(probe_, cell) != cell) {
        woken_ = true;
        news_.status.settled = false;
        wake_.notify_one();
    }
}

News Runner::takeNews() {
    const std::scoped_lock lock(mutex_);
    return {news_.status, std::exchange(news_.measurements, {}), std::exchange(news_.notices, {}),
            std::exchange(news_.race, {})};
}

void Runner::loop() {
    while (!closing_) {
        const Clock::time_point due = takeTurn();
        if (raceWanted_.empty()) {
            sleepUntil(due);
        } else {
            runRace();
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
    if (const auto fault = std::exchange(reportFault_, std::nullopt)) {
        halt();
        guarded("go on", [&] { throw Error(*fault); });
    }
    publish();
    guarded("keep a snapshot", [&] {
        session_.snapshotIfDue(yield);
        saveDue = autosave_ ? autosave_->update(session_, yield) : kNever;
    });
    if (!stepping()) {
        publish(viewsDue == kNever);
    }
    return goal_ ? Clock::now()
                 : std::min({viewsDue, saveDue, playing_ ? pacer_.nextDue() : kNever});
}

void Runner::runRace() {
    const std::shared_ptr<const Model> model = session_.timeline().model();
    const auto isOutdated = [&] {
        return closing_ || !raceWanted_.empty() || !runAlike(*model, *session_.timeline().model());
    };
    const auto yield = [&, turnAt = Clock::now() + kRaceTurn]() mutable {
        if (jobsWaiting_ || Clock::now() >= turnAt) {
            const Clock::time_point until = Clock::now() + kRaceTurn;
            while (!isOutdated() && takeTurn() <= Clock::now() && Clock::now() < until) {
            }
            turnAt = Clock::now() + kRaceTurn;
        }
        return isOutdated();
    };
    std::optional<Race> result;
    try {
        result = racer_.run(model, session_.simulation(), std::exchange(raceWanted_, {}), yield);
    } catch (const std::exception& error) {
        result = Race{.model = model, .problem = causeOf(error)};
    }
    const std::scoped_lock lock(mutex_);
    news_.race = std::move(result);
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
            // Even if it is cancelled short of the last edit, which Redo still has.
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
                if (mainFeed_.dueAt(session_, true) <= Clock::now()) {
                    mainFeed_.refresh(session_);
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
    const Index due = playing_ ? pacer_.due(begun) : 0;
    const Index wanted = goal_ ? goal_->to - simulation.generation() : due;
    if (wanted <= 0) {
        return;
    }

    measuring_.model = session_.timeline().model();
    measuring_.execution = simulation.execution();
    measuring_.speed = playing_ ? std::optional(speed_) : std::nullopt;
    // Within a long pass, the view is kept up and only a job stops it.
    const Interrupt isBetweenPasses = betweenPasses(simulation, [] { return true; });
    const Index made = session_.advance(wanted, [&] {
        const bool between = isBetweenPasses();
        if (Clock::now() - begun < kBatchTime) {
            return false;
        }
        if (between || jobsWaiting_) {
            return true;
        }
        if (!simulation.isMidStep()) {
            refreshViews();
        }
        publish();
        return false;
    });

    // A step that was stopped halfway has had the simulation replaced.
    const Simulation& after = session_.simulation();
    if (made == 0 && after.hasStopped()) {
        halt();
        session_.notify(endingOf(after) + formatCount(after.generation()));
    } else if (playing_) {
        pacer_.made(made);
    } else if (goal_ && after.generation() >= goal_->to) {
        halt();
    }
    if (!stepping() || Clock::now() - measuringSince_ >= kMeasurementTime) {
        closeMeasurement();
    }
}

Clock::time_point Runner::refreshViews() {
    Clock::time_point next = refreshProbe();
    for (FrameFeed* view : {&mainFeed_, &overviewFeed_}) {
        if (const Clock::time_point due = view->dueAt(session_, stepping()); due <= Clock::now()) {
            const ScopedTimer timer(measuring_.transfer);
            view->refresh(session_);
        } else {
            next = std::min(next, due);
        }
    }
    // What a census cost on one backend says nothing about the next.
    const Backend backend = session_.timeline().execution().backend;
    if (std::exchange(censusBackend_, backend) != backend) {
        censusThrottle_.release();
    }
    if (censusVersion_ != session_.version()) {
        // When paused, a slow census only waits for a lull, so as not to hold up a stroke.
        const auto lull = std::min<Clock::duration>(10 * censusThrottle_.lastCost(), kLongestLull);
        const Clock::time_point due = stepping() ? censusThrottle_.readyAt() : lastJobAt_ + lull;
        if (due <= Clock::now()) {
            censusVersion_ = session_.version();
            censusThrottle_.run([&] { takeCensus(); });
        } else {
            next = std::min(next, due);
        }
    }
    return next;
}

void Runner::takeCensus() {
    const Simulation& simulation = session_.simulation();
    census_ = simulation.grid() != nullptr ? simulation.grid()->census() : Census{};
    try {
        reports_ = simulation.grid() != nullptr ? Values{} : simulation.values();
    } catch (const BlowUpError& error) {
        reports_.clear();
        reportFault_ = error.what();
    }
    shapes_.clear();
    if (const ArraySimulation* arrays = simulation.arrays()) {
        for (Index layer = 0; layer < std::ssize(arrays->shown()); ++layer) {
            shapes_.push_back(arrays->shapeOf(layer));
        }
    }
}

Clock::time_point Runner::refreshProbe() {
    std::unique_lock lock(mutex_);
    const FieldPiece cell = probe_;
    lock.unlock();
    if (probedFor_ == std::pair(cell, session_.version())) {
        return kNever;
    }
    if (!probeThrottle_.ready() && cell.box.cells() > 0) {
        return probeThrottle_.readyAt();
    }
    probedFor_ = {cell, session_.version()};
    probed_.reset();
    sight_.clear();
    if (const ArraySimulation* arrays = session_.simulation().arrays();
        arrays != nullptr && cell.box.cells() > 0) {
        const Triple& at = cell.box.first;
        probeThrottle_.run([&] {
            sight_ = arrays->sightAt({.layer = cell.layer, .position = at[2]}, {at[0], at[1]});
        });
    }
    const FieldSimulation* fields = session_.simulation().fields();
    if (fields != nullptr && cell.layer < std::ssize(fields->schema().layers) &&
        cell.box.within(fields->schema().layers[cell.layer].shape.box()).cells() > 0) {
        probeThrottle_.run([&] { probed_ = fields->valueAt(cell.layer, cell.box.first); });
    }
    return kNever;
}

void Runner::closeMeasurement() {
    measuring_.costs = session_.takeCosts();
    measuring_.generation = session_.simulation().generation();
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
    Status status{
        .model = timeline.model(),
        .opening = session_.openings(),
        .generation = session_.simulation().generation(),
        .firstGeneration = history.at(0).generation,
        .execution = timeline.execution(),
        .memory = session_.simulation().memory(),
        .parts = partsOf(session_.simulation(), {}),
        .census = census_,
        .reports = reports_,
        .shapes = shapes_,
        .censusGeneration = censusVersion_.second,
        .probed = probed_,
        .sight = sight_,
        .undoLabel = history.cursor() > 0 ? history.current().label : "",
        .redoLabel =
            history.cursor() < history.last() ? history.at(history.cursor() + 1).label : "",
        .modified = session_.modified(),
        .playing = playing_,
        .recordedFrames = recorder != nullptr ? std::optional(recorder->frames()) : std::nullopt,
        .task = task_};
    if (goal_ && !task_ && Clock::now() - goal_->since > kTaskDelay) {
        status.task = {
            "go to generation " + formatCount(goal_->to),
            shareOf(std::max<Index>(0, status.generation - goal_->from), goal_->to - goal_->from)};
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
