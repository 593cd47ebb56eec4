#pragma once

#include <QWidget>

namespace tessera {

/// Opens the pages of docs/, which are built into the program, in a window beside this one.
void showManual(QWidget* window);

} // namespace tessera
