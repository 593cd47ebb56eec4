#pragma once

#include "base/file_descriptor.h"
#include "base/pinned.h"

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tessera {

/// Where a shell would find the program.
std::optional<std::filesystem::path> findProgram(const std::string& name);

/// Another program, started without a shell. It ignores the terminal's Ctrl+C, so that its owner
/// decides how it ends.
class Process : Pinned {
public:
    struct Result {
        bool succeeded = false;
        /// All that it printed, followed by the signal that ended it, if one did.
        std::string output;
    };

    /// Throws Error if the program cannot be started.
    explicit Process(std::vector<std::string> command);
    ~Process();

    /// Writes to the program's standard input, blocking while that is full. Returns false if the
    /// program has stopped reading.
    bool write(std::string_view bytes);
    /// What the program has printed so far.
    std::string output() const;
    bool endsWithin(double seconds) const;
    /// Asks the program to end, and kills it and its children if it outlasts `seconds`.
    void stop(double seconds) const;
    /// Closes the program's input and waits for it to end.
    Result finish();

private:
    int wait();

    pid_t id_ = -1;
    FileDescriptor input_;
    FileDescriptor output_;
};

} // namespace tessera
