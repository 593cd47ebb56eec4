#include "desktop/menus/help_menu.h"

#include "base/log.h"
#include "desktop/dialogs/form_dialog.h"
#include "desktop/dialogs/manual.h"
#include "desktop/dialogs/shortcut_sheet.h"
#include "desktop/widgets/controls.h"

#include <QMessageBox>

namespace tessera {

QMenu* makeHelpMenu(QWidget* window, const QMenuBar& menus) {
    auto* menu = new QMenu("&Help", window);
    addCommand(*menu, "manual", "&Manual", "Shift+F1; H", [window] { showManual(window); });
    addCommand(*menu, "keyboard", "&Keyboard Shortcuts", "F1; ?",
               [window, &menus] { openDialog(new ShortcutSheet(window, menus)); });
    addCommand(*menu, "log", "Show &Log", "", [window] {
        openDialog(makeTextDialog(window, "Log", qt(recentLog()), "Nothing has been logged yet."));
    });
    addCommand(*menu, "about", "&About Tessera", "", [window] {
        QMessageBox::about(window, "About Tessera",
                           "<h3>Tessera " TESSERA_VERSION
                           "</h3><p>A desktop laboratory for grid simulations, "
                           "with the same answer on every backend.</p>");
    });
    return menu;
}

} // namespace tessera
