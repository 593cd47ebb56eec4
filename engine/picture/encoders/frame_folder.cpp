#include "picture/encoders/frame_folder.h"

#include "base/errors.h"
#include "base/files.h"
#include "base/text.h"
#include "picture/encoders/png_file.h"

#include <fmt/format.h>

namespace tessera {
namespace {

constexpr std::string_view kFramePrefix = "frame-";

bool isFrameFile(const std::filesystem::directory_entry& entry) {
    const std::string stem = entry.path().stem().string();
    return entry.path().extension() == ".png" && stem.starts_with(kFramePrefix) &&
           parseNumber<std::uint64_t>(stem.substr(kFramePrefix.size()));
}

} // namespace

FrameFolder::FrameFolder(std::filesystem::path folder) : folder_(std::move(folder)) {
    try {
        std::filesystem::create_directories(folder_);
        if (std::ranges::any_of(std::filesystem::directory_iterator(folder_), isFrameFile)) {
            throw InputError(fmt::format("{} already holds frames: choose another folder, or "
                                         "remove them",
                                         folder_.string()));
        }
    } catch (const std::filesystem::filesystem_error& error) {
        throw Error(fmt::format("cannot record into the folder {}: {}", folder_.string(),
                                error.code().message()));
    }
    const AtomicFile provesWritable(nextFile());
}

void FrameFolder::write(const Image& frame) {
    const std::filesystem::path file = nextFile();
    if (std::error_code reportedByWriting; std::filesystem::exists(file, reportedByWriting)) {
        throw Error(fmt::format("something else has written {}", file.string()));
    }
    writePng(file, frame);
    ++written_;
}

std::string FrameFolder::salvage() {
    return describeKept(written_, folder_);
}

std::filesystem::path FrameFolder::nextFile() const {
    return folder_ / fmt::format("{}{:06}.png", kFramePrefix, written_);
}

} // namespace tessera
