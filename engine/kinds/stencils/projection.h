#pragma once

// Where a view puts a layer's cells on the flat picture.

#include "fields/field_picture.h"
#include "kinds/stencils/field_schema.h"

namespace tessera {

/// With a layer and a slice that the model has.
FieldView suitedTo(const FieldSchema& schema, FieldView view);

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
};

/// The viewport's view must suit the model.
Projection projectionOf(const FieldSchema& schema, const Viewport& viewport,
                        const ValueRange& range);

} // namespace tessera
