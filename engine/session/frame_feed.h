#pragma once

#include "session/session.h"
#include "session/throttle.h"

#include <mutex>

namespace tessera {

struct Frame {
    Samples samples;
    /// The grid's bounds.
    Region bounds;
    /// Where the picture shows the pieces that are stepped apart, if it shows them all.
    std::vector<std::pair<Region, Backend>> parts;
    Backend backend = Backend::Serial;
    BigCount generation;
    /// See Session::alterations.
    Index alterations = 0;
    /// Counts the feed's frames, from 1.
    Index number = 0;
};

/// Hands pictures from the stepping thread to a viewer, through three buffers, so that neither ever
/// waits for the other.
class FrameFeed {
public:
    enum class Edits { ShownAtOnce, Throttled };

    FrameFeed(const Throttle& throttle, Edits edits) : throttle_(throttle), edits_(edits) {}

    // Called by the viewer, as are the next two, to say what the coming frames should show. An
    // empty viewport asks for nothing. Returns whether the request is a new one.
    bool request(const Viewport& viewport, Residence residence, const Lens& lens = {});
    /// The newest frame, which is valid until the next call.
    const Frame& latest();
    bool hasNew();

    // Called by the stepping thread, as is `refresh`: the time at which a new frame is due. While
    // `stepping`, none is due until the viewer has taken the last.
    Clock::time_point dueAt(const Session& session, bool stepping);
    void refresh(const Session& session);

private:
    struct Request {
        Viewport viewport;
        Residence residence = Residence::Host;
        Lens lens;

        bool operator==(const Request&) const = default;
    };

    std::mutex mutex_;
    Request wanted_;
    Frame waiting_;
    bool fresh_ = false;

    Frame shown_;

    Frame sampling_;
    Request sampled_;
    Session::Version sampledVersion_;
    Index count_ = 0;
    Throttle throttle_;
    Edits edits_;
};

} // namespace tessera
