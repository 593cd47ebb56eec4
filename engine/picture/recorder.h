#pragma once

#include "picture/encoders/frame_sink.h"
#include "picture/painter.h"
#include "picture/recording.h"

#include <chrono>
#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <thread>

namespace tessera {

/// Writes each captured frame exactly once. Colouring and encoding happen on the recorder's own
/// thread, behind a short queue, so a slow encoder slows the caller rather than filling memory.
/// One thread captures and finishes; any may call the const methods.
class Recorder : Pinned {
public:
    /// Throws InputError for bad settings or a folder that holds frames, and Error if ffmpeg is
    /// needed and missing or the place cannot be written. Existing files are left as they are.
    explicit Recorder(const Recording& recording);
    /// Finishes, but reports no failure.
    ~Recorder();

    /// True as soon as `capture` would not block, which includes when it would throw.
    bool waitForRoom(std::chrono::milliseconds patience);
    /// Adds a frame, waiting while the queue is full. `bounds` are the grid's. Throws Error if the
    /// encoder has failed, saying why and how many frames were kept where.
    void capture(const Simulation& simulation, const Region& bounds);
    /// Writes the queued frames and closes the recording. Throws Error as `capture` does.
    void finish();

    /// The number of frames captured so far.
    Index frames() const;
    const Recording& recording() const { return recording_; }

private:
    // These two need the mutex held.
    bool captureWouldNotBlock() const;
    void throwIfFailed() const;

    void closeQueue();
    /// Takes the next exposure from the queue. Returns nothing once the queue is closed and empty.
    std::optional<Exposure> takeExposure();
    void encodeAll();

    const Recording recording_;
    const Painter painter_;
    const std::unique_ptr<FrameSink> sink_;

    mutable std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<Exposure> queue_;
    Index frames_ = 0;
    bool closed_ = false;
    std::optional<std::string> failure_;

    /// Declared last, since the thread uses all the other members.
    std::thread thread_;
};

} // namespace tessera
