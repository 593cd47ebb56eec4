#include "desktop/kinds/kind_part.h"

#include "desktop/kinds/arrays/program_controls.h"
#include "desktop/panels/model_panel.h"
#include "desktop/window/workspace.h"

namespace tessera {

KindPart arraysPart() {
    return {&arraysKind(),
            [](Workspace& window) {
                const Workbench& bench = window.workbench();
                window.modelPanel().addControls(
                    arraysKind(), [&] { return new ProgramControls(bench.document); });
                bench.tools.describePicking(arraysKind(), "Point at an element to read it");
            },
            nullptr, "Array programs"};
}

} // namespace tessera
