#pragma once

#include "kinds/stencils/field_edit.h"

namespace tessera {

/// A rectangle of a slice, copied from each layer that has the shape of the one that is shown.
struct FieldClip {
    struct Part {
        /// Empty for numbers that came as text.
        std::string layer;
        Storage storage;
        Cells cells;
    };

    Size size;
    /// The layer that was shown comes first.
    std::vector<Part> parts;

    /// Throws InputError past 2048x2048 cells.
    static FieldClip of(const FieldSimulation& fields, const FieldView& view, const Region& region);
    /// Reads rows of numbers, as a spreadsheet copies them. Throws InputError.
    static FieldClip ofText(std::string_view text);

    CellArray arrayOf(const Part& part) const {
        return CellArray::packed(part.cells.data(), part.storage, {size.width, size.height, 1});
    }
    /// The first part, with tabs between its numbers.
    std::string text() const;
};

/// Each part goes to its namesake, or if none has one, the first goes to the layer that is shown.
/// What falls off the grid is left out.
Edit pasteEdit(const FieldView& view, FieldClip clip, Point corner);

/// Puts zeros in all that FieldClip::of would copy.
Edit clearEdit(const FieldView& view, const Region& region);

Edit moveEdit(const FieldView& view, const Region& region, Point offset);

} // namespace tessera
