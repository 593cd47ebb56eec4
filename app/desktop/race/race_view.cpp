#include "desktop/race/race_view.h"

#include "desktop/widgets/controls.h"
#include "desktop/widgets/theme.h"

#include <QMouseEvent>
#include <QPainter>
#include <QThreadPool>

namespace tessera {

RaceView::RaceView(Shot shot, const Appearance& appearance, Colouring colouring,
                   Residence residence)
    : GridSurface(0), shot_(std::move(shot)), appearance_(appearance),
      colouring_(std::move(colouring)), residence_(residence) {
    setObjectName("race-view");
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::OpenHandCursor);
    setMinimumSize(400, 240);
    shot_.track.reset();
}

void RaceView::watch(std::shared_ptr<Race> race) {
    if (race_) {
        // Ending a race may mean waiting for a compiler or an encoder.
        race_->setRunning(false);
        QThreadPool::globalInstance()->start([ended = std::move(race_)] {});
    }
    race_ = std::move(race);
    lanes_ = race_ ? std::ssize(race_->standings().lanes) : 1;
    resetRenderers(race_ ? lanes_ : 0);
    moveCamera([](Camera&) {});
}

RaceLayout RaceView::layout() const {
    return {pixelSize(), lanes_, std::llround(1.5 * fontMetrics().height() * devicePixelRatioF())};
}

Shot RaceView::shot() const {
    Shot shot = shot_;
    shot.keyframes = {{0, camera_.pose()}};
    return shot;
}

void RaceView::moveCamera(const std::function<void(Camera&)>& move) {
    camera_.resize(layout().panes.front().picture.size());
    move(camera_);
    if (race_) {
        const Region bounds = race_->model().frameOf(shot_.field.value_or(FieldView{}));
        if (const Region seen = shot_.region.intersected(bounds); isFitted_) {
            camera_.cover(seen.empty() ? shot_.region : seen);
        }
        camera_.keepInSight(bounds, Size{1 << 30, 1 << 30});
        Viewport viewport = camera_.viewport();
        viewport.field = shot_.field.value_or(FieldView{});
        viewport.magnification = camera_.pixelsPerCell();
        race_->aim({viewport, residence_, shot_.lens}, shot());
    }
    update();
}

void RaceView::paintGL() {
    const RaceLayout places = layout();
    if (camera_.viewSize() != places.panes.front().picture.size()) {
        moveCamera([](Camera&) {});
    }
    QPainter(this).fillRect(rect(), palette().window());
    for (Index lane = 0; race_ && lane < std::ssize(renderers()); ++lane) {
        GridRenderer& renderer = *renderers()[lane];
        const Frame& frame = race_->latestFrame(lane);
        usingInterop_ = (renderer.take(frame) && frame.samples.onDevice) || usingInterop_;
        if (!renderer.interopProblem().isEmpty() &&
            std::exchange(residence_, Residence::Host) == Residence::Device) {
            moveCamera([](Camera&) {});
        }
        renderer.draw(*this, places.panes[lane].picture.origin(), camera_, appearance_, colouring_);
    }
    if (race_) {
        paintPlates(places, race_->standings());
    }
}

void RaceView::paintPlates(const RaceLayout& places, const Standings& standings) {
    QPainter painter(this);
    const double ratio = devicePixelRatioF();
    const auto write = [&](const Region& line, const std::string& text, const QColor& colour,
                           bool bold = false) {
        const QRectF area(
            QPointF(static_cast<double>(line.left), static_cast<double>(line.top)) / ratio,
            QSizeF(static_cast<double>(line.width()), static_cast<double>(line.height())) / ratio);
        QFont lettering = font();
        lettering.setBold(bold);
        lettering.setPointSizeF(1.15 * lettering.pointSizeF());
        painter.setFont(lettering);
        painter.setPen(bold ? Qt::black : colour);
        painter.fillRect(area, bold ? colour : Qt::transparent);
        painter.drawText(
            area.adjusted(8, 0, 0, 0), Qt::AlignVCenter,
            painter.fontMetrics().elidedText(qt(text), Qt::ElideRight, qRound(area.width()) - 8));
    };
    const QColor text = palette().color(QPalette::WindowText);
    for (std::size_t index = 0; index < standings.lanes.size(); ++index) {
        const Standings::Lane& lane = standings.lanes[index];
        write(places.lineOf(index, 0), lane.heading(), backendColour(lane.execution.backend), true);
        write(places.lineOf(index, 1), lane.progress(), text);
        write(places.lineOf(index, 2), lane.rates(race_->model()), text);
    }
    write(places.verdict, standings.verdict(),
          standings.differedAt ? palette().color(QPalette::BrightText) : text);
}

void RaceView::mousePressEvent(QMouseEvent* event) {
    lastPixel_ = pixelAt(event->position());
}

void RaceView::mouseMoveEvent(QMouseEvent* event) {
    const Point pixel = pixelAt(event->position());
    isFitted_ = false;
    moveCamera([&](Camera& camera) { camera.pan(std::exchange(lastPixel_, pixel) - pixel); });
}

void RaceView::wheelEvent(QWheelEvent* event) {
    const int notches = takeNotches(*event, wheelRemainder_);
    const Point pixel = pixelAt(event->position());
    for (const RaceLayout::Pane& pane : layout().panes) {
        if (pane.picture.contains(pixel)) {
            isFitted_ = false;
            return moveCamera(
                [&](Camera& camera) { camera.zoom(notches, pixel - pane.picture.origin()); });
        }
    }
}

void RaceView::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    const Size pane = camera_.viewSize();
    if (key == Qt::Key_BracketLeft || key == Qt::Key_BracketRight) {
        isFitted_ = false;
        moveCamera([&](Camera& camera) {
            camera.zoom(key == Qt::Key_BracketLeft ? -1 : 1, Region::at({}, pane).centre());
        });
    } else if (key >= Qt::Key_Left && key <= Qt::Key_Down) {
        const Point way = kArrowKeys.at(key - Qt::Key_Left).second;
        isFitted_ = false;
        moveCamera([&](Camera& camera) {
            camera.pan({way.x * pane.height / 10, way.y * pane.height / 10});
        });
    } else {
        GridSurface::keyPressEvent(event);
    }
}

} // namespace tessera
