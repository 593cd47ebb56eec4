#include "base/byte_source.h"

#include "base/errors.h"
#include "base/text.h"

#include <fmt/format.h>
#include <zlib.h>

namespace tessera {
namespace {

/// A compressed file may expand to the allowance, plus this many times what has been read of it.
constexpr Index kExpansionLimit = 200;
constexpr Index kExpansionAllowance = Index{1} << 20;

class GzipFile {
public:
    GzipFile(const std::filesystem::path& path, Progress progress)
        : file_(gzopen(path.c_str(), "rbe"), gzclose), progress_(std::move(progress)) {
        if (!file_) {
            throw InputError(
                fmt::format("cannot read {}: {}", path.string(), systemMessage(errno)));
        }
        // A pipe has no size, which then reads as -1.
        std::error_code unknown;
        size_ = static_cast<Index>(std::filesystem::file_size(path, unknown));
    }

    std::size_t read(std::span<char> buffer) {
        const std::size_t count = gzfread(buffer.data(), 1, buffer.size(), file_.get());
        const int cause = errno;
        int status = Z_OK;
        gzerror(file_.get(), &status);
        if (status != Z_OK) {
            throw InputError(status == Z_ERRNO ? "cannot read it: " + systemMessage(cause)
                                               : "its gzip data is damaged or cut short");
        }
        produced_ += static_cast<Index>(count);
        const Index consumed = std::max<Index>(0, gzoffset(file_.get()));
        if (gzdirect(file_.get()) == 0 &&
            produced_ > kExpansionAllowance + kExpansionLimit * consumed) {
            throw InputError(fmt::format(
                "its first {} expand to {}, past the limit of {} times the size: if it is "
                "sound, unpack it with gunzip",
                formatBytes(static_cast<double>(consumed)),
                formatBytes(static_cast<double>(produced_)), kExpansionLimit));
        }
        if (progress_ && progress_(shareOf(consumed, std::max(consumed, size_)))) {
            throw Cancelled();
        }
        return count;
    }

private:
    std::unique_ptr<gzFile_s, decltype(&gzclose)> file_;
    Progress progress_;
    Index size_ = 0;
    Index produced_ = 0;
};

} // namespace

ByteSource bytesOf(std::string_view text) {
    return [text](std::span<char> buffer) mutable {
        const std::size_t count = text.copy(buffer.data(), buffer.size());
        text.remove_prefix(count);
        return count;
    };
}

ByteSource bytesOfFile(const std::filesystem::path& path, const Progress& progress) {
    return [file = std::make_shared<GzipFile>(path, progress)](std::span<char> buffer) {
        return file->read(buffer);
    };
}

} // namespace tessera
