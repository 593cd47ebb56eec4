#include "desktop/kinds/stencils/probe_tool.h"
#include "base/text.h"

#include <QPainter>

namespace tessera {
namespace {

bool isOnSlice(const Gauge& gauge, const FieldView& view) {
    return !view.orbit && gauge.view.axis == view.axis && gauge.view.position == view.position;
}

Point nearestIn(const Region& bounds, Point cell) {
    return {std::clamp(cell.x, bounds.left, bounds.right - 1),
            std::clamp(cell.y, bounds.top, bounds.bottom - 1)};
}

} // namespace

ProbeTool::ProbeTool(const ToolContext& context) : Tool(context) {
    context.canvas.addOverlay([this](QPainter& painter, const Frame&) { paintGauges(painter); });
    connect(&document(), &Document::opened, this, [this] {
        gauges_.clear();
        document().runner().setGauges(gauges_);
    });
}

void ProbeTool::press(const Pointer& pointer) {
    constexpr std::size_t kMostGauges = 12;
    if (pointer.secondary) {
        return removeNearest(pointer.cell);
    }
    if (gauges_.size() == kMostGauges) {
        throw InputError("there are " + formatCount(kMostGauges, "probe") +
                         " already: right-click one to take it away");
    }
    const Point cell = nearestIn(document().bounds(), pointer.cell);
    drawn_ = {document().view(), cell, cell};
    pressed_ = pointer.pixel;
}

void ProbeTool::drag(const Pointer& pointer) {
    constexpr Index kShakyPixels = 4;
    if (!drawn_) {
        return;
    }
    const Point cell = nearestIn(document().bounds(), pointer.cell);
    const Point moved = pointer.pixel - pressed_;
    const bool movesAcross = std::abs(moved.x) > kShakyPixels &&
                             (!pointer.constrained || std::abs(moved.x) >= std::abs(moved.y));
    const bool movesDown =
        std::abs(moved.y) > kShakyPixels && (!pointer.constrained || !movesAcross);
    drawn_->to = {movesAcross ? cell.x : drawn_->from.x, movesDown ? cell.y : drawn_->from.y};
}

void ProbeTool::release(const Pointer& pointer) {
    drag(pointer);
    // A line may start beside the grid, but a click there means nothing.
    if (const std::optional<Gauge> gauge = std::exchange(drawn_, std::nullopt);
        gauge && (gauge->from != gauge->to || document().bounds().contains(pointer.cell))) {
        gauges_.push_back(*gauge);
        document().runner().setGauges(gauges_);
    }
}

void ProbeTool::removeNearest(Point cell) {
    const auto distanceOf = [&](const Gauge& gauge) {
        const auto between = [](Point a, Point b) {
            return std::hypot(static_cast<double>(a.x - b.x), static_cast<double>(a.y - b.y));
        };
        // The detour is zero all along a line.
        return std::pair(!isOnSlice(gauge, document().view()), between(gauge.from, cell) +
                                                                   between(cell, gauge.to) -
                                                                   between(gauge.from, gauge.to));
    };
    if (!gauges_.empty()) {
        gauges_.erase(std::ranges::min_element(gauges_, {}, distanceOf));
        document().runner().setGauges(gauges_);
    }
}

void ProbeTool::paintGauges(QPainter& painter) const {
    std::vector<Gauge> all = gauges_;
    if (drawn_) {
        all.push_back(*drawn_);
    }
    std::erase_if(all, [&](const Gauge& gauge) { return !isOnSlice(gauge, document().view()); });
    const double scale = context().canvas.devicePixelRatioF();
    const auto pixelOf = [&](Point cell) {
        return (QPointF(static_cast<double>(cell.x) + 0.5, static_cast<double>(cell.y) + 0.5) -
                camera().corner()) *
               shareOf(camera().pixelsPerCell(), camera().cellsPerPixel());
    };
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setBrush(Qt::NoBrush);
    for (const QPen& pen : {QPen(Qt::black, 3.5 * scale), QPen(Qt::white, 1.5 * scale)}) {
        painter.setPen(pen);
        for (const Gauge& gauge : all) {
            painter.drawEllipse(pixelOf(gauge.from), 5 * scale, 5 * scale);
            painter.drawLine(pixelOf(gauge.from), pixelOf(gauge.to));
        }
    }
    painter.restore();
}

} // namespace tessera
