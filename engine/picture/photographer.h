#pragma once

#include "model/simulation.h"
#include "picture/framing.h"
#include "picture/shot.h"

namespace tessera {

/// All that a picture needs from a simulation. Any thread can paint it.
struct Exposure {
    std::shared_ptr<const Shot> shot;
    Size size;
    Framing framing;
    Samples samples;
    /// Null unless the shot remembers.
    std::shared_ptr<const Afterglow> glow;
    BigCount generation;
    std::optional<double> time;
};

/// Takes one exposure after another, moving its camera and remembering what it has seen.
class Photographer {
public:
    /// Throws InputError as `pictureSize` does.
    explicit Photographer(const Shot& shot);

    const Shot& shot() const { return *shot_; }
    /// Later exposures show this, at the same size as before.
    void aim(const Shot& shot) { shot_ = std::make_shared<const Shot>(shot); }

    /// `bounds` are the grid's. `fraction` moves the camera on by a part of a generation.
    Exposure expose(const Simulation& simulation, const Region& bounds, double fraction = 0);

    /// The cells that a shot with a camera is aimed at by now.
    Pose poseFor(const Simulation& simulation, double fraction = 0);

private:
    std::shared_ptr<const Shot> shot_;
    Size size_;
    std::shared_ptr<const Afterglow> glow_;
    std::optional<Pose> fitted_;
};

} // namespace tessera
