#pragma once

// Where a view puts a layer's cells on the flat picture.

#include "fields/field_picture.h"
#include "kinds/stencils/field_schema.h"

namespace tessera {

/// The array's axes across and down a slice that is cut across this one.
std::array<int, 2> axesAcross(int axis);

/// With a layer, a slice, a look and a flow that the model has.
FieldView suitedTo(const FieldSchema& schema, FieldView view);

/// The same, but throws InputError if the look or the flow does not suit the model.
FieldView requireSuited(const FieldSchema& schema, const FieldView& view);
/// From the names of its parts, one for each axis. Throws InputError.
Flow flowOf(const FieldSchema& schema, Flow::Marks marks, const std::vector<std::string>& names);

/// The picture's cells. Those of a slice are the layer's. A 1-D grid is shown as a profile, and a
/// volume within a square.
Region boundsOf(const FieldSchema& schema, const FieldView& view);

/// The layer's cells under a part of the picture. A volume has none.
Box cellsUnder(const FieldSchema& schema, const FieldView& view, const Region& region);

/// The part of the picture that shows a box of the grid. Empty for a volume.
Region regionShowing(const FieldSchema& schema, const FieldView& view, const Box& box);

/// How to sample a viewport from some of its layer's cells.
struct Projection {
    Box cells;
    FieldPicture picture;
    std::vector<Stroke> strokes;
};

/// The viewport's view must suit the model. A history is taken to be one array, which fills its
/// frame.
Projection projectionOf(const FieldSchema& schema, const Viewport& viewport,
                        const ValueRange& range);

} // namespace tessera
