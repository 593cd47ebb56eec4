#pragma once

#include "desktop/window/workspace.h"

#include <QFrame>

namespace tessera {

/// Three hints and the way to the gallery, under the canvas. It goes when the user
/// opens something else, and for good when they close it.
class WelcomeCard final : public QFrame {
public:
    explicit WelcomeCard(Workspace& tab);
};

} // namespace tessera
