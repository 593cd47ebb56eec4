#include "session/frame_feed.h"

#include "distribute/cuttable_model.h"
#include <cmath>

namespace tessera {

namespace {

/// By whole samples, with a border for the rest of the way.
Viewport movedAlong(const Track& track, Viewport viewport, const BigCount& generation) {
    const Pose from = Pose::of(viewport.cells());
    const Pose to = track.moved(from, generation);
    const auto whole = [stride = viewport.stride](double cells) {
        return (std::llround(cells / static_cast<double>(stride)) - 1) * stride;
    };
    viewport.origin = viewport.origin + Point{whole(to.x - from.x), whole(to.y - from.y)};
    viewport.size = {viewport.size.width + 2, viewport.size.height + 2};
    return viewport;
}

} // namespace

bool FrameFeed::request(const FrameRequest& request) {
    const std::scoped_lock lock(mutex_);
    return std::exchange(wanted_, request) != request;
}

const Frame& FrameFeed::latest() {
    const std::scoped_lock lock(mutex_);
    if (std::exchange(fresh_, false)) {
        std::swap(shown_, waiting_);
    }
    return shown_;
}

bool FrameFeed::hasNew() {
    const std::scoped_lock lock(mutex_);
    return fresh_;
}

Clock::time_point FrameFeed::dueAt(const Scene& scene, bool stepping) {
    const std::scoped_lock lock(mutex_);
    const auto version = scene.version();
    if (wanted_.viewport.sampleCount() == 0) {
        return kNever;
    }
    // The user is waiting to see a new view or an edit.
    if (wanted_ != sampled_ ||
        (edits_ == Edits::ShownAtOnce && version.first != sampledVersion_.first)) {
        return stepping && fresh_ ? throttle_.readyAt() : Clock::time_point{};
    }
    return version == sampledVersion_ || (stepping && fresh_) ? kNever : throttle_.readyAt();
}

bool FrameFeed::owesEdit(const Scene& scene) {
    const std::scoped_lock lock(mutex_);
    return wanted_.viewport.sampleCount() > 0 && scene.alterations != sampledVersion_.first;
}

void FrameFeed::refresh(const Scene& scene) {
    {
        const std::scoped_lock lock(mutex_);
        sampled_ = wanted_;
    }
    sampledVersion_ = scene.version();
    const Simulation& simulation = scene.simulation;
    const Viewport viewport =
        sampled_.track ? movedAlong(*sampled_.track, sampled_.viewport, simulation.generation())
                       : sampled_.viewport;
    const std::vector<GridPart> parts = simulation.parts();
    sampling_.samples.range.reset();
    sampling_.samples.detail = 1;
    throttle_.run([&] {
        sampleThrough(sampled_.lens, simulation, viewport, sampled_.residence, sampling_.samples);
        sampling_.work = sampled_.showsWork && parts.empty()
                             ? std::optional(WorkMap::of(scene.model, simulation, viewport))
                             : std::nullopt;
    });
    sampling_.bounds = scene.model.frameOf(viewport.field);
    sampling_.parts.clear();
    for (const auto& [box, backend] : parts) {
        const auto& model = scene.model.expect<CuttableModel>();
        sampling_.parts.emplace_back(model.regionShowing(sampled_.viewport.field, box), backend);
        if (sampling_.parts.back().first.empty()) {
            sampling_.parts.clear();
            break;
        }
    }
    sampling_.backend = simulation.running().backend;
    sampling_.generation = simulation.generation();
    sampling_.alterations = scene.alterations;
    sampling_.number = ++count_;

    const std::scoped_lock lock(mutex_);
    std::swap(sampling_, waiting_);
    fresh_ = true;
}

} // namespace tessera
