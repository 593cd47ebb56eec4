#include "picture/encoders/video_file.h"

#include "base/text.h"
#include "picture/encoders/ffmpeg.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

namespace tessera {
namespace {

/// Creates the first of NAME.EXT, NAME.partial.EXT, NAME.partial-2.EXT... that is free.
std::filesystem::path claimVideoName(const std::filesystem::path& target) {
    // The replacement of a private file is private from the start.
    struct stat existing {};
    const mode_t mode = ::stat(target.c_str(), &existing) == 0
                            ? (existing.st_mode & ACCESSPERMS) | S_IWUSR
                            : DEFFILEMODE;
    std::filesystem::path name = target;
    for (Index attempt = 1;; ++attempt) {
        const FileDescriptor file(
            ::open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
        if (file.valid()) {
            return name;
        }
        if (const int error = errno; error != EEXIST) {
            throw Error(fmt::format("cannot write {}: {}", name.string(), systemMessage(error)));
        }
        name.replace_filename(fmt::format("{}.partial{}{}", target.stem().string(),
                                          attempt == 1 ? "" : fmt::format("-{}", attempt),
                                          target.extension().string()));
    }
}

/// ffmpeg names the cause first and its consequences afterwards.
std::string describeEncoderFailure(const Process::Result& result) {
    const std::string_view output = trimmed(result.output);
    if (output.empty()) {
        return "ffmpeg stopped without saying why";
    }
    return fmt::format("ffmpeg failed: {}", trimmed(output.substr(0, output.find('\n'))));
}

bool isMissingOrEmpty(const std::filesystem::path& file) {
    std::error_code error;
    const bool empty = std::filesystem::is_empty(file, error);
    return empty || error;
}

} // namespace

VideoFile::VideoFile(Recording recording) : recording_(std::move(recording)) {
    if (!canEncodeVideo()) {
        throw Error(fmt::format("cannot record {}: videos need ffmpeg, which is not on the PATH. "
                                "Install it, or record into a folder: PNG frames work without it",
                                recording_.path.string()));
    }
    const AtomicFile provesWritable(recording_.path);
    std::error_code error;
    target_ = std::filesystem::is_symlink(recording_.path, error)
                  ? std::filesystem::weakly_canonical(recording_.path, error)
                  : recording_.path;
    if (target_.empty()) {
        throw Error(fmt::format("cannot write {}: {}", recording_.path.string(), error.message()));
    }
}

void VideoFile::start() {
    file_ = claimVideoName(target_);
    encoder_.emplace(encoderCommand(recording_, file_));
}

void VideoFile::write(const Image& frame) {
    if (!encoder_) {
        start();
    }
    const std::string_view pixels(reinterpret_cast<const char*>(frame.pixels.data()),
                                  frame.pixels.size());
    if (!encoder_->write(pixels) || !encoder_->write(encoderColourTable(frame))) {
        throw Error(describeEncoderFailure(encoder_->finish()));
    }
    ++sent_;
}

void VideoFile::finish() {
    if (!encoder_) {
        return;
    }
    const Process::Result result = encoder_->finish();
    if (!result.succeeded || isMissingOrEmpty(file_)) {
        throw Error(describeEncoderFailure(result));
    }
    if (file_ != target_) {
        replaceTarget();
    }
}

void VideoFile::replaceTarget() {
    // The new video must be on the disk before the old one goes.
    const FileDescriptor file(::open(file_.c_str(), O_WRONLY | O_CLOEXEC));
    if (!file.valid() || ::fsync(file.get()) != 0 ||
        ::rename(file_.c_str(), target_.c_str()) != 0) {
        const int error = errno;
        throw Error(fmt::format("cannot replace {}: {}", target_.string(), systemMessage(error)));
    }
}

std::string VideoFile::salvage() {
    encoder_.reset();
    if (isMissingOrEmpty(file_)) {
        std::error_code neverMade;
        std::filesystem::remove(file_, neverMade);
        return describeKept(0, file_);
    }
    // Frames that were sent may have been lost inside the encoder, so ask the file.
    const std::optional<Index> kept = countVideoFrames(file_);
    return kept || sent_ == 0 ? describeKept(kept.value_or(0), file_)
                              : "At most " + describeKept(sent_, file_);
}

} // namespace tessera
