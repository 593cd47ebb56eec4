#pragma once

#include "desktop/document/document.h"
#include "desktop/view/camera.h"
#include "desktop/view/colouring.h"
#include "desktop/view/grid_surface.h"
#include "picture/shot.h"
#include <set>

namespace tessera {

/// Shows the grid through a camera. What the mouse does there is up to the toolbox.
class Canvas : public GridSurface {
    Q_OBJECT

public:
    /// Paints over the grid, in device pixels.
    using Overlay = std::function<void(QPainter&, const Frame&)>;

    /// Fitting a small pattern leaves room to see it move.
    static constexpr Index kClosestFit = 16;

    explicit Canvas(Document& document);

    const Camera& camera() const { return camera_; }
    void moveCamera(const std::function<void(Camera&)>& move);
    /// Until the camera is next moved, the region is fitted again whenever the canvas is resized.
    void fit(const Region& cells, Index closest = Camera::kClosest);
    /// Fits the live cells, however far they reach, or else the whole grid.
    void fitContent();
    /// The camera moves along with the generations, from the one that is shown.
    void setTrack(std::optional<Track> track);
    const std::optional<Track>& track() const { return track_; }
    /// A picture of the view as it is, and as it will go on while no one touches the camera.
    Shot shot() const;
    /// The trails and ages that are on the screen. Null if there are none.
    std::shared_ptr<const Afterglow> glow();

    /// A small view of Runner::View::Overview, drawn over the main one.
    struct Inset {
        Camera camera;
        Point corner;

        bool operator==(const Inset&) const = default;
    };
    void setInset(const std::optional<Inset>& inset);
    /// Where frames are best left for drawing.
    Residence residence() const {
        return interopProblem_.isEmpty() ? Residence::Device : Residence::Host;
    }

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
    /// Models of this kind get a colour bar.
    void showLegendFor(const Kind& kind) { legendKinds_.insert(&kind); }
    void addOverlay(Overlay overlay) { overlays_.push_back(std::move(overlay)); }

    bool usingInterop() const { return usingInterop_; }
    /// Empty unless interop was tried and failed.
    const QString& interopProblem() const { return interopProblem_; }

signals:
    void cameraMoved();
    /// The user has moved the camera.
    void cameraTaken();
    /// `shot` may have changed.
    void shotChanged();
    /// The appearance or the colouring has changed.
    void appearanceChanged();
    /// `frame` is null if the paint showed no new one.
    void painted(const tessera::Frame* frame, double seconds);

private:
    void resizeGL(int width, int height) override;
    void paintGL() override;
    void followTrack(const BigCount& generation);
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
    /// What a field's colours were made for. Its look is that of the frame on the screen.
    FieldView colouredView_;
    /// The frame on the screen. The runner keeps it valid until the next paint.
    const Frame* shown_ = nullptr;
    std::vector<Overlay> overlays_;
    std::set<const Kind*> legendKinds_;
    std::optional<Inset> inset_;
    std::optional<Track> track_;
    /// The camera at the track's `since`, which frames are asked for from.
    Camera anchor_;
    BigCount shownGeneration_;
    bool usingInterop_ = false;
    QString interopProblem_;
};

} // namespace tessera
