#pragma once

#include "desktop/document/storyboard.h"
#include "desktop/tools/toolbox.h"
#include "desktop/view/follower.h"

#include <QMenu>
#include <QToolBar>

namespace tessera {

/// What one tab's menus and bars act on.
struct Workbench {
    QWidget* window;
    Document& document;
    Storyboard& storyboard;
    Canvas& canvas;
    Follower& follower;
    Toolbox& tools;
    /// For measurements, which nothing else should take time from.
    std::function<void()> pauseEveryTab;
};

/// Kinds of model add their own commands, before the one named "cancel".
QMenu* makeEditMenu(const Workbench& bench);

/// An action for each tool, which the strip of buttons beside the canvas shows too, and the keys
/// that stand in for the mouse.
QMenu* makeToolsMenu(const Workbench& bench);

/// The settings that matter to the current tool or paste, and a hint on how to use it.
QToolBar* makeToolOptions(const Workbench& bench);

} // namespace tessera
