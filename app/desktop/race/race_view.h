#pragma once

#include "desktop/view/grid_surface.h"
#include "session/race/race.h"
#include "session/race/race_picture.h"

namespace tessera {

/// A pane for each lane of a race, all through one camera. The wheel zooms, and a drag pans.
class RaceView final : public GridSurface {
public:
    /// `shot` is what the tab showed, and each pane starts with as much of that as fits.
    RaceView(Shot shot, const Appearance& appearance, Colouring colouring, Residence residence);
    ~RaceView() override { watch(nullptr); }

    void watch(std::shared_ptr<Race> race);
    /// One pane's picture, as it is now.
    Shot shot() const;
    /// Whether any pane is drawn from a GPU's own memory.
    bool usingInterop() const { return usingInterop_; }

private:
    RaceLayout layout() const;
    void moveCamera(const std::function<void(Camera&)>& move);
    void paintGL() override;
    void paintPlates(const RaceLayout& places, const Standings& standings);
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

    Shot shot_;
    Appearance appearance_;
    Colouring colouring_;
    Residence residence_;
    std::shared_ptr<Race> race_;
    Index lanes_ = 1;
    Camera camera_;
    /// Until the user moves the camera, it is fitted again whenever the panes change size.
    bool isFitted_ = true;
    Point lastPixel_;
    int wheelRemainder_ = 0;
    bool usingInterop_ = false;
};

} // namespace tessera
