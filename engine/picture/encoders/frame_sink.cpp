#include "picture/encoders/frame_sink.h"

#include "base/text.h"

#include <fmt/format.h>

namespace tessera {

std::string FrameSink::describeKept(Index frames, const std::filesystem::path& place) {
    if (frames == 0) {
        return "No frames were kept";
    }
    return fmt::format("{} {} kept in {}", formatCount(frames),
                       frames == 1 ? "frame was" : "frames were", place.string());
}

} // namespace tessera
