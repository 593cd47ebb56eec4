#pragma once

#include "desktop/window/workbench.h"

#include <QMenu>

class QLabel;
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
    void sendStride();
    void showSpeed();
    void refresh();

    Document& document_;
    QAction* play_;
    QWidget* speedControl_;
    QSlider* speed_;
    QLabel* speedText_;
    QAction* byTens_ = nullptr;
    QAction* accelerate_ = nullptr;
    /// A step is two, or ten, to this power.
    int exponent_ = 0;
    /// The notch to go back to after a model that has its own pace.
    std::optional<int> earlierSpeed_;
    Index pace_ = 0;
    bool playing_ = false;
};

} // namespace tessera
