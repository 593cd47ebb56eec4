#include "session/race/race_picture.h"

#include "picture/labels.h"
#include "picture/painter.h"

namespace tessera {

RaceLayout::RaceLayout(Size whole, Index lanes, Index lineHeight)
    : verdict{0, whole.height - lineHeight, whole.width, whole.height} {
    const Index gap = std::max<Index>(2, lineHeight / 6);
    const Index rows = lanes > 3 ? 2 : 1;
    const Index columns = ceilDiv(lanes, rows);
    const Size pitch{(whole.width + gap) / columns, verdict.top / rows};
    const Size picture{std::max<Index>(1, pitch.width - gap),
                       std::max<Index>(1, pitch.height - gap - 3 * lineHeight)};
    for (Index lane = 0; lane < lanes; ++lane) {
        const Region plate =
            Region::at({lane % columns * pitch.width, lane / columns * pitch.height},
                       {picture.width, 3 * lineHeight});
        panes.push_back({plate, Region::at({plate.left, plate.bottom}, picture)});
    }
}

RaceLayout::RaceLayout(Size whole, Index lanes)
    : RaceLayout(whole, lanes, std::max<Index>(12, std::min(whole.height / 26, whole.width / 44))) {
}

Image racePicture(Size size, const Standings& standings, const Model& model, const Palette& palette,
                  std::span<const std::optional<Exposure>> exposures) {
    constexpr Colour kGround = hexColour(0x22262E);
    constexpr Colour kLettering = hexColour(0xE3E7EE);
    const RaceLayout layout(size, std::ssize(standings.lanes));
    Image image = Image::blank(size);
    image.fill(Region::at({}, size), image.inkFor(kGround));
    // The words come first, while the table of colours has room for them.
    drawLabel(image, layout.verdict, standings.verdict(), kLettering, kGround);
    for (std::size_t index = 0; index < layout.panes.size(); ++index) {
        const Standings::Lane& lane = standings.lanes[index];

        drawLabel(image, layout.lineOf(index, 0), lane.heading(), {},
                  hexColour(rowOf(lane.execution.backend).colour));
        drawLabel(image, layout.lineOf(index, 1), lane.progress(), kLettering, kGround);
        drawLabel(image, layout.lineOf(index, 2), lane.rates(model), kLettering, kGround);
    }
    for (std::size_t index = 0; index < layout.panes.size(); ++index) {
        const Region& picture = layout.panes[index].picture;
        if (exposures[index] && Region::at({}, size).contains(picture)) {
            paintExposure(image, picture.origin(), *exposures[index]);
        } else {
            image.fill(picture, image.inkFor(palette.outside));
        }
    }
    return image;
}

} // namespace tessera
