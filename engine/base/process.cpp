#include "base/process.h"

#include "base/errors.h"
#include "base/files.h"
#include "base/stopwatch.h"
#include "base/text.h"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <memory>
#include <sstream>
#include <thread>

namespace tessera {

std::optional<std::filesystem::path> findProgram(const std::string& name) {
    std::istringstream folders(environmentValue("PATH").value_or(""));
    for (std::string folder; std::getline(folders, folder, ':');) {
        const std::filesystem::path path = std::filesystem::path(folder) / name;
        if (::access(path.c_str(), X_OK) == 0 && std::filesystem::is_regular_file(path)) {
            return path;
        }
    }
    return std::nullopt;
}

Process::Process(std::vector<std::string> command)
    : output_(::memfd_create("output", MFD_CLOEXEC)) {
    const auto check = [&](int error) {
        if (error != 0) {
            throw Error(fmt::format("cannot start {}: {}", command.front(), systemMessage(error)));
        }
    };
    check(output_.valid() ? 0 : errno);

    // A socket rather than a pipe: writing to one whose reader has died need not raise SIGPIPE.
    std::array<int, 2> ends{};
    check(::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0 ? 0 : errno);
    input_ = FileDescriptor(ends[0]);
    const FileDescriptor childInput(ends[1]);

    posix_spawn_file_actions_t actions;
    check(posix_spawn_file_actions_init(&actions));
    const std::shared_ptr<posix_spawn_file_actions_t> actionsOwner(
        &actions, posix_spawn_file_actions_destroy);
    check(posix_spawn_file_actions_adddup2(&actions, childInput.get(), STDIN_FILENO));
    check(posix_spawn_file_actions_adddup2(&actions, output_.get(), STDOUT_FILENO));
    check(posix_spawn_file_actions_adddup2(&actions, output_.get(), STDERR_FILENO));

    posix_spawnattr_t attributes;
    check(posix_spawnattr_init(&attributes));
    const std::shared_ptr<posix_spawnattr_t> attributesOwner(&attributes, posix_spawnattr_destroy);
    check(posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP));

    std::vector<char*> arguments;
    arguments.reserve(command.size() + 1);
    for (std::string& argument : command) {
        arguments.push_back(argument.data());
    }
    arguments.push_back(nullptr);
    check(posix_spawnp(&id_, arguments.front(), &actions, &attributes, arguments.data(), environ));
}

Process::~Process() {
    wait();
}

bool Process::write(std::string_view bytes) {
    return sendAll(input_, bytes);
}

int Process::wait() {
    input_.close();
    int status = -1;
    while (id_ > 0 && ::waitpid(id_, &status, 0) < 0 && errno == EINTR) {
    }
    id_ = -1;
    return status;
}

std::string Process::output() const {
    return readFile(fmt::format("/proc/self/fd/{}", output_.get())).value_or("");
}

bool Process::endsWithin(double seconds) const {
    for (const Stopwatch waited; id_ > 0;
         std::this_thread::sleep_for(std::chrono::milliseconds(2))) {
        siginfo_t state{};
        if (::waitid(P_PID, id_, &state, WEXITED | WNOHANG | WNOWAIT) != 0 || state.si_signo != 0) {
            break;
        }
        if (waited.seconds() >= seconds) {
            return false;
        }
    }
    return true;
}

void Process::stop(double seconds) const {
    if (!endsWithin(0) && ::kill(id_, SIGTERM) == 0 && !endsWithin(seconds)) {
        // Failure means that it has just ended.
        ::kill(-id_, SIGKILL);
    }
}

Process::Result Process::finish() {
    const int status = wait();
    std::string text = output();
    if (WIFSIGNALED(status)) {
        text += fmt::format("ended by signal {}", WTERMSIG(status));
    }
    return {status == 0, text};
}

} // namespace tessera
