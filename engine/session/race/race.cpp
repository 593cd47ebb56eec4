#include "session/race/race.h"

#include "device/host/processor.h"
#include "model/alarm.h"
#include "session/race/race_picture.h"

#include <cmath>

namespace tessera {
namespace {

/// The rounds of turns in a second, unless a recording has another rate.
constexpr int kRoundsPerSecond = 30;
/// An algorithm that skips time would soon pass any number that a label can hold.
constexpr int kLastCheckpoint = 60;

} // namespace

Race::Race(Scenario start, const std::vector<Execution>& executions,
           const std::optional<Recording>& recording)
    : start_(std::move(start)), lanes_(executions.size()), exposures_(executions.size()),
      recorder_(recording ? std::make_unique<Recorder>(*recording) : nullptr) {
    standings_.recordedFrames = recording ? std::optional<Index>(0) : std::nullopt;
    standings_.running = true;
    for (const Execution& execution : executions) {
        standings_.lanes.push_back(
            {.execution = resolved(execution), .generation = start_.generation});
    }
    for (Index number = 0; number < std::ssize(lanes_); ++number) {
        lanes_[number].thread = std::thread(&Race::drive, this, number);
    }
}

Race::~Race() {
    {
        const std::scoped_lock lock(mutex_);
        closing_ = true;
        changed_.notify_all();
    }
    for (Lane& lane : lanes_) {
        lane.thread.join();
    }
}

Standings Race::standings() const {
    const std::scoped_lock lock(mutex_);
    return standings_;
}

void Race::showAll() {
    for (Lane& lane : lanes_) {
        lane.mustShow = true;
    }
    changed_.notify_all();
}

void Race::setRunning(bool running) {
    const std::scoped_lock lock(mutex_);
    standings_.running = running;
    showAll();
}

void Race::aim(const FrameRequest& request, const Shot& shot) {
    const std::scoped_lock lock(mutex_);
    for (Lane& lane : lanes_) {
        lane.feed.request(request);
    }
    shot_ = shot;
    showAll();
}

void Race::stopRecording() {
    const std::scoped_lock lock(mutex_);
    endsRecording_ = true;
    showAll();
}

std::vector<std::string> Race::takeNotices() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(notices_, {});
}

bool Race::isNext(Index number) const {
    const std::vector<Standings::Lane>& all = standings_.lanes;
    const auto unready = std::ranges::find_if(
        all, [](const auto& lane) { return !lane.isReady && lane.ending.empty(); });
    if (const bool anyMustShow = std::ranges::any_of(lanes_, &Lane::mustShow);
        anyMustShow || unready != all.end()) {
        return anyMustShow ? lanes_[number].mustShow : unready - all.begin() == number;
    }
    const auto behind = std::ranges::min_element(
        all, {}, [](const auto& lane) { return lane.ending.empty() ? lane.seconds : HUGE_VAL; });
    return standings_.running && behind - all.begin() == number && behind->ending.empty();
}

void Race::rest(Index number) {
    std::unique_lock lock(mutex_);
    while (true) {
        changed_.wait(lock, [&] { return closing_ || (!isTaken_ && isNext(number)); });
        if (closing_) {
            throw Cancelled();
        }
        isTaken_ = true;
        if (!std::exchange(lanes_[number].mustShow, false)) {
            break;
        }
        lock.unlock();
        show(number, true);
        lock.lock();
    }
    lanes_[number].turn.restart();
}

void Race::drive(Index number) {
    Lane& lane = lanes_[number];
    const Alarm alarm([this](double) { return closing_.load(); });
    std::string ending;
    // After its end, a lane still has turns to show its last state, or to end a recording.
    while (!closing_) {
        try {
            rest(number);
            run(number);
            ending = "finished";
        } catch (const std::exception& error) {
            ending = causeOf(error);
            lane.simulation.reset();
        }
        const std::scoped_lock lock(mutex_);
        standings_.lanes[number].ending = ending;
        lane.mustShow = true;
        isTaken_ = false;
        changed_.notify_all();
    }
    lane.simulation.reset();
}

void Race::run(Index number) {
    Lane& lane = lanes_[number];
    const Interrupt isClosing = [this] { return closing_.load(); };
    lane.simulation = start_.model->instantiate(standings().lanes[number].execution, isClosing);
    start_.applyTo(*lane.simulation, isClosing);
    {
        const std::scoped_lock lock(mutex_);
        standings_.lanes[number].isReady = true;
    }
    show(number, true);
    rest(number);
    const Interrupt takeTurns = [&] {
        const int rounds = recorder_ ? recorder_->recording().framesPerSecond : kRoundsPerSecond;
        if (lane.turn.seconds() * rounds * static_cast<double>(lanes_.size()) >= 1) {
            noteTurn(number);
            show(number, false);
            rest(number);
        }
        return false;
    };
    Simulation& simulation = *lane.simulation;
    for (int power = 0; power <= kLastCheckpoint && !simulation.hasStopped(); ++power) {
        const BigCount goal = start_.generation + (Index{1} << power);
        if (simulation.advance(goal - simulation.generation(), takeTurns).stop ==
            Stop::Interrupted) {
            throw Cancelled();
        }
        noteTurn(number);
        passCheckpoint(number);
        show(number, false);
        rest(number);
    }
}

