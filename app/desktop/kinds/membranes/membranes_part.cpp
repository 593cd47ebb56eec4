#include "desktop/kinds/kind_part.h"

#include "desktop/kinds/membranes/membrane_panel.h"
#include "desktop/window/workspace.h"
#include "kinds/membranes/membrane_model.h"

namespace tessera {

KindPart membranesPart() {
    return {&membranesKind(),
            [](Workspace& window) {
                const Workbench& bench = window.workbench();
                window.addKindDock(membranesKind(), "membrane", "Membranes", "Membra&ne Panel",
                                   new MembranePanel(bench.document, window.fileMenu()));
                bench.tools.describePicking(membranesKind(), "Click a membrane to inspect it");
            },
            nullptr, "Membrane systems"};
}

} // namespace tessera
