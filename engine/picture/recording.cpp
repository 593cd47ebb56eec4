#include "picture/recording.h"

#include "base/process.h"
#include "base/text.h"

#include <fmt/format.h>
#include <numeric>

namespace tessera {

RecordingFormat recordingFormatOf(const std::filesystem::path& path) {
    constexpr std::array<std::pair<std::string_view, RecordingFormat>, 4> kExtensions{
        {{".mp4", RecordingFormat::Mp4},
         {".webm", RecordingFormat::WebM},
         {".gif", RecordingFormat::Gif},
         {".mkv", RecordingFormat::Lossless}}};

    std::error_code absent;
    if (!path.empty() && (!path.has_extension() || std::filesystem::is_directory(path, absent))) {
        return RecordingFormat::PngFrames;
    }
    const std::string wanted = lowerCase(path.extension().string());
    for (const auto& [extension, format] : kExtensions) {
        if (extension == wanted) {
            return format;
        }
    }
    throw InputError(fmt::format("cannot record to {}: name a .mp4, .webm, .gif or .mkv (lossless) "
                                 "file, or a folder such as frames/ for numbered PNG files",
                                 inQuotes(path.filename().string())));
}

bool canEncodeVideo() {
    return findProgram("ffmpeg").has_value();
}

Track trackOf(const Identity& identity, const Model& model, const BigCount& generation) {
    if (identity.displacement == Point{}) {
        throw InputError(fmt::format("this is no spaceship or puffer: its kind is {}",
                                     inQuotes(nameOf(identity.kind))));
    }
    const bool comesRound = model.traits().edges == "torus" && !model.isEndless();
    return {shareOf(identity.displacement.x, identity.period),
            shareOf(identity.displacement.y, identity.period), generation,
            comesRound ? model.frameOf({}) : Region{}};
}

void Recording::loopOver(const Identity& identity, const Model& model, const BigCount& generation) {
    if (!identity.repeats()) {
        throw InputError(fmt::format(
            "the pattern does not repeat, so it has no period to record: its kind is {}",
            inQuotes(nameOf(identity.kind))));
    }
    leadIn = ceilDiv(identity.settlesAfter, every) +
             (shot.remembers() ? std::max<Index>(Afterglow::kOldest, identity.period) : 0);
    length = identity.period / std::gcd(identity.period, every);
    shot.fits = false;
    if (identity.kind == Identity::Kind::Spaceship) {
        shot.track = shot.track.value_or(trackOf(identity, model, generation));
        // Both would jump back at the end of each lap.
        shot.boldLines = false;
        shot.palette.visited.reset();
    }
}

} // namespace tessera
