#pragma once

#include "desktop/window/workbench.h"

#include <QMenu>

class QLabel;
class QSlider;

namespace tessera {

/// The notches of the speed, in generations a second.
inline constexpr auto kSpeeds = std::to_array<double>(
    {1, 2, 5, 10, 15, 30, 60, 120, 250, 500, 1000, 2500, 10000, kUnlimitedSpeed});

QString speedText(double speed);
/// The notch of the speed that the user last chose.
int rememberedSpeed();

/// Playing, stepping and speed.
class RunMenu final : public QMenu {
public:
    explicit RunMenu(const Workbench& bench);

    /// The speed slider's widget. The toolbar must take ownership of it.
    QWidget* speedControl() const { return speedControl_; }

    /// Plays at a pace that a pattern asks for, until another is opened or the user chooses one.
    void playAt(std::optional<double> stepsPerSecond, Index stride);

private:
    void makeSpeedControl();
    /// Without counting as the user's choice.
    void setSpeed(double speed);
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
    double stepsPerSecond_ = 0;
    /// Whether the pace is one that the pattern asked for.
    bool isBorrowed_ = false;
    Index pace_ = 0;
    bool playing_ = false;
};

} // namespace tessera
