#pragma once

#include "model/identity.h"
#include "picture/shot.h"

#include <filesystem>

namespace tessera {

enum class RecordingFormat { PngFrames, Mp4, WebM, Gif, Lossless };

inline constexpr int kFrameRateLimit = 240;

/// PNG frames for a folder: one that exists, ends in a slash or has no extension. Otherwise .mp4,
/// .webm, .gif or .mkv, in any letter case. Throws InputError, naming the choices.
RecordingFormat recordingFormatOf(const std::filesystem::path& path);

/// Whether ffmpeg is on the PATH. Only PNG frames work without it.
bool canEncodeVideo();

/// The track that keeps up with a ship or a front, from this generation. Throws InputError if the
/// pattern does not move.
Track trackOf(const Identity& identity, const Model& model, const BigCount& generation);

inline constexpr Index kHoldLimit = 10'000;

struct Recording {
    std::filesystem::path path;
    Shot shot;
    /// Generations between frames. Whoever advances the simulation applies it.
    Index every = 1;
    /// From 1 to kFrameRateLimit. A GIF plays at 50 at most.
    int framesPerSecond = 30;
    /// The frames made of each state, so that a camera can glide over a slow pattern.
    Index hold = 1;
    /// How many states are looked at before the first is recorded, so that trails have formed.
    Index leadIn = 0;
    /// How many states are recorded. When unset, it goes on until it is finished.
    std::optional<Index> length;

    /// Makes it hold exactly one lap of a pattern that repeats, and ride along with a ship. Throws
    /// InputError for any other pattern.
    void loopOver(const Identity& identity, const Model& model, const BigCount& generation);
    /// From its start to its last state. It must have a length.
    BigCount generations() const { return BigCount(every) * (leadIn + length.value() - 1); }
};

} // namespace tessera
