#include "kinds/automata/editing/edit.h"

namespace tessera {
namespace {

/// Both counted from a top-left corner.
Point imageOf(Point cell, Size size, Transform transform) {
    const Point mirrored{size.width - 1 - cell.x, size.height - 1 - cell.y};
    switch (transform) {
    case Transform::FlipLeftRight:
        return {mirrored.x, cell.y};
    case Transform::FlipTopBottom:
        return {cell.x, mirrored.y};
    case Transform::RotateClockwise:
        return {mirrored.y, cell.x};
    case Transform::RotateAnticlockwise:
        break;
    }
    return {cell.y, mirrored.x};
}

} // namespace

Region transformed(const Region& region, Transform transform) {
    if (transform == Transform::FlipLeftRight || transform == Transform::FlipTopBottom) {
        return region;
    }
    return Region::centred({region.height(), region.width()}).moved(region.centre());
}

Clipping transformed(const Clipping& cells, Transform transform) {
    const Region& from = cells.box();
    Clipping result(transformed(from, transform));
    const auto image = [&](Point cell) {
        return result.box().origin() + imageOf(cell - from.origin(), from.size(), transform);
    };
    for (const Bitmap& piece : cells.pieces()) {
        const Region& area = piece.region();
        const Region place =
            Region::spanning(image(area.origin()), image({area.right - 1, area.bottom - 1}));
        const Bitmap turned = transformed(piece, transform);
        result.add(turned.moved(place.origin() - turned.region().origin()));
    }
    return result;
}

Bitmap transformed(const Bitmap& cells, Transform transform) {
    const Region& from = cells.region();
    Bitmap result(transformed(from, transform), cells.planes());
    const auto image = [&](Point cell) {
        return result.region().origin() + imageOf(cell - from.origin(), from.size(), transform);
    };
    cells.forEachRun([&](Point start, Index length, State state) {
        result.fill(Region::spanning(image(start), image(start + Point{length - 1, 0})), state);
    });
    return result;
}

} // namespace tessera
