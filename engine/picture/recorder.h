#pragma once

#include "base/threads/ordered_work.h"
#include "picture/encoders/frame_sink.h"
#include "picture/photographer.h"
#include "picture/recording.h"

namespace tessera {

/// Writes each captured frame exactly once. Painting and encoding happen on other threads, behind a
/// short queue, so a slow encoder slows the caller rather than filling memory. One thread uses it
/// at a time.
class Recorder : Pinned {
public:
    /// Throws InputError for bad settings or a folder that holds frames, and Error if ffmpeg is
    /// needed and missing or the place cannot be written. Existing files are left as they are.
    explicit Recorder(const Recording& recording);
    /// Finishes, and only logs a failure.
    ~Recorder();

    /// True as soon as a frame can be added without blocking, which includes when that would throw.
    bool waitForRoom(std::chrono::milliseconds patience) { return work_.waitForRoom(patience); }

    /// Records a state, unless the recording is complete. `bounds` are the grid's. Throws Error if
    /// the encoder has failed, saying why and how many frames were kept where.
    void capture(const Simulation& simulation, const Region& bounds);
    /// Adds a frame of the caller's own, which must have the shot's size. Throws as `capture` does.
    void add(std::function<Image()> paint);

    /// See Photographer::aim.
    void aim(const Shot& shot) { photographer_.aim(shot); }
    const Shot& shot() const { return photographer_.shot(); }

    /// Writes the queued frames and closes the recording. Throws as `capture` does.
    void finish();

    Index frames() const { return frames_; }
    /// "recorded 12 frames to out.mp4"
    std::string summary() const;
    /// Whether it has all the states that its length asks for.
    bool isComplete() const {
        return recording_.length && states_ >= recording_.leadIn + *recording_.length;
    }
    const Recording& recording() const { return recording_; }

private:
    /// Runs an action, and turns its failure into the one that every later call throws.
    void guarded(const std::function<void()>& action);

    const Recording recording_;
    Photographer photographer_;
    const std::unique_ptr<FrameSink> sink_;
    Index states_ = 0;
    Index frames_ = 0;
    bool closed_ = false;
    std::optional<std::string> failure_;
    /// Declared last, since its threads use the sink.
    OrderedWork work_;
};

} // namespace tessera
