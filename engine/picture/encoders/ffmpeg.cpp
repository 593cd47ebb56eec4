#include "picture/encoders/ffmpeg.h"

#include "base/log.h"
#include "base/process.h"
#include "base/text.h"

#include <fmt/format.h>

#include <sstream>

namespace tessera {
namespace {

/// GIF counts hundredths of a second, and browsers stretch a delay of one to ten.
constexpr int kGifRateLimit = 50;

/// The file is one argument whatever it is called, and the prefix keeps a colon or a leading dash
/// from being read as a protocol or an option.
std::vector<std::string> commandOnFile(const std::string& words,
                                       const std::filesystem::path& file) {
    std::vector<std::string> command;
    std::istringstream stream(words);
    for (std::string word; stream >> word;) {
        command.push_back(word);
    }
    command.push_back("file:" + file.string());
    return command;
}

/// 4:2:0 needs even sides. The frames become RGB first because ffmpeg converts a table of colours
/// as BT.601 whatever it is asked.
std::string yuvOptions(Colour padding) {
    return fmt::format("-vf format=rgb24,pad=ceil(iw/2)*2:ceil(ih/2)*2:color=0x{:02x}{:02x}{:02x},"
                       "scale=out_color_matrix=bt709:out_range=tv:flags=area+accurate_rnd,"
                       "format=yuv420p,setparams=range=tv:colorspace=bt709:color_primaries=bt709:"
                       "color_trc=iec61966-2-1",
                       padding.red, padding.green, padding.blue);
}

/// Each container is written in self-contained pieces of at most a second, so that a file which is
/// cut short still plays.
std::string outputOptions(RecordingFormat format, int rate, Colour padding) {
    switch (format) {
    case RecordingFormat::Mp4:
        // With B-frames, a fragmented file would not start at time zero.
        return fmt::format("{} -c:v libx264 -preset veryfast -crf 16 -bf 0 -g {} -f mp4 "
                           "-movflags +frag_keyframe+empty_moov+default_base_moof",
                           yuvOptions(padding), rate);
    case RecordingFormat::WebM:
        return fmt::format("{} -c:v libvpx-vp9 -deadline realtime -cpu-used 6 -row-mt 1 -crf 20 "
                           "-b:v 0 -lag-in-frames 0 -g {} -f webm -cluster_time_limit 100",
                           yuvOptions(padding), rate);
    case RecordingFormat::Gif:
        // The frames bring their own colours, so nothing is buffered to choose any.
        return "-c:v gif -pix_fmt pal8 -f gif";
    case RecordingFormat::Lossless:
        return "-c:v ffv1 -pix_fmt bgr0 -g 1 -f matroska -cluster_time_limit 100";
    case RecordingFormat::PngFrames:
        break;
    }
    throw Error("a folder has taken the place of the video");
}

} // namespace

std::vector<std::string> encoderCommand(const Recording& recording,
                                        const std::filesystem::path& file) {
    const RecordingFormat format = recordingFormatOf(recording.path);
    const int rate = std::min(recording.framesPerSecond,
                              format == RecordingFormat::Gif ? kGifRateLimit : kFrameRateLimit);
    // Without -xerror, a failure to write the end of the file counts as success. If this program is
    // killed halfway through a frame, discardcorrupt lets ffmpeg close the file as usual.
    return commandOnFile(
        fmt::format("ffmpeg -nostdin -loglevel error -xerror -fflags +discardcorrupt -f rawvideo "
                    "-pixel_format pal8 -video_size {} -framerate {} -i pipe:0 {} "
                    "-flush_packets 1 -y",
                    formatSize(pictureSize(recording.shot)), rate,
                    outputOptions(format, rate, recording.shot.palette.outside)),
        file);
}

std::string encoderColourTable(const Image& frame) {
    std::string table;
    for (std::size_t ink = 0; ink < kInkLimit; ++ink) {
        const Colour colour = ink < frame.colours.size() ? frame.colours[ink] : Colour{};
        table += {static_cast<char>(colour.blue), static_cast<char>(colour.green),
                  static_cast<char>(colour.red), '\xFF'};
    }
    return table;
}

std::optional<Index> countVideoFrames(const std::filesystem::path& file) {
    try {
        Process probe(commandOnFile("ffprobe -loglevel quiet -fflags +discardcorrupt "
                                    "-count_packets -show_entries stream=nb_read_packets "
                                    "-of default=noprint_wrappers=1:nokey=1",
                                    file));
        return parseNumber<Index>(trimmed(probe.finish().output)).value_or(0);
    } catch (const Error& error) {
        logProblem(std::string("the video's frames were not counted: ") + error.what());
        return std::nullopt;
    }
}

} // namespace tessera
