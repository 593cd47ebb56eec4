#pragma once

#include "desktop/document/document.h"
#include "desktop/view/camera.h"
#include "desktop/view/colouring.h"

#include <QOpenGLWidget>

namespace tessera {

class GridRenderer;

/// Shows the grid through a camera. What the mouse does there is up to the toolbox.
class Canvas : public QOpenGLWidget {
    Q_OBJECT

public:
    /// Paints over the grid, in device pixels.
    using Overlay = std::function<void(QPainter&, const Frame&)>;

    explicit Canvas(Document& document);
    ~Canvas() override;

    /// Must be called before the application object exists.
    static void chooseOpenGl();

    const Camera& camera() const { return camera_; }
    void moveCamera(const std::function<void(Camera&)>& move);
    /// Until the camera is next moved, the region is fitted again whenever the canvas is resized.
    void fit(const Region& cells, Index closest = Camera::kClosest);
    /// Fits the live cells, however far they reach, or else the whole grid.
    void fitContent(Index closest);
    /// From a position in the widget to device pixels.
    Point pixelAt(QPointF position) const;

    const Appearance& appearance() const { return appearance_; }
    void setAppearance(const Appearance& appearance);
    /// The colours of the current rule's states, or of a field's levels.
    const Colouring& colouring() const { return colouring_; }
    /// Takes up the colours that are remembered for the rule.
    void recolour();
    /// A cell's state in the frame last shown. Unset unless that holds states, on the host.
    std::optional<State> stateAt(Point cell) const;
    /// The range of values of the field that was last shown.
    std::optional<ValueRange> shownRange() const {
        return shown_ != nullptr ? shown_->samples.range : std::nullopt;
    }
    void addOverlay(Overlay overlay) { overlays_.push_back(std::move(overlay)); }

    bool usingInterop() const { return usingInterop_; }
    /// Empty unless interop was tried and failed.
    const QString& interopProblem() const { return interopProblem_; }

signals:
    void cameraMoved();
    /// The appearance or the colouring has changed.
    void appearanceChanged();
    /// `frame` is null if the paint showed no new one.
    void painted(const tessera::Frame* frame, double seconds);

private:
    void initializeGL() override;
    void resizeGL(int width, int height) override;
    void paintGL() override;
    void releaseGl();
    void followSize();
    void followModel();
    void followView();
    void keepGridInSight();
    void requestFrame();
    void paintOverlays(const Frame& frame);

    Document& document_;
    Camera camera_;
    std::optional<std::pair<Region, Index>> fitted_;
    Appearance appearance_;
    std::shared_ptr<const Model> model_;
    Colouring colouring_;
    /// The bounds of the fields' picture when the camera was last fitted to it.
    Region fieldBounds_;
    std::optional<ColourMap> colourMap_;
    /// The frame on the screen. The runner keeps it valid until the next paint.
    const Frame* shown_ = nullptr;
    std::vector<Overlay> overlays_;
    std::unique_ptr<GridRenderer> renderer_;
    QMetaObject::Connection contextEnding_;
    bool usingInterop_ = false;
    QString interopProblem_;
};

} // namespace tessera
