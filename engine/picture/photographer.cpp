#include "picture/photographer.h"

namespace tessera {

Photographer::Photographer(const Shot& shot)
    : shot_(std::make_shared<const Shot>(shot)), size_(pictureSize(shot)), glow_(shot.glow) {}

Pose Photographer::poseFor(const Simulation& simulation, double fraction) {
    const Shot& shot = *shot_;

    Pose pose = shot.keyframes.empty() ? Pose::of(shot.region)
                                       : poseAt(shot.keyframes, simulation.generation(), fraction);
    if (shot.fits) {
        const Summary summary = simulation.summary();
        const Region content = summary.reach ? shot.lens.covering(*summary.reach) : summary.content;
        fitted_ = content.empty() ? fitted_ : easedToFit(fitted_, content);
        pose = fitted_.value_or(pose);
    }
    return shot.track ? shot.track->moved(pose, simulation.generation()) : pose;
}

Exposure Photographer::expose(const Simulation& simulation, const Region& bounds, double fraction) {
    const Framing framing = shot_->hasCamera()
                                ? Framing::showing(poseFor(simulation, fraction), size_)
                                : Framing::fitted(shot_->region, size_);
    Exposure exposure{.shot = shot_,
                      .size = size_,
                      .framing = framing.clipped(bounds),
                      .generation = simulation.generation(),
                      .time = simulation.time()};
    Viewport& viewport = exposure.framing.viewport;
    viewport.field = shot_->field.value_or(FieldView{});
    viewport.magnification = static_cast<Index>(exposure.framing.magnification);
    if (viewport.sampleCount() > 0) {
        sampleThrough(shot_->lens, simulation, viewport, Residence::Host, exposure.samples);
        viewport.field = exposure.samples.range ? exposure.samples.viewport.field : viewport.field;
        // From here on, a finer picture's values count as samples.
        viewport.size = exposure.samples.size();
        exposure.framing.magnification /= static_cast<double>(exposure.samples.detail);
    }
    static const Afterglow kNothingYet;
    exposure.glow = glow_ =
        shot_->remembers()
            ? std::make_shared<const Afterglow>(
                  (glow_ ? *glow_ : kNothingYet).followedBy(exposure.samples, exposure.generation))
            : nullptr;
    return exposure;
}

} // namespace tessera
