#pragma once

#include "kinds/stencils/imported_model.h"
#include "model/source.h"

namespace tessera {

/// Translates one of Ready's .vti patterns: see docs/ready.md. Rows are turned over, so that north
/// is at the top as it is in Ready. Throws InputError, naming the file and what is refused.
ImportedModel readReady(const Source& source);

} // namespace tessera
