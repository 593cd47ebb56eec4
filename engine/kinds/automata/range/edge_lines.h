#pragma once

#include "kinds/automata/rules/range_rule.h"

#include <array>

namespace tessera {

/// From one cell of a line to the next.
inline constexpr std::array<Point, 4> kLineDirections{{{1, 0}, {1, 1}, {-1, 1}, {0, 1}}};

/// Cells of one weight in a straight line, placed relative to a neighbourhood's centre.
struct EdgeLine {
    /// An index into kLineDirections.
    int direction;
    /// One step short of its first cell.
    Point before;
    Point last;
    int weight;
};

/// The lines that turn the count of the cell above into a cell's own: add the neighbourhood's
/// bottom edge, and subtract the edge just above its top. A square has two, and a diamond four.
std::vector<EdgeLine> edgeLinesOf(const RangeRule& rule);

} // namespace tessera
