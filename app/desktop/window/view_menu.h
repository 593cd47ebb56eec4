#pragma once

#include "desktop/window/workbench.h"

#include <QMenu>

namespace tessera {

/// The View menu: commands for the camera, and the appearance, which is remembered.
class ViewMenu final : public QMenu {
public:
    explicit ViewMenu(const Workbench& bench);

private:
    void addCameraCommands();
    void addAppearanceToggles();
    void addPalettes();
    void fitPattern();

    Workbench bench_;
    Appearance appearance_;
    bool awaitsReach_ = false;
};

} // namespace tessera
