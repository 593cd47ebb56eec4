#pragma once

#include "desktop/view/canvas.h"

namespace tessera {

/// Moves the canvas's camera as the pattern goes: keeps it fitted, or rides along with a ship.
class Follower final : public QObject {
    Q_OBJECT

public:
    enum class Mode { Off, Fit, Ride };

    Follower(Document& document, Canvas& canvas);

    Mode mode() const { return mode_; }
    void stop() { setMode(Mode::Off); }
    /// Until the user moves the camera.
    void keepFitted();
    /// Finds the velocity of the selection, or else of the whole pattern, and rides along. The user
    /// may still pan and zoom.
    void ride();
    void ride(const Identity& identity);
    void ride(const Track& track);

signals:
    void changed();

private:
    void setMode(Mode mode);
    void refit();

    Document& document_;
    Canvas& canvas_;
    Mode mode_ = Mode::Off;
    Lens lens_;
    /// Where the content was at the last refit.
    Region fitted_;
};

} // namespace tessera
