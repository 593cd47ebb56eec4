#pragma once

#include "desktop/window/workbench.h"

namespace tessera {

/// The View menu: commands for the camera, and the appearance, which is remembered.
class ViewMenu final : public QMenu {
public:
    explicit ViewMenu(const Workbench& bench);

private:
    void addCameraCommands();
    void addFollowing();
    void addAppearanceToggles();
    void addPalettes();
    /// Takes up one of the user's preferences, or with an empty key all of them.
    void follow(const QString& key);

    Workbench bench_;
    bool awaitsReach_ = false;
};

} // namespace tessera
