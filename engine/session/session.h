#pragma once

#include "picture/recorder.h"
#include "session/frame_feed.h"
#include "session/past/timeline.h"

namespace tessera {

/// What a number of steps cost, in seconds.
struct StepCosts {
    double steps = 0;
    double evolve = 0;
    double halo = 0;
    /// See Timings::transfer.
    double transfer = 0;
    /// Recording, and waiting for the encoder.
    double output = 0;
    Work work;
};

/// The document that a user works on: a timeline, whether it is saved, and its recording.
class Session {
public:
    using Version = Scene::Version;

    /// Starts with a small empty grid.
    Session();

    /// Keeps the current execution unless given another. If it throws, nothing has changed.
    void open(Scenario scenario, const std::optional<Execution>& execution = {},
              const Progress& progress = {});
    /// Throws Cancelled if `progress` cancels.
    void save(const std::filesystem::path& path, const Progress& progress = {});
    /// Whether closing would lose an edit, or a long computation.
    bool modified() const;
    void markModified() { savedRevision_ = -1; }
    /// Whether the user has text that is neither applied nor saved, and that needs this model to be
    /// of use after a crash.
    bool hasDraft() const { return hasDraft_; }
    void setHasDraft(bool has) { hasDraft_ = has; }
    const std::vector<std::string>& comments() const { return comments_; }

    const Timeline& timeline() const { return *timeline_; }
    /// The timeline, for a change other than stepping. Each call counts as an alteration.
    Timeline& alter();
    void endRun() { timeline_->endRun(); }
    /// Keeps the history to this document's share of memory, and takes a snapshot if one is due.
    void tendHistory(const Interrupt& interrupt);
    const Simulation& simulation() const { return timeline_->simulation(); }
    /// Counts the changes other than stepping.
    Index alterations() const { return alterations_; }
    Version version() const { return scene().version(); }
    Scene scene() const { return {*timeline_->model(), simulation(), alterations_}; }
    /// Counts the scenarios that have been opened.
    Index openings() const { return openings_; }

    /// Makes at most this many steps: fewer when a frame is due or the encoder is behind.
    BigCount advance(BigCount steps, const Interrupt& interrupt = {});
    StepCosts takeCosts();

    /// The present state is the first frame. A recording that has a length ends by itself.
    void startRecording(const Recording& recording);
    void stopRecording();
    /// Later frames of the recording, if there is one, show this.
    void aimRecording(const Shot& shot);
    /// Records from a generation of the history, beside the present state. The recording must have
    /// a length. If `progress` cancels, the frames so far are kept.
    void recordFrom(const BigCount& generation, const Recording& recording,
                    const Progress& progress);
    /// Null unless recording.
    const Recorder* recorder() const { return recorder_.get(); }

    void notify(std::string notice) { notices_.push_back(std::move(notice)); }
    std::vector<std::string> takeNotices();

private:
    void captureFrame();
    void finish(Recorder& recorder);

    std::unique_ptr<Timeline> timeline_;
    std::vector<std::string> comments_;
    std::vector<std::string> notices_;
    Index openings_ = 0;
    Index alterations_ = 0;
    Index savedRevision_ = 0;
    double unsavedSeconds_ = 0;
    bool hasDraft_ = false;
    StepCosts costs_;

    std::unique_ptr<Recorder> recorder_;
    Index stepsToFrame_ = 0;
};

} // namespace tessera
