#pragma once

#include "picture/framing.h"
#include "picture/image.h"
#include "picture/shot.h"

#include <array>

namespace tessera {

/// All that a picture needs from a simulation.
struct Exposure {
    Framing framing;
    std::vector<std::uint8_t> samples;
    BigCount generation;
};

/// Makes the pictures of a shot in two steps, so that only the first holds up the simulation.
/// Immutable, so threads share it freely.
class Painter {
public:
    /// Throws InputError as `pictureSize` does.
    explicit Painter(const Shot& shot);

    Exposure expose(const Simulation& simulation, const Region& bounds) const;
    Image paint(const Exposure& exposure) const;

private:
    /// Adds a colour to the table. Once that is full, returns the nearest colour in it.
    Ink addColour(Colour colour);

    Size size_;
    Framing framing_;
    FieldView field_;
    Lens lens_;
    bool caption_;
    std::vector<Colour> colours_;
    Ink outside_ = 0;
    Ink lettering_ = 0;
    std::array<Ink, 256> inkOfSample_{};
};

} // namespace tessera
