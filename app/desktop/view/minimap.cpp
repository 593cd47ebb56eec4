#include "desktop/view/minimap.h"

#include <QMouseEvent>
#include <QPainter>

#include <bit>

namespace tessera {
namespace {

constexpr Index kMinimapSide = 140;
constexpr int kMinimapInset = 12;

/// In coarse steps, so that the map holds still while a pattern grows.
Region mappedAround(const Region& whole) {
    const Index longest = std::max({whole.width(), whole.height(), Index{32}});
    const auto step = static_cast<Index>(std::bit_ceil(static_cast<std::uint64_t>(longest)) / 4);
    const Region room = whole.grown(step / 2);
    return {floorDiv(room.left, step) * step, floorDiv(room.top, step) * step,
            ceilDiv(room.right, step) * step, ceilDiv(room.bottom, step) * step};
}

} // namespace

Minimap::Minimap(Document& document, Canvas& canvas)
    : QWidget(&canvas), document_(document), canvas_(canvas) {
    setObjectName("minimap");
    setCursor(Qt::PointingHandCursor);
    hide();
    connect(&canvas, &Canvas::cameraMoved, this, &Minimap::follow);
    connect(&canvas, &Canvas::appearanceChanged, this, qOverload<>(&QWidget::update));
    connect(&document, &Document::updated, this, [this] {
        if (whole_ != document_.whole()) {
            follow();
        }
    });
}

void Minimap::follow() {
    const Status& status = document_.status();
    whole_ = document_.whole();
    const bool nothingToFind = status.model->isEndless() && status.summary.content.empty();
    const bool wanted = canvas_.appearance().minimap && !nothingToFind && !document_.view().orbit &&
                        !canvas_.camera().viewport().cells().contains(whole_);
    const Region area = mappedAround(whole_).intersected(document_.bounds());
    const double ratio = canvas_.devicePixelRatioF();
    const Index side = std::llround(kMinimapSide * ratio);
    if (!area.empty()) {
        camera_.resize({side, side});
        camera_.fit(area);
        const QSizeF filled = camera_.pixelsOf(area).size() / ratio;
        resize(std::max(4, qCeil(filled.width())), std::max(4, qCeil(filled.height())));
    }
    move(canvas_.width() - width() - kMinimapInset, canvas_.height() - height() - kMinimapInset);
    const Point corner = canvas_.pixelAt(pos());
    const Point end = canvas_.pixelAt(pos() + QPoint(width(), height()));
    camera_.resize({end.x - corner.x, end.y - corner.y});
    Viewport viewport = camera_.viewport();
    viewport.field = document_.view();
    document_.runner().request(Runner::View::Overview, {wanted ? viewport : Viewport{},
                                                        canvas_.residence(), document_.lens()});
    canvas_.setInset(wanted ? std::optional(Canvas::Inset{camera_, corner}) : std::nullopt);
    setVisible(wanted);
    if (const QRectF seen = camera_.pixelsOf(canvas_.camera().viewport().cells());
        std::exchange(seen_, seen) != seen) {
        update();
    }
}

void Minimap::paintEvent(QPaintEvent* /*event*/) {
    const Palette& colours = canvas_.colouring().palette();
    const double ratio = devicePixelRatioF();
    QPainter painter(this);
    painter.setPen(toQColor(colours.alive, 140));
    painter.drawRect(rect().adjusted(0, 0, -1, -1));
    painter.setPen(QPen(toQColor(colours.accent), 2));
    painter.drawRect(QRectF(seen_.topLeft() / ratio, seen_.size() / ratio).intersected(rect()));
}

void Minimap::mousePressEvent(QMouseEvent* event) {
    mouseMoveEvent(event);
}

void Minimap::mouseMoveEvent(QMouseEvent* event) {
    const Point cell = camera_.cellAt(canvas_.pixelAt(event->position()));
    if (event->buttons() != Qt::NoButton) {
        canvas_.moveCamera([&](Camera& camera) { camera.centreOn(cell); });
    }
}

} // namespace tessera
