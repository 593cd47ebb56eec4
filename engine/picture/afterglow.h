#pragma once

#include "picture/palette.h"

namespace tessera {

/// What a picture remembers of the frames before it: for each sample, how long it has lived or
/// been dead. Trails and the colours of age come from this. shaders/afterglow.frag does the same
/// for the window.
struct Afterglow {
    // A level is 0 where nothing has lived. It falls to 1 after a death, and rises during a life.
    static constexpr int kJustDied = 32;
    static constexpr int kNewborn = 33;
    static constexpr int kOldest = 96;

    Viewport viewport;
    BigCount generation;
    std::vector<std::uint8_t> levels;

    /// The glow of the next frame. The levels move on only if the generation has.
    Afterglow followedBy(const Samples& samples, const BigCount& later) const;
};

/// Where one viewport's first sample lies among another's. Nothing unless their lattices agree.
std::optional<Point> offsetWithin(const Viewport& earlier, const Viewport& later);

/// A colour for each level, under a palette that is adapted to the rule.
std::vector<Colour> glowColours(const Palette& palette);

} // namespace tessera
