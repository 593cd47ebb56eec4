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

Canvas::Canvas(Document& document) : document_(document), model_(document.status().model) {
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setMinimumSize(240, 160);
    connect(&document, &Document::updated, this, [this] {
        followModel();
        if (document_.runner().hasNewFrame(Runner::View::Main)) {
            update();
        }
    });
    connect(&document, &Document::viewChanged, this, &Canvas::followView);
    connect(&document, &Document::selectionChanged, this, qOverload<>(&QWidget::update));
}

Canvas::~Canvas() {
    disconnect(contextEnding_);
    releaseGl();
}

void Canvas::chooseOpenGl() {
    QSurfaceFormat format;
    format.setVersion(3, 3);
    format.setProfile(QSurfaceFormat::CoreProfile);
    QSurfaceFormat::setDefaultFormat(format);
    QCoreApplication::setAttribute(Qt::AA_ShareOpenGLContexts);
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
    if (hasLevels && colourMap_ != document_.view().colours) {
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

void Canvas::fitContent(Index closest) {
    constexpr int kFittedLevel = 38;
    const Summary& summary = document_.status().summary;
    const BigRegion live = summary.reach.value_or(BigRegion{});
    document_.setLens(
        isVast(summary)
            ? Lens{live.first,
                   std::max(0, std::max(live.width(), live.height()).bits() - kFittedLevel)}
            : Lens{});
    fit(summary.content.empty() ? document_.whole() : summary.content, closest);
}

Point Canvas::pixelAt(QPointF position) const {
    const QPointF pixel = position * devicePixelRatioF();
    return {qFloor(pixel.x()), qFloor(pixel.y())};
}

void Canvas::setAppearance(const Appearance& appearance) {
    appearance_ = appearance;
    recolour();
}

void Canvas::recolour() {
    const Model& model = *document_.status().model;
    colourMap_ = !model.hasStates() ? std::optional(document_.view().colours) : std::nullopt;
    colouring_ =
        colourMap_
            ? Colouring(appearance_.palette, levelStyles(*colourMap_, appearance_.palette), {})
            : Colouring(appearance_.palette, model.states(), rememberedColours(model.name()));
    update();
    emit appearanceChanged();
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

void Canvas::initializeGL() {
    contextEnding_ =
        connect(context(), &QOpenGLContext::aboutToBeDestroyed, this, &Canvas::releaseGl);
    try {
        renderer_ = std::make_unique<GridRenderer>();
    } catch (const Error& error) {
        document_.notify(Notice::Kind::Failure, error.what());
    }
}

void Canvas::releaseGl() {
    makeCurrent();
    renderer_.reset();
    doneCurrent();
}

void Canvas::resizeGL(int /*width*/, int /*height*/) {
    followSize();
}

void Canvas::followSize() {
    const QSize pixels = size() * devicePixelRatioF();
    if (camera_.viewSize() == Size{pixels.width(), pixels.height()}) {
        return;
    }
    camera_.resize({pixels.width(), pixels.height()});
    if (fitted_) {
        camera_.fit(fitted_->first, fitted_->second);
    }
    requestFrame();
}

void Canvas::requestFrame() {
    Viewport viewport = camera_.viewport();
    viewport.field = document_.view();
    document_.runner().request(Runner::View::Main, viewport,
                               interopProblem_.isEmpty() ? Residence::Device : Residence::Host,
                               document_.lens());
    update();
    emit cameraMoved();
}

void Canvas::paintGL() {
    if (!renderer_) {
        return;
    }
    const Stopwatch spent;
    // The scale factor changes when the window moves to another screen.
    followSize();
    const Frame& frame = document_.runner().latestFrame(Runner::View::Main);
    shown_ = &frame;
    Appearance appearance = appearance_;
    appearance.trails = appearance.trails && !frame.samples.range;
    appearance.gridLines = appearance.gridLines && !frame.samples.range;
    const bool fresh = renderer_->take(frame, appearance);
    usingInterop_ = fresh ? frame.samples.onDevice : usingInterop_;
    if (interopProblem_ != renderer_->interopProblem()) {
        interopProblem_ = renderer_->interopProblem();
        requestFrame();
    }
    renderer_->draw(defaultFramebufferObject(), camera_, appearance, colouring_);
    paintOverlays(frame);
    emit painted(fresh ? &frame : nullptr, spent.seconds());
}

void Canvas::paintOverlays(const Frame& frame) {
    QPainter painter(this);
    painter.scale(1 / devicePixelRatioF(), 1 / devicePixelRatioF());
    painter.setClipRect(camera_.pixelsOf(frame.bounds));
    for (const Document::PendingPaint& paint : document_.paintMissingFrom(frame)) {
        paintShape(painter, camera_, paint.shape, colouring_.colourOf(paint.state));
    }
    painter.setClipping(false);
    paintParts(painter, camera_, frame.parts, frame.backend, devicePixelRatioF());
    if (!document_.selection().empty()) {
        paintFrame(painter, camera_, document_.selection(), toQColor(colouring_.palette().accent));
    }
    for (const Overlay& overlay : overlays_) {
        overlay(painter, frame);
    }
}

} // namespace tessera
