#pragma once

#include "base/file_descriptor.h"
#include "base/pinned.h"

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace tessera {

/// Writes beside the target and renames over it on `commit`, so that the target is always either
/// the old file or the whole new one. Failures throw Error, naming the file and the cause.
class AtomicFile : Pinned {
public:
    explicit AtomicFile(const std::filesystem::path& target);
    ~AtomicFile();

    void write(std::string_view bytes);
    /// Waits for the disk, so that `commit` need not.
    void flush();
    void commit();

    /// The file being written until `commit`, for other processes that write parts of it.
    const std::filesystem::path& temporaryPath() const { return temporary_; }
    void seek(std::int64_t offset);

private:
    [[noreturn]] void fail(int error) const;

    std::filesystem::path target_;
    std::filesystem::path temporary_;
    FileDescriptor file_;
};

/// Keeps a second process from taking up a file that this one replaces again and again.
class FileLock : Pinned {
public:
    /// Throws Error if another process has the lock. Succeeds if the file system has no locks.
    explicit FileLock(const std::filesystem::path& target);
    ~FileLock();

private:
    std::filesystem::path path_;
    FileDescriptor file_;
};

/// A private folder that is removed with everything in it.
class TemporaryFolder : Pinned {
public:
    TemporaryFolder();
    ~TemporaryFolder();

    const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

/// Whether two paths lead to one file, which need not exist yet.
bool isSameFile(const std::filesystem::path& one, const std::filesystem::path& other);
/// Ignores the path's letter case. Give `extension` in lower case, with its dot.
bool hasExtension(const std::filesystem::path& path, std::string_view extension);

/// Replaces the file atomically, as AtomicFile does.
void writeFile(const std::filesystem::path& path, std::string_view bytes);
/// A file's whole contents, or nothing if it cannot be read.
std::optional<std::string> readFile(const std::filesystem::path& path);

/// An environment variable's value, or nothing if it is unset or empty.
std::optional<std::string> environmentValue(const char* name);

} // namespace tessera
