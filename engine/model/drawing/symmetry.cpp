#include "model/drawing/symmetry.h"

namespace tessera {

// The bits of an orientation mirror x, mirror y, and then swap the two.

Symmetry Symmetry::about(Kind kind, const Region& region) {
    Symmetry symmetry{kind, {region.left + region.right - 1, region.top + region.bottom - 1}};
    // A quarter turn takes cells to cells only about a cell's middle or its corner.
    if (symmetry.turnsQuarters()) {
        symmetry.doubledCentre.y +=
            floorMod(symmetry.doubledCentre.x - symmetry.doubledCentre.y, 2);
    }
    return symmetry;
}

bool Symmetry::has(unsigned orientation) const {
    constexpr std::array kOrientations{0b1U,     0b11U,   0b101U,     0b1111U,
                                       0b10001U, 0b1001U, 0b1101001U, 0b11111111U};
    return (kOrientations.at(static_cast<std::size_t>(kind)) >> orientation & 1U) != 0;
}

Point Symmetry::imageOf(Point cell, unsigned orientation) const {
    const Index across = (2 * cell.x - doubledCentre.x) * ((orientation & 1U) != 0 ? -1 : 1);
    const Index down = (2 * cell.y - doubledCentre.y) * ((orientation & 2U) != 0 ? -1 : 1);
    const Point doubled =
        doubledCentre + ((orientation & 4U) != 0 ? Point{down, across} : Point{across, down});
    return {doubled.x / 2, doubled.y / 2};
}

Shape Symmetry::imagesOf(const Shape& shape) const {
    Shape images;
    for (unsigned orientation = 0; orientation < 8; ++orientation) {
        for (const Region& part : has(orientation) ? shape : Shape()) {
            if (!part.empty()) {
                images.push_back(
                    Region::spanning(imageOf(part.origin(), orientation),
                                     imageOf({part.right - 1, part.bottom - 1}, orientation)));
            }
        }
    }
    return images;
}

Point Symmetry::firstImageOf(Point cell) const {
    Point first = cell;
    for (unsigned orientation = 1; orientation < 8; ++orientation) {
        const Point image = has(orientation) ? imageOf(cell, orientation) : cell;
        first = std::pair(image.y, image.x) < std::pair(first.y, first.x) ? image : first;
    }
    return first;
}

} // namespace tessera
