#pragma once

#include "picture/camera_plan.h"
#include "session/throttle.h"
#include "session/work_map.h"

#include <mutex>

namespace tessera {

/// What a frame is taken of.
struct Scene {
    const Model& model;
    const Simulation& simulation;
    /// See Session::alterations.
    Index alterations = 0;

    /// Changes whenever the cells may have.
    using Version = std::pair<Index, BigCount>;
    Version version() const { return {alterations, simulation.generation()}; }
};

/// What the coming frames should show. An empty viewport asks for nothing.
struct FrameRequest {
    Viewport viewport;
    Residence residence = Residence::Host;
    Lens lens;
    /// Moves the viewport as the generations pass, so that no frame lags behind a ship.
    std::optional<Track> track;
    bool showsWork = false;

    bool operator==(const FrameRequest&) const = default;
};

struct Frame {
    Samples samples;
    /// The grid's bounds.
    Region bounds;
    /// Where the picture shows the pieces that are stepped apart, if it shows them all.
    std::vector<std::pair<Region, Backend>> parts;
    /// Set only if it was asked for, and the grid is not in parts.
    std::optional<WorkMap> work;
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

    // Called by the viewer, as are the next two. Returns whether the request is a new one.
    bool request(const FrameRequest& request);
    /// The newest frame, which is valid until the next call.
    const Frame& latest();
    bool hasNew();

    // Called by the stepping thread, as is `refresh`: the time at which a new frame is due. While
    // `stepping`, none is due until the viewer has taken the last.
    Clock::time_point dueAt(const Scene& scene, bool stepping);
    void refresh(const Scene& scene);
    /// Whether the viewer is waiting to see an edit.
    bool owesEdit(const Scene& scene);

private:
    std::mutex mutex_;
    FrameRequest wanted_;
    Frame waiting_;
    bool fresh_ = false;

    Frame shown_;

    Frame sampling_;
    FrameRequest sampled_;
    Scene::Version sampledVersion_;
    Index count_ = 0;
    Throttle throttle_;
    Edits edits_;
};

} // namespace tessera
