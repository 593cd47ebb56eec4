#pragma once

#include <QMenuBar>

namespace tessera {

QMenu* makeHelpMenu(QWidget* window, const QMenuBar& menus);

} // namespace tessera
