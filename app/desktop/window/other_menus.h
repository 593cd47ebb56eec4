#pragma once

#include "desktop/window/workbench.h"

class QMenu;
class QMenuBar;

namespace tessera {

/// Kinds of model add their own commands, before the one named "cancel".
QMenu* makeEditMenu(const Workbench& bench);
QMenu* makeRecordMenu(const Workbench& bench);
QMenu* makeHelpMenu(QWidget* window, const QMenuBar& menus);

} // namespace tessera
