#include "picture/recorder.h"

#include "picture/encoders/frame_folder.h"
#include "picture/encoders/video_file.h"

#include <fmt/format.h>

namespace tessera {
namespace {

/// Enough to keep the encoder busy. Each is at most a byte a pixel.
constexpr std::size_t kQueuedFrameLimit = 3;

std::unique_ptr<FrameSink> openFrameSink(const Recording& recording) {
    if (recording.every < 1) {
        throw InputError(
            fmt::format("cannot record every {} generations: the least is 1", recording.every));
    }
    if (recording.framesPerSecond < 1 || recording.framesPerSecond > kFrameRateLimit) {
        throw InputError(fmt::format("cannot record {} frames a second: choose from 1 to {}",
                                     recording.framesPerSecond, kFrameRateLimit));
    }
    if (recordingFormatOf(recording.path) == RecordingFormat::PngFrames) {
        return std::make_unique<FrameFolder>(recording.path);
    }
    return std::make_unique<VideoFile>(recording);
}

} // namespace

Recorder::Recorder(const Recording& recording)
    : recording_(recording), painter_(recording.shot), sink_(openFrameSink(recording)),
      thread_([this] { encodeAll(); }) {}

Recorder::~Recorder() {
    closeQueue();
}

bool Recorder::waitForRoom(std::chrono::milliseconds patience) {
    std::unique_lock lock(mutex_);
    return changed_.wait_for(lock, patience, [&] { return captureWouldNotBlock(); });
}

void Recorder::capture(const Simulation& simulation, const Region& bounds) {
    Exposure exposure = painter_.expose(simulation, bounds);
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return captureWouldNotBlock(); });
    throwIfFailed();
    if (closed_) {
        throw Error("the recording has already ended");
    }
    queue_.push_back(std::move(exposure));
    ++frames_;
    changed_.notify_all();
}

void Recorder::finish() {
    closeQueue();
    const std::lock_guard lock(mutex_);
    throwIfFailed();
}

Index Recorder::frames() const {
    const std::lock_guard lock(mutex_);
    return frames_;
}

bool Recorder::captureWouldNotBlock() const {
    return queue_.size() < kQueuedFrameLimit || failure_ || closed_;
}

void Recorder::throwIfFailed() const {
    if (failure_) {
        throw Error(*failure_);
    }
}

void Recorder::closeQueue() {
    {
        const std::lock_guard lock(mutex_);
        closed_ = true;
        changed_.notify_all();
    }
    if (thread_.joinable()) {
        thread_.join();
    }
}

std::optional<Exposure> Recorder::takeExposure() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !queue_.empty() || closed_; });
    if (queue_.empty()) {
        return std::nullopt;
    }
    Exposure exposure = std::move(queue_.front());
    queue_.pop_front();
    changed_.notify_all();
    return exposure;
}

void Recorder::encodeAll() {
    try {
        while (const std::optional<Exposure> exposure = takeExposure()) {
            sink_->write(painter_.paint(*exposure));
        }
        sink_->finish();
    } catch (const std::exception& error) {
        std::string message =
            fmt::format("recording stopped: {}. {}", error.what(), sink_->salvage());
        const std::lock_guard lock(mutex_);
        failure_ = std::move(message);
        queue_.clear();
        changed_.notify_all();
    }
}

} // namespace tessera
