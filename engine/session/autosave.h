#pragma once

#include "session/session.h"
#include "session/throttle.h"

#include <atomic>
#include <future>

namespace tessera {

/// Keeps unsaved work in a file, written in the background, and removes the file once the work is
/// saved or the program ends in good order.
class Autosave : Pinned {
public:
    Autosave(std::filesystem::path path, double periodSeconds);
    ~Autosave() { discard(); }

    /// Does whatever is due, and returns when to call again if the session does not change.
    Clock::time_point update(Session& session, const Interrupt& interrupt);

private:
    void start(const Session& session, const Interrupt& interrupt);
    void discard();

    std::filesystem::path path_;
    Clock::duration period_;
    Clock::time_point readyAt_;
    /// The session's version that the file holds, if there is a file.
    std::optional<Session::Version> version_;
    bool warned_ = false;
    std::atomic<bool> cancelled_ = false;
    /// The write in the background. Its result is the time that it took.
    std::future<Clock::duration> writing_;
};

} // namespace tessera
