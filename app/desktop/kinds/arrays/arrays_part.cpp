#include "desktop/kinds/kind_part.h"

#include "desktop/kinds/arrays/program_controls.h"
#include "desktop/panels/model_panel.h"
#include "desktop/window/main_window.h"

namespace tessera {

KindPart arraysPart() {
    return {&arraysKind(), [](MainWindow& window) {
                const Workbench& bench = window.workbench();
                window.modelPanel().addControls(
                    arraysKind(), [&] { return new ProgramControls(bench.document); });
                bench.tools.describePicking(arraysKind(), "Point at an element to read it");
            }};
}

} // namespace tessera
