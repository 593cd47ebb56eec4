#pragma once

#include "kinds/stencils/ready/model_draft.h"
#include "kinds/stencils/ready/ready_reader.h"
#include "kinds/stencils/ready/vtk_image.h"

namespace tessera::ready {

/// The fields' declarations, with the <initial_pattern_generator> as their start values, and the
/// saved cells that replace them. Throws InputError.
ImportedModel translateStart(const VtkImage& image, ModelDraft& draft);

} // namespace tessera::ready
