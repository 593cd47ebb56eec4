#include "picture/recording.h"

#include "base/process.h"
#include "base/text.h"

#include <fmt/format.h>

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

} // namespace tessera
