#pragma once

#include "desktop/window/workbench.h"

#include <QMenu>

class QSlider;

namespace tessera {

/// Playing, stepping and speed.
class RunMenu final : public QMenu {
public:
    explicit RunMenu(const Workbench& bench);

    /// The speed slider's widget. The toolbar must take ownership of it.
    QWidget* speedControl() const { return speedControl_; }

private:
    void makeSpeedControl();
    void takePace();
    void refresh();

    Document& document_;
    QAction* play_;
    QWidget* speedControl_;
    QSlider* speed_;
    /// The notch to go back to after a model that has its own pace.
    std::optional<int> earlierSpeed_;
    Index pace_ = 0;
    bool playing_ = false;
};

} // namespace tessera
