#pragma once

#include "model/drawing/shapes.h"

#include <array>

namespace tessera {

/// The mirrors and turns under which a drawing is to stay the same.
struct Symmetry {
    enum class Kind {
        None,
        LeftRight,
        TopBottom,
        BothMirrors,
        Diagonal,
        HalfTurn,
        QuarterTurn,
        All
    };

    Kind kind = Kind::None;
    /// Twice the centre, so that it may lie on a cell or between cells.
    Point doubledCentre;

    static Symmetry about(Kind kind, const Region& region);

    /// Whether it swaps rows for columns.
    bool turnsQuarters() const { return kind == Kind::Diagonal || kind >= Kind::QuarterTurn; }
    /// The shape with all its images.
    Shape imagesOf(const Shape& shape) const;
    /// Of a cell and its images, the first in reading order.
    Point firstImageOf(Point cell) const;

private:
    bool has(unsigned orientation) const;
    Point imageOf(Point cell, unsigned orientation) const;
};

} // namespace tessera
