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
    connect(&canvas, &Canvas::appearanceChanged, this, &Minimap::follow);
    connect(&document, &Document::updated, this, [this] {
        if (whole_ != document_.whole() || document_.runner().hasNewFrame(Runner::View::Overview)) {
            follow();
        }
    });
}

void Minimap::follow() {
    const Status& status = document_.status();
    whole_ = document_.whole();
    area_ = mappedAround(whole_).intersected(document_.bounds());
    const bool nothingToFind = status.model->isEndless() && status.summary.content.empty();
    const Index longest = std::max(area_.width(), area_.height());
    const Index stride = ceilDiv(longest, kMinimapSide);
    const bool wanted = canvas_.appearance().minimap && !nothingToFind && !document_.view().orbit &&
                        !canvas_.camera().viewport().cells().contains(whole_);
    const Viewport whole{area_.origin(),
                         {ceilDiv(area_.width(), stride), ceilDiv(area_.height(), stride)},
                         stride,
                         document_.view()};
    document_.runner().request(Runner::View::Overview, wanted ? whole : Viewport{}, Residence::Host,
                               document_.lens());

    scale_ = shareOf(longest, kMinimapSide);
    const auto side = [&](Index cells) {
        return std::max(4, qRound(static_cast<double>(cells) / scale_));
    };
    resize(side(area_.width()), side(area_.height()));
    move(canvas_.width() - width() - kMinimapInset, canvas_.height() - height() - kMinimapInset);
    setVisible(wanted);
    update();
}

QRectF Minimap::pixelsOf(const Region& cells) const {
    const auto scaled = [&](Index length) { return static_cast<double>(length) / scale_; };
    return {scaled(cells.left - area_.left), scaled(cells.top - area_.top), scaled(cells.width()),
            scaled(cells.height())};
}

void Minimap::paintEvent(QPaintEvent* /*event*/) {
    const Colouring& colouring = canvas_.colouring();
    const Palette& colours = colouring.palette();
    const Samples& samples = document_.runner().latestFrame(Runner::View::Overview).samples;
    QPainter painter(this);
    painter.fillRect(rect(), toQColor(colours.dead));
    if (!samples.host.empty()) {
        const auto columns = static_cast<int>(samples.viewport.size.width);
        QImage image(samples.host.data(), columns, static_cast<int>(samples.viewport.size.height),
                     columns, QImage::Format_Indexed8);
        image.setColorTable(samples.holdsStates ? colouring.stateTable()
                                                : colouring.densityTable());
        // The samples may be those of an earlier area.
        painter.drawImage(pixelsOf(samples.viewport.cells()), image);
    }
    painter.setPen(toQColor(colours.alive, 140));
    painter.drawRect(rect().adjusted(0, 0, -1, -1));

    if (const Region seen = canvas_.camera().viewport().cells().intersected(area_); !seen.empty()) {
        painter.setPen(QPen(toQColor(colours.accent), 2));
        painter.drawRect(pixelsOf(seen));
    }
}

void Minimap::mousePressEvent(QMouseEvent* event) {
    mouseMoveEvent(event);
}

void Minimap::mouseMoveEvent(QMouseEvent* event) {
    const QPointF cells = event->position() * scale_;
    if (event->buttons() != Qt::NoButton) {
        canvas_.moveCamera([&](Camera& camera) {
            camera.centreOn(area_.origin() + Point{qRound64(cells.x()), qRound64(cells.y())});
        });
    }
}

} // namespace tessera
