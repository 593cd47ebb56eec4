#pragma once

// All that depends on the command lines and the input format of ffmpeg's programs.

#include "picture/image.h"
#include "picture/recording.h"

#include <string>

namespace tessera {

/// Encodes frames from standard input into `file`, in the format that the recording's path names.
std::vector<std::string> encoderCommand(const Recording& recording,
                                        const std::filesystem::path& file);

/// What the encoder expects after the pixels of each frame.
std::string encoderColourTable(const Image& frame);

/// The whole frames in a video, which may be cut short. Nothing if ffprobe cannot be run.
std::optional<Index> countVideoFrames(const std::filesystem::path& file);

} // namespace tessera
