#include "desktop/kinds/kind_part.h"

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
