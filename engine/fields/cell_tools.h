#pragma once

#include "core/execution.h"
#include "core/viewport.h"
#include "fields/field_picture.h"

namespace tessera {

/// What is done to arrays of cells whatever the model, on the device that has them.
class CellTools {
public:
    CellTools() = default;
    CellTools(const CellTools&) = delete;
    CellTools& operator=(const CellTools&) = delete;
    virtual ~CellTools() = default;

    virtual Cells read(const CellArray& array) = 0;
    virtual void write(const CellArray& array, const Cells& cells) = 0;
    virtual Survey survey(const SurveyCall& call) = 0;
    /// Sets only the samples' values, and where they are.
    virtual void paint(const CellArray& array, const FieldPicture& picture, Residence residence,
                       Samples& samples) = 0;
};

/// The range that shows all of some cells.
ValueRange rangeShowing(const Survey& found, ColourMap colours);

/// For a resolved execution on one device.
std::unique_ptr<CellTools> makeCellTools(const Execution& execution);
/// Only in a build with CUDA.
std::unique_ptr<CellTools> makeCudaCellTools();

} // namespace tessera
