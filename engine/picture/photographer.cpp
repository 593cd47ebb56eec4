#include "picture/photographer.h"

namespace tessera {

Photographer::Photographer(const Shot& shot)
    : shot_(std::make_shared<const Shot>(shot)), size_(pictureSize(shot)), glow_(shot.glow) {}

Framing Photographer::framingFor(const Simulation& simulation, double fraction) {
    const Shot& shot = *shot_;
    if (!shot.hasCamera()) {
        return Framing::fitted(shot.region, size_);
    }
    Pose pose = shot.keyframes.empty() ? Pose::of(shot.region)
                                       : poseAt(shot.keyframes, simulation.generation(), fraction);
    if (shot.fits) {
        const Summary summary = simulation.summary();
        const Region content = summary.reach ? shot.lens.covering(*summary.reach) : summary.content;
        fitted_ = content.empty() ? fitted_ : easedToFit(fitted_, content);
        pose = fitted_.value_or(pose);
    }
    return Framing::showing(shot.track ? shot.track->moved(pose, simulation.generation()) : pose,
                            size_);
}

Exposure Photographer::expose(const Simulation& simulation, const Region& bounds, double fraction) {
    Exposure exposure{.shot = shot_,
                      .size = size_,
                      .framing = framingFor(simulation, fraction).clipped(bounds),
                      .generation = simulation.generation()};
    Viewport& viewport = exposure.framing.viewport;
    viewport.field = shot_->field.value_or(FieldView{});
    if (viewport.sampleCount() > 0) {
        sampleThrough(shot_->lens, simulation, viewport, Residence::Host, exposure.samples);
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
