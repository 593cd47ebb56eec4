#include "desktop/view/canvas.h"

#include "desktop/view/grid_renderer.h"
#include "desktop/view/overlay.h"

#include <QCoreApplication>
#include <QOpenGLContext>
#include <QPainter>

namespace tessera {

namespace {

/// Whether a view of all the content would come near the limit on coordinates.
bool isVast(const Summary& summary) {
    return !Region{}
                .grown(kCoordinateLimit / 16)
                .contains(Lens{}.covering(summary.reach.value_or(BigRegion{}))) ||
           !Lens{}.reaches(summary.reach.value_or(BigRegion{}));
}

} // namespace

Canvas::Canvas(Document& document)
    : GridSurface(2), document_(document), model_(document.status().model) {
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setMinimumSize(240, 160);
    connect(&document, &Document::updated, this, [this] {
        followModel();
        if (document_.runner().hasNewFrame(Runner::View::Main) ||
            (inset_ && document_.runner().hasNewFrame(Runner::View::Overview))) {
            update();
        }
    });
    connect(this, &GridSurface::failed, &document,
            [&document](const QString& reason) { document.notify(Notice::Kind::Failure, reason); });
    connect(&document, &Document::textOpened, this,
            [this] { shownGeneration_ = document_.status().firstGeneration; });
    connect(&document, &Document::viewChanged, this, &Canvas::followView);
    connect(&document, &Document::selectionChanged, this, qOverload<>(&QWidget::update));
}

void Canvas::moveCamera(const std::function<void(Camera&)>& move) {
    fitted_.reset();
    keepGridInSight();
    move(camera_);
    keepGridInSight();
    if (Lens lens = document_.lens(); lens != Lens{} || isVast(document_.status().summary)) {
        camera_.refocus(lens);
        document_.setLens(lens);
    }
    requestFrame();
    emit cameraTaken();
}

void Canvas::keepGridInSight() {
    // An endless grid has room to look around even a small pattern.
    constexpr Index kSurroundings = 8192;
    const Region bounds = document_.bounds();
    const bool isAllNear =
        document_.lens().reaches(document_.status().summary.reach.value_or(BigRegion{}));
    camera_.keepInSight(
        bounds,
        (isAllNear ? document_.whole().grown(kSurroundings).intersected(bounds) : bounds).size());
}

void Canvas::followModel() {
    const std::shared_ptr<const Model> old = std::exchange(model_, document_.status().model);
    if (!old->runsLike(*model_)) {
        recolour();
        followView();
    }
}

void Canvas::followView() {
    const bool hasLevels = !document_.hasStates();
    if (hasLevels && colouredView_.colours != document_.view().colours) {
        recolour();
    }
    const Region bounds = hasLevels ? document_.bounds() : Region{};
    if (std::exchange(fieldBounds_, bounds) != bounds && hasLevels) {
        fit(bounds);
    }
    keepGridInSight();
    requestFrame();
}

void Canvas::fit(const Region& cells, Index closest) {
    fitted_ = {cells, closest};
    camera_.fit(cells, closest);
    requestFrame();
}

void Canvas::fitContent() {
    constexpr int kFittedLevel = 38;
    const Summary& summary = document_.status().summary;
    const BigRegion live = summary.reach.value_or(BigRegion{});
    document_.setLens(
        isVast(summary)
            ? Lens{live.first,
                   std::max(0, std::max(live.width(), live.height()).bits() - kFittedLevel)}
            : Lens{});
    fit(summary.content.empty() ? document_.whole() : summary.content, kClosestFit);
}

void Canvas::setTrack(std::optional<Track> track) {
    track_ = std::move(track);
    fitted_.reset();
    requestFrame();
}

void Canvas::followTrack(const BigCount& generation) {
    shownGeneration_ = generation;
    if (track_) {
        const Pose from = Pose::of(anchor_.viewport().cells());
        const Pose to = track_->moved(from, generation);
        const double scale = shareOf(anchor_.pixelsPerCell(), anchor_.cellsPerPixel());
        camera_ = anchor_;
        camera_.pan({std::llround((to.x - from.x) * scale), std::llround((to.y - from.y) * scale)});
        emit cameraMoved();
    }
}

Shot Canvas::shot() const {
    const auto* layered = document_.model().as<Layered>();
    const std::vector<std::string> names =
        layered != nullptr ? layered->layerNames() : std::vector<std::string>();
    const Index layer = document_.view().layer;
    return {.region = anchor_.viewport().cells(),
            .size = anchor_.viewSize(),
            .palette = appearance_.palette,
            .states = colouring_.styles(),
            .field = !document_.hasStates() ? std::optional(document_.view()) : std::nullopt,
            .lens = document_.lens(),
            .gridLines = appearance_.gridLines,
            .trails = appearance_.trails,
            .legend = legendKinds_.contains(&document_.model().kind()) && layer < std::ssize(names)
                          ? std::optional(names[layer])
                          : std::nullopt,
            .keyframes = {{0, anchor_.pose()}},
            .track = track_};
}

std::shared_ptr<const Afterglow> Canvas::glow() {
    makeCurrent();
    auto glow = renderers().empty() ? nullptr : renderers().front()->glow();
    doneCurrent();
    return glow;
}

void Canvas::setInset(const std::optional<Inset>& inset) {
    if (std::exchange(inset_, inset) != inset) {
        update();
    }
}

void Canvas::setAppearance(const Appearance& appearance) {
    appearance_ = appearance;
    recolour();
    requestFrame();
}

void Canvas::recolour() {
    const Model& model = *document_.status().model;
    colouredView_.colours = document_.view().colours;
    colouring_ =
        !model.hasStates()
            ? Colouring(appearance_.palette, levelStyles(colouredView_, appearance_.palette), {})
            : Colouring(appearance_.palette, model.states(), rememberedColours(model.name()));
    update();
    emit appearanceChanged();
    emit shotChanged();
}

std::optional<State> Canvas::stateAt(Point cell) const {
    if (shown_ == nullptr || !shown_->samples.holdsStates || shown_->samples.onDevice ||
        shown_->samples.range) {
        return std::nullopt;
    }
    const Viewport& viewport = shown_->samples.viewport;
    if (!viewport.cells().intersected(shown_->bounds).contains(cell)) {
        return std::nullopt;
    }
    const Point sample = cell - viewport.origin;
    return shown_->samples.host.at(sample.y * viewport.size.width + sample.x);
}

void Canvas::resizeGL(int /*width*/, int /*height*/) {
    followSize();
}

void Canvas::followSize() {
    if (camera_.viewSize() == pixelSize()) {
        return;
    }
    camera_.resize(pixelSize());
    if (fitted_) {
        camera_.fit(fitted_->first, fitted_->second);
    }
    requestFrame();
}

void Canvas::requestFrame() {
    Viewport viewport = camera_.viewport();
    viewport.field = document_.view();
    viewport.magnification = camera_.pixelsPerCell();
    anchor_ = camera_;
    if (track_) {
        track_->since = shownGeneration_;
    }
    document_.runner().request(Runner::View::Main,
                               {viewport, residence(), document_.lens(), track_, appearance_.work});
    update();
    emit cameraMoved();
    emit shotChanged();
}

void Canvas::paintGL() {
    if (renderers().empty()) {
        return;
    }
    const Stopwatch spent;
    // The scale factor changes when the window moves to another screen.
    followSize();
    const Frame& frame = document_.runner().latestFrame(Runner::View::Main);
    shown_ = &frame;
    GridRenderer& renderer = *renderers().front();
    const bool fresh = renderer.take(frame);
    if (fresh) {
        usingInterop_ = frame.samples.onDevice;
        followTrack(frame.generation);
        if (const FieldView& drawn = frame.samples.viewport.field;
            drawn.look != colouredView_.look || drawn.flow != colouredView_.flow) {
            colouredView_ = drawn;
            recolour();
        }
    }
    if (interopProblem_ != renderer.interopProblem()) {
        interopProblem_ = renderer.interopProblem();
        requestFrame();
    }
    renderer.draw(*this, {}, camera_, appearance_, colouring_);
    paintOverlays(frame);
    if (inset_) {
        renderers().back()->take(document_.runner().latestFrame(Runner::View::Overview));
        renderers().back()->draw(*this, inset_->corner, inset_->camera, {.gridLines = false},
                                 colouring_);
    }
    emit painted(fresh ? &frame : nullptr, spent.seconds());
}

void Canvas::paintOverlays(const Frame& frame) {
    QPainter painter(this);
    painter.scale(1 / devicePixelRatioF(), 1 / devicePixelRatioF());
    painter.setClipRect(camera_.pixelsOf(frame.bounds));
    for (const Document::PendingPaint& paint : document_.paintMissingFrom(frame)) {
        paintShape(painter, camera_, paint.shape, colouring_.colourOf(*paint.state));
    }
    painter.setClipping(false);
    if (appearance_.work) {
        paintWork(painter, camera_, frame, devicePixelRatioF());
    }
    paintParts(painter, camera_, frame.parts, frame.backend, devicePixelRatioF());
    if (!document_.selection().empty()) {
        paintFrame(painter, camera_, document_.selection(), toQColor(colouring_.palette().accent));
    }
    if (const std::optional<std::string> name =
            frame.samples.range && colouredView_.look != Look::Isosurface ? shot().legend
                                                                          : std::nullopt) {
        paintLegend(painter, camera_, QString::fromStdString(*name), *frame.samples.range,
                    colouredView_.colours, devicePixelRatioF());
    }
    for (const Overlay& overlay : overlays_) {
        overlay(painter, frame);
    }
}

} // namespace tessera
