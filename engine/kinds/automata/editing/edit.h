#pragma once

#include "kinds/automata/cells/clipping.h"
#include "kinds/automata/cells/grid_simulation.h"
#include "model/drawing/shapes.h"
#include "model/drawing/symmetry.h"
#include "model/edit.h"

namespace tessera {

enum class Transform { FlipLeftRight, FlipTopBottom, RotateClockwise, RotateAnticlockwise };

/// About the centre, so that four turns come back to the start.
Region transformed(const Region& region, Transform transform);
Bitmap transformed(const Bitmap& cells, Transform transform);
Clipping transformed(const Clipping& cells, Transform transform);

/// Gives the state to `start` and to every cell joined to it, side by side, by cells that are in
/// the same state as it. Returns the smallest region that holds the changed cells.
Region floodFill(Bitmap& cells, Point start, State state);

/// `Or` lays the live cells over the grid. `Xor` combines the states bit by bit, as Golly does.
enum class PasteMode { Or, Xor, Copy };
inline constexpr std::array kPasteModes{PasteMode::Or, PasteMode::Xor, PasteMode::Copy};

Edit paintEdit(Shape shape, State state);
Edit pasteEdit(Clipping cells, PasteMode mode);
Edit soupEdit(const Region& region, const Soup& soup);
Edit clearOutsideEdit(const Region& kept, const Region& bounds);
/// The fill stays within `limit`.
Edit floodEdit(Point start, State state, const Region& limit);
/// These lift the region's cells and lay the live ones down again. None may fall off the grid.
Edit moveEdit(const Region& region, Point offset);
Edit transformEdit(const Region& region, Transform transform);
/// Fills a region with copies of a pattern, side by side from its top-left corner.
Edit tileEdit(const Region& region, const Clipping& tile);
/// A soup that has the symmetry, about the middle of the region.
Edit symmetricSoupEdit(const Region& region, const Soup& soup, Symmetry::Kind kind);

} // namespace tessera
