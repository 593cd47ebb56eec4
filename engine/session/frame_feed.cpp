#include "session/frame_feed.h"

#include "distribute/cuttable_model.h"

namespace tessera {

bool FrameFeed::request(const Viewport& viewport, Residence residence, const Lens& lens) {
    const std::scoped_lock lock(mutex_);
    const Request request{viewport, residence, lens};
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

Clock::time_point FrameFeed::dueAt(const Session& session, bool stepping) {
    const std::scoped_lock lock(mutex_);
    const auto version = session.version();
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

void FrameFeed::refresh(const Session& session) {
    {
        const std::scoped_lock lock(mutex_);
        sampled_ = wanted_;
    }
    sampledVersion_ = session.version();
    const Simulation& simulation = session.simulation();
    sampling_.samples.range.reset();
    throttle_.run([&] {
        sampleThrough(sampled_.lens, simulation, sampled_.viewport, sampled_.residence,
                      sampling_.samples);
    });
    sampling_.bounds = session.timeline().model()->frameOf(sampled_.viewport.field);
    sampling_.parts.clear();
    for (const auto& [box, backend] : simulation.parts()) {
        const auto& model = session.timeline().model()->expect<CuttableModel>();
        sampling_.parts.emplace_back(model.regionShowing(sampled_.viewport.field, box), backend);
        if (sampling_.parts.back().first.empty()) {
            sampling_.parts.clear();
            break;
        }
    }
    sampling_.backend = simulation.running().backend;
    sampling_.generation = simulation.generation();
    sampling_.alterations = session.alterations();
    sampling_.number = ++count_;

    const std::scoped_lock lock(mutex_);
    std::swap(sampling_, waiting_);
    fresh_ = true;
}

} // namespace tessera
