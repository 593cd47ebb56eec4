#pragma once

#include "picture/image.h"
#include "picture/photographer.h"
#include "session/race/standings.h"

namespace tessera {

/// Where the parts of a race lie, in the window and in its recordings.
struct RaceLayout {
    struct Pane {
        /// Three lines, for the heading, the generation and the rates.
        Region plate;
        Region picture;
    };

    /// `lineHeight` is that of a line of text. Every picture has the same size.
    RaceLayout(Size whole, Index lanes, Index lineHeight);
    /// For a recording.
    RaceLayout(Size whole, Index lanes);

    /// One of the lines of a lane's plate.
    Region lineOf(std::size_t lane, Index line) const {
        const Region& plate = panes.at(lane).plate;
        return Region::at({plate.left, plate.top + line * verdict.height()},
                          {plate.width(), verdict.height()});
    }

    std::vector<Pane> panes;
    Region verdict;
};

/// There is an exposure for each lane that is ready, with the size of the layout's pictures.
Image racePicture(Size size, const Standings& standings, const Model& model, const Palette& palette,
                  std::span<const std::optional<Exposure>> exposures);

} // namespace tessera
