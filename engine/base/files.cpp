#include "base/files.h"

#include "base/errors.h"
#include "base/text.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cstdlib>
#include <fstream>
#include <random>
#include <sstream>

namespace tessera {

namespace fs = std::filesystem;

AtomicFile::AtomicFile(const fs::path& target) : target_(target) {
    // Saving through a link replaces the file it leads to, and keeps that file's permissions.
    struct stat existing {};
    const bool replacing = ::stat(target.c_str(), &existing) == 0;
    if (replacing) {
        if (!S_ISREG(existing.st_mode)) {
            throw Error(fmt::format("cannot write {}: it is not a plain file", target.string()));
        }
        if (::access(target.c_str(), W_OK) != 0) {
            fail(errno);
        }
        target_ = fs::canonical(target);
    }
    temporary_ = target_.parent_path() / fmt::format(".tessera-{:08x}.tmp", std::random_device{}());
    file_ = FileDescriptor(::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                                  replacing ? existing.st_mode & ACCESSPERMS : DEFFILEMODE));
    if (!file_.valid()) {
        fail(errno);
    }
    // Undoes the umask. A file system without permissions refuses, which is no reason to fail.
    if (replacing) {
        ::fchmod(file_.get(), existing.st_mode & ACCESSPERMS);
    }
}

AtomicFile::~AtomicFile() {
    std::error_code alreadyRenamed;
    fs::remove(temporary_, alreadyRenamed);
}

void AtomicFile::write(std::string_view bytes) {
    constexpr std::size_t kLarge = 1 << 20;
    const bool isLarge = bytes.size() >= kLarge;
    while (!bytes.empty()) {
        const ssize_t written = ::write(file_.get(), bytes.data(), bytes.size());
        if (written >= 0) {
            bytes.remove_prefix(static_cast<std::size_t>(written));
        } else if (errno != EINTR) {
            fail(errno);
        }
    }
    // The disk starts now, and not at `flush`, which reports any failure.
    if (isLarge) {
        ::sync_file_range(file_.get(), 0, 0, SYNC_FILE_RANGE_WRITE);
    }
}

void AtomicFile::seek(std::int64_t offset) {
    if (::lseek(file_.get(), offset, SEEK_SET) < 0) {
        fail(errno);
    }
}

void AtomicFile::flush() {
    if (file_.valid() && (::fsync(file_.get()) != 0 || !file_.close())) {
        fail(errno);
    }
}

void AtomicFile::commit() {
    flush();
    if (::rename(temporary_.c_str(), target_.c_str()) != 0) {
        fail(errno);
    }
}

void AtomicFile::fail(int error) const {
    throw Error(fmt::format("cannot write {}: {}", target_.string(), systemMessage(error)));
}

FileLock::FileLock(const fs::path& target)
    : path_(target.parent_path() / ('.' + target.filename().string() + ".lock")),
      file_(::open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, DEFFILEMODE)) {
    if (file_.valid() && ::flock(file_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        throw Error(fmt::format("cannot write {}: another run is using it", target.string()));
    }
}

FileLock::~FileLock() {
    std::error_code leftBehind;
    fs::remove(path_, leftBehind);
}

TemporaryFolder::TemporaryFolder() {
    std::string name = environmentValue("TMPDIR").value_or("/tmp") + "/tessera-XXXXXX";
    if (::mkdtemp(name.data()) == nullptr) {
        throw Error(fmt::format("cannot make the folder {}: {}", name, systemMessage(errno)));
    }
    path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code leftBehind;
    fs::remove_all(path_, leftBehind);
}

bool isSameFile(const fs::path& one, const fs::path& other) {
    std::error_code unknown;
    const fs::path plain = fs::weakly_canonical(fs::absolute(one, unknown), unknown);
    return fs::equivalent(one, other, unknown) ||
           (!plain.empty() && plain == fs::weakly_canonical(fs::absolute(other, unknown), unknown));
}

bool hasExtension(const std::filesystem::path& path, std::string_view extension) {
    return lowerCase(path.extension().string()) == extension;
}

void writeFile(const fs::path& path, std::string_view bytes) {
    AtomicFile file(path);
    file.write(bytes);
    file.commit();
}

std::optional<std::string> readFile(const fs::path& path) {
    const std::ifstream file(path, std::ios::binary);
    if (!file) {
        return std::nullopt;
    }
    std::ostringstream bytes;
    bytes << file.rdbuf();
    return std::move(bytes).str();
}

std::optional<std::string> environmentValue(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr && *value != '\0' ? std::optional<std::string>(value) : std::nullopt;
}

} // namespace tessera
