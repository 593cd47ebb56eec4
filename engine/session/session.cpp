#include "session/session.h"

#include "base/stopwatch.h"
#include "model/kind.h"
#include "model/saving.h"
#include "session/tenant.h"

#include <fmt/format.h>

namespace tessera {
namespace {

/// A run shorter than this is not worth asking the user to save.
constexpr double kSecondsWorthSaving = 60;

} // namespace

Session::Session() {
    open(loadScenario({.size = "64x64", .density = 0}), Execution{});
}

void Session::open(Scenario scenario, const std::optional<Execution>& execution,
                   const Progress& progress) {
    std::vector<std::string> comments = std::move(scenario.comments);
    const std::vector<std::string> warnings = std::move(scenario.warnings);
    Execution kept = execution ? *execution : timeline_->execution();
    // The last model's algorithm is kept only if it suits this one.
    if (!execution && (std::ranges::count(scenario.model->algorithms(), kept.algorithm) == 0 ||
                       !scenario.model->obstacleTo(kept.algorithm, kept.backend).empty())) {
        kept.algorithm = "";
    }
    auto next =
        std::make_unique<Timeline>(std::move(scenario), kept, Tenant::historyBudget(), progress);
    stopRecording();
    timeline_ = std::move(next);
    comments_ = std::move(comments);
    notices_.insert(notices_.end(), warnings.begin(), warnings.end());
    savedRevision_ = 0;
    unsavedSeconds_ = 0;
    ++openings_;
    ++alterations_;
}

void Session::save(const std::filesystem::path& path, const Progress& progress) {
    saveState(*timeline_->model(), path,
              {.simulation = simulation(), .comments = comments_, .progress = progress});
    savedRevision_ = timeline_->history().current().revision;
    unsavedSeconds_ = 0;
}

void Session::tendHistory(const Interrupt& interrupt) {
    timeline_->setBudget(Tenant::historyBudget());
    timeline_->snapshotIfDue(interrupt);
}

bool Session::modified() const {
    return timeline_->history().current().revision != savedRevision_ ||
           unsavedSeconds_ > kSecondsWorthSaving;
}

Timeline& Session::alter() {
    ++alterations_;
    return *timeline_;
}

BigCount Session::advance(BigCount steps, const Interrupt& interrupt) {
    if (recorder_) {
        // Waiting here, and not once the frame is due, lets the caller do other things meanwhile.
        const ScopedTimer timer(costs_.output);
        if (!recorder_->waitForRoom(std::chrono::milliseconds(5))) {
            return 0;
        }
        steps = std::min<BigCount>(steps, stepsToFrame_);
    }

    const Simulation* const stepped = &simulation();
    const Timings before = simulation().timings();
    const Work workBefore = simulation().work();
    BigCount made = timeline_->advance(steps, interrupt).steps;
    const Timings& after = simulation().timings();
    // An abandoned pass would make the backend look slower than it is.
    if (made > 0 && &simulation() == stepped) {
        costs_.steps += made.nearestDouble();
        costs_.evolve += after.evolve - before.evolve;
        costs_.halo += after.halo - before.halo;
        costs_.transfer += after.transfer - before.transfer;
        costs_.work = costs_.work + (simulation().work() - workBefore);
        unsavedSeconds_ += after.stepping() - before.stepping();
    }
    stepsToFrame_ -= recorder_ ? made.clamped() : 0;
    if (recorder_ && stepsToFrame_ == 0) {
        captureFrame();
    }
    return made;
}

StepCosts Session::takeCosts() {
    return std::exchange(costs_, {});
}

void Session::startRecording(const Recording& recording) {
    stopRecording();
    recorder_ = std::make_unique<Recorder>(recording);
    captureFrame();
}

void Session::stopRecording() {
    if (const std::unique_ptr<Recorder> recorder = std::move(recorder_)) {
        finish(*recorder);
    }
}

void Session::finish(Recorder& recorder) {
    recorder.finish();
    notify(recorder.summary());
}

void Session::aimRecording(const Shot& shot) {
    if (recorder_) {
        recorder_->aim(shot);
    }
}

void Session::recordFrom(const BigCount& generation, const Recording& recording,
                         const Progress& progress) {
    Recorder recorder(recording);
    const Index frames = recording.length.value() * recording.hold;
    try {
        timeline_->replay(
            generation, recording.every,
            [&](const Simulation& state, const Model& model) {
                recorder.capture(state, model.frameOf(recording.shot.field.value_or(FieldView{})));
                return !recorder.isComplete();
            },
            [&] { return progress && progress(shareOf(recorder.frames(), frames)); });
    } catch (const Cancelled&) {
        notify("the recording was cut short");
    }
    finish(recorder);
}

void Session::captureFrame() {
    const ScopedTimer timer(costs_.output);
    stepsToFrame_ = recorder_->recording().every;
    try {
        recorder_->capture(simulation(), timeline_->model()->frameOf(
                                             recorder_->shot().field.value_or(FieldView{})));
    } catch (const DeviceError&) {
        throw;
    } catch (const Error&) {
        recorder_.reset();
        throw;
    }
    if (recorder_->isComplete()) {
        stopRecording();
    }
}

std::vector<std::string> Session::takeNotices() {
    for (std::string& notice : timeline_->takeNotices()) {
        notify(std::move(notice));
    }
    return std::exchange(notices_, {});
}

} // namespace tessera
