#include "kinds/arrays/array_model.h"
#include "kinds/automata/automaton.h"
#include "kinds/membranes/membrane_model.h"
#include "kinds/stencils/stencil_model.h"
#include "model/kind.h"

namespace tessera {

std::vector<const Kind*>& kinds() {
    static std::vector table{
        &automataKind(),
        &stencilsKind(),
        &membranesKind(),
        &arraysKind(),
    };
    return table;
}

} // namespace tessera
