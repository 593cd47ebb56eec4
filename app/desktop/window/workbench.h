#pragma once

#include "desktop/tools/toolbox.h"

class QMenu;
class QMenuBar;

#include <QMenu>
#include <QToolBar>

namespace tessera {

/// What menus and bars act on.
struct Workbench {
    QWidget* window;
    Document& document;
    Canvas& canvas;
    Toolbox& tools;
};

/// Kinds of model add their own commands, before the one named "cancel".
QMenu* makeEditMenu(const Workbench& bench);
QMenu* makeRecordMenu(const Workbench& bench);
QMenu* makeHelpMenu(QWidget* window, const QMenuBar& menus);

/// An action for each tool. The strip of buttons beside the canvas shows the same actions.
QMenu* makeToolsMenu(const Workbench& bench);

/// The settings that matter to the current tool or paste, and a hint on how to use it.
QToolBar* makeToolOptions(const Workbench& bench);

} // namespace tessera
