#pragma once

#include "base/process.h"
#include "picture/encoders/frame_sink.h"
#include "picture/recording.h"

namespace tessera {

/// A video that ffmpeg encodes. Nothing is written before the first frame. If the file exists, the
/// frames go to NAME.partial.EXT, which replaces it only when the recording has ended well.
class VideoFile final : public FrameSink {
public:
    /// Throws Error if ffmpeg is missing or the file cannot be written.
    explicit VideoFile(Recording recording);

    std::function<void()> prepare(Image frame, Index /*number*/) override {
        return [this, frame = std::move(frame)] { write(frame); };
    }
    void finish() override;
    std::string salvage() override;

private:
    void start();
    void write(const Image& frame);
    void replaceTarget();

    Recording recording_;
    /// The file to end up with, after following any link.
    std::filesystem::path target_;
    /// The file that is being written, once there is one.
    std::filesystem::path file_;
    std::optional<Process> encoder_;
    Index sent_ = 0;
};

} // namespace tessera