void Race::noteTurn(Index number) {
    Lane& lane = lanes_[number];
    const double seconds = lane.turn.seconds();
    const std::array totals{lane.totals[0] + seconds,
                            (lane.simulation->generation() - start_.generation).nearestDouble(),
                            lane.simulation->work().computed()};
    // A pass may take many turns, so the sums fade only as steps are made.
    const double kept =
        totals[1] > lane.totals[1] ? std::exp(-seconds * static_cast<double>(lanes_.size())) : 1;
    for (std::size_t index = 0; index < totals.size(); ++index) {
        lane.recent.at(index) =
            kept * lane.recent.at(index) + totals.at(index) - lane.totals.at(index);
    }
    lane.totals = totals;
    const std::scoped_lock lock(mutex_);
    Standings::Lane& standing = standings_.lanes[number];
    standing.generation = lane.simulation->generation();
    standing.seconds = totals[0];
    standing.stepsPerSecond = lane.recent[1] / lane.recent[0];
    standing.updatesPerSecond = lane.recent[2] / lane.recent[0];
}

void Race::passCheckpoint(Index number) {
    const Simulation& simulation = *lanes_[number].simulation;
    lanes_[number].splits.push_back(lanes_[number].totals[0]);
    // Only `reference` has Fourier transforms of its own.
    if (start_.model->traits().roundingGrows &&
        simulation.execution().backend == Backend::Reference) {
        return;
    }
    const Checkpoint own{simulation.checksum(), simulation.roundedResults()};
    Checkpoint& first = checkpoints_.try_emplace(simulation.generation(), own).first->second;
    const bool agrees =
        first.checksum == own.checksum || checkRounded(first.results, own.results) != Check::Failed;

    const std::scoped_lock lock(mutex_);
    if (!agrees && !standings_.differedAt) {
        standings_.differedAt = simulation.generation();
    }
    if (++first.lanes > 1 && simulation.generation() >= standings_.comparedAt) {
        standings_.comparedAt = simulation.generation();
        standings_.comparedLanes = first.lanes;
    }
    std::size_t common = SIZE_MAX;
    for (const Lane& lane : lanes_) {
        common = lane.splits.empty() ? common : std::min(common, lane.splits.size());
    }
    const auto timeOf = [&](const Lane& lane) {
        return lane.splits.empty() ? 0 : lane.splits[common - 1];
    };
    const double slowest = timeOf(*std::ranges::max_element(lanes_, {}, timeOf));
    for (std::size_t index = 0; index < lanes_.size(); ++index) {
        const double time = timeOf(lanes_[index]);
        standings_.lanes[index].speedUp = time > 0 ? std::optional(slowest / time) : std::nullopt;
    }
}

void Race::show(Index number, bool atOnce) {
    Lane& lane = lanes_[number];
    std::unique_lock lock(mutex_);

    Shot shot = shot_;
    lock.unlock();
    if (lane.simulation && !shot.region.empty()) {
        if (const Scene scene{*start_.model, *lane.simulation};
            atOnce || lane.feed.dueAt(scene, true) <= Clock::now()) {
            lane.feed.refresh(scene);
        }
    }
    if (lane.simulation && recorder_) {
        shot = shot.region.empty() ? recorder_->shot() : shot;
        shot.size = RaceLayout(pictureSize(recorder_->shot()), std::ssize(lanes_))
                        .panes.front()
                        .picture.size();
        if (!lane.photographer) {
            lane.photographer.emplace(shot);
        }
        lane.photographer->aim(shot);
        exposures_[number] = lane.photographer->expose(
            *lane.simulation, start_.model->frameOf(shot.field.value_or(FieldView{})));
    }
    film();
    hasNews_ = true;
    lock.lock();
    isTaken_ = false;
    changed_.notify_all();
}

void Race::film() {
    if (!recorder_) {
        return;
    }
    const Standings now = standings();
    double seconds = HUGE_VAL;
    for (const Standings::Lane& lane : now.lanes) {
        seconds = lane.ending.empty() ? std::min(seconds, lane.seconds) : seconds;
    }
    const bool isOver = seconds == HUGE_VAL;
    std::string notice;
    try {
        if (seconds > filmedUntil_) {
            const double round =
                shareOf(1, recorder_->recording().framesPerSecond * std::ssize(lanes_));
            filmedUntil_ = std::max(filmedUntil_ + round, seconds - round);
            recorder_->add(
                [now, shot = recorder_->shot(), model = start_.model, exposures = exposures_] {
                    return racePicture(pictureSize(shot), now, *model, shot.palette, exposures);
                });
        }
        if (endsRecording_ || isOver) {
            recorder_->finish();
            notice = recorder_->summary();
        }
    } catch (const Error& error) {
        notice = error.what();
    }
    if (!notice.empty()) {
        recorder_.reset();
    }
    const std::scoped_lock lock(mutex_);
    notices_.insert(notices_.end(), notice.empty() ? 0 : 1, notice);
    standings_.recordedFrames = recorder_ ? std::optional(recorder_->frames()) : std::nullopt;
}

} // namespace tessera
