#include "picture/recorder.h"

#include "base/log.h"
#include "base/text.h"
#include "device/host/processor.h"
#include "picture/encoders/frame_folder.h"
#include "picture/encoders/video_file.h"
#include "picture/painter.h"

#include <fmt/format.h>

namespace tessera {
namespace {

/// A thread for each core, as long as the frames that they hold fit in a gigabyte or so.
int encodersFor(Size picture) {
    return static_cast<int>(
        std::clamp(2.5e8 / picture.area(), 1.0, static_cast<double>(coreCount())));
}

std::unique_ptr<FrameSink> openFrameSink(const Recording& recording) {
    if (recording.every < 1) {
        throw InputError(
            fmt::format("cannot record every {} generations: the least is 1", recording.every));
    }
    if (recording.framesPerSecond < 1 || recording.framesPerSecond > kFrameRateLimit) {
        throw InputError(fmt::format("cannot record {} frames a second: choose from 1 to {}",
                                     recording.framesPerSecond, kFrameRateLimit));
    }
    if (recording.hold < 1 || recording.hold > kHoldLimit) {
        throw InputError(
            fmt::format("a state can be held for 1 to {} frames", formatCount(kHoldLimit)));
    }
    if (recordingFormatOf(recording.path) == RecordingFormat::PngFrames) {
        return std::make_unique<FrameFolder>(recording.path);
    }
    return std::make_unique<VideoFile>(recording);
}

} // namespace

Recorder::Recorder(const Recording& recording)
    : recording_(recording), photographer_(recording.shot), sink_(openFrameSink(recording)),
      work_(encodersFor(pictureSize(recording.shot))) {}

Recorder::~Recorder() {
    try {
        if (!failure_) {
            finish();
        }
    } catch (const std::exception& error) {
        logProblem(error.what());
    }
}

void Recorder::capture(const Simulation& simulation, const Region& bounds) {
    if (isComplete()) {
        return;
    }
    if (states_++ < recording_.leadIn) {
        photographer_.expose(simulation, bounds);
        return;
    }
    for (Index held = 0; held < recording_.hold; ++held) {
        const double fraction =
            shareOf(held, recording_.hold) * static_cast<double>(recording_.every);
        add([exposure = photographer_.expose(simulation, bounds, fraction)] {
            return imageOf(exposure);
        });
    }
}

void Recorder::add(std::function<Image()> paint) {
    if (closed_ && !failure_) {
        throw Error("the recording has already ended");
    }
    guarded([&] {
        work_.add([this, paint = std::move(paint), number = frames_] {
            return sink_->prepare(paint(), number);
        });
    });
    ++frames_;
}

void Recorder::finish() {
    guarded([this] {
        if (!std::exchange(closed_, true)) {
            work_.drain();
            sink_->finish();
        }
    });
}

void Recorder::guarded(const std::function<void()>& action) {
    try {
        if (!failure_) {
            action();
        }
    } catch (const std::exception& error) {
        failure_ = fmt::format("recording stopped: {}. {}", causeOf(error), sink_->salvage());
    }
    if (failure_) {
        throw Error(*failure_);
    }
}

std::string Recorder::summary() const {
    return fmt::format("recorded {} to {}", formatCount(frames_, "frame"),
                       recording_.path.string());
}

} // namespace tessera
