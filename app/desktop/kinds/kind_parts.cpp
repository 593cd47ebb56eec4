#include "desktop/kinds/kind_part.h"

#include "desktop/kinds/arrays/arrays_part.h"
#include "desktop/kinds/automata/automata_part.h"
#include "desktop/kinds/membranes/membranes_part.h"
#include "desktop/kinds/stencils/stencils_part.h"

namespace tessera {

std::vector<KindPart>& kindParts() {
    static std::vector table{
        automataPart(),
        stencilsPart(),
        membranesPart(),
        arraysPart(),
    };
    return table;
}

} // namespace tessera
