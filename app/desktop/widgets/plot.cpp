#include "desktop/widgets/plot.h"

#include <QPainter>
#include <QRegularExpression>

#include <cmath>

namespace tessera {
namespace {

constexpr int kPlotPadding = 8;

/// Maps an axis's values to shares of its length.
class Scale {
public:
    explicit Scale(const Plot::Axis& axis) : axis_(axis) {}

    bool empty() const { return low_ > high_; }
    void include(double value) {
        low_ = std::min(low_, warped(value));
        high_ = std::max(high_, warped(value));
    }
    /// Widens the range to round numbers, so that it seldom moves.
    void round(int mostTicks) {
        const double step = stepFor(mostTicks);
        low_ = std::floor(low_ / step) * step;
        high_ = std::max(std::ceil(high_ / step) * step, low_ + step);
    }
    double share(double value) const {
        return high_ > low_ ? (warped(value) - low_) / (high_ - low_) : 0.5;
    }

    QList<double> ticks(int most) const {
        if (!axis_.format || !axis_.ticks.isEmpty()) {
            return axis_.ticks;
        }
        QList<double> values;
        const double step = stepFor(most);
        const double first = std::ceil(low_ / step) * step;
        for (int index = 0; index <= most + 1 && first + index * step <= high_; ++index) {
            values << (axis_.logarithmic ? std::pow(10, first + index * step)
                                         : first + index * step);
        }
        return values;
    }

private:
    double warped(double value) const { return axis_.logarithmic ? std::log10(value) : value; }

    /// 1, 2 or 5 times a power of ten.
    double stepFor(int mostTicks) const {
        const double size = std::max({std::abs(low_), std::abs(high_), 1e-300});
        const double least =
            std::max(axis_.fractions ? 1e-5 * size : 1, (high_ - low_) / std::max(1, mostTicks));
        const double power = std::pow(10, std::floor(std::log10(least)));
        for (const double factor : {1, 2, 5}) {
            if (factor * power >= least) {
                return factor * power;
            }
        }
        return 10 * power;
    }

    const Plot::Axis& axis_;
    double low_ = HUGE_VAL;
    double high_ = -HUGE_VAL;
};

/// "10 G" rather than "10.0 G".
QString tickLabel(const Plot::Axis& axis, double value) {
    static const QRegularExpression kIdleZeros(R"(\.0+\b|(?<=\.\d)0\b)");
    return axis.format(value).remove(kIdleZeros);
}

} // namespace

void Plot::setData(Data data) {
    data_ = std::move(data);
    update();
}

int Plot::paintLegend(QPainter& painter) const {
    const QFontMetrics metrics = painter.fontMetrics();
    const int line = metrics.height();
    QPoint at(kPlotPadding, kPlotPadding);
    int bottom = 0;
    const auto put = [&](const QString& text, const QColor& colour) {
        const int length = metrics.horizontalAdvance(text) + line;
        if (at.x() > kPlotPadding && at.x() + length > width()) {
            at = {kPlotPadding, at.y() + line};
        }
        painter.setPen(colour);
        painter.drawText(QRect(at, QSize(length, line)), Qt::AlignVCenter, text);
        at.rx() += length;
        bottom = at.y() + line;
    };
    if (!data_.y.title.isEmpty()) {
        put(data_.y.title, palette().color(QPalette::Text));
    }
    for (const Series& series : data_.series) {
        if (!series.name.isEmpty()) {
            put("● " + series.name, series.colour);
        }
    }
    return bottom;
}

void Plot::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.88);
    painter.setFont(small);
    const QColor faint = palette().color(QPalette::PlaceholderText);

    Scale x(data_.x);
    Scale y(data_.y);
    for (const Series& series : data_.series) {
        for (const QPointF& point : series.points) {
            x.include(point.x());
            y.include(point.y());
        }
    }
    if (x.empty()) {
        painter.setPen(faint);
        painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap, placeholder_);
        return;
    }

    const int line = painter.fontMetrics().height();
    const int below = (data_.x.format ? line : 0) + (data_.x.title.isEmpty() ? 0 : line);
    QRectF area = rect().adjusted(0, paintLegend(painter) + kPlotPadding, -3 * kPlotPadding,
                                  -below - kPlotPadding);
    const int rows = static_cast<int>(area.height()) / (3 * line / 2);
    y.round(rows);
    // The usual labels all get one width, so that the chart stands still.
    int gutter = painter.fontMetrics().horizontalAdvance("00.0 ms") + kPlotPadding;
    for (const double value : y.ticks(rows)) {
        const int wide = painter.fontMetrics().horizontalAdvance(tickLabel(data_.y, value));
        gutter = std::max(gutter, wide + kPlotPadding);
    }
    area.setLeft(gutter);
    const auto across = [&](double value) { return area.left() + x.share(value) * area.width(); };
    const auto up = [&](double value) { return area.bottom() - y.share(value) * area.height(); };

    for (const double value : y.ticks(rows)) {
        painter.setPen(palette().color(QPalette::Mid));
        painter.drawLine(QLineF(area.left(), up(value), area.right(), up(value)));
        painter.setPen(faint);
        painter.drawText(QRectF(0, up(value) - line, gutter - 4, 2 * line),
                         Qt::AlignRight | Qt::AlignVCenter, tickLabel(data_.y, value));
    }
    for (const double value : x.ticks(static_cast<int>(area.width()) / (3 * gutter / 2))) {
        painter.drawText(QRectF(across(value) - gutter, area.bottom() + 4, 2 * gutter, line),
                         Qt::AlignCenter, tickLabel(data_.x, value));
    }
    painter.drawText(QRectF(area.left(), height() - line - 4, area.width(), line), Qt::AlignCenter,
                     data_.x.title);
    for (const Mark& mark : data_.marks) {
        painter.setPen(QPen(mark.colour, 1, Qt::DashLine));
        painter.drawLine(QLineF(across(mark.x), area.top(), across(mark.x), area.bottom()));
    }

    painter.setRenderHint(QPainter::Antialiasing);
    for (const Series& series : data_.series) {
        QPolygonF points;
        for (const QPointF& point : series.points) {
            points << QPointF(across(point.x()), up(point.y()));
        }
        paintSeries(painter, series, points);
    }
}

void Plot::paintSeries(QPainter& painter, const Series& series, const QPolygonF& points) const {
    QColor faint = series.colour;
    faint.setAlphaF(0.35F);
    QPolygonF samples = data_.dots || points.size() == 1 ? points : QPolygonF();
    // Segment by segment: joining a long, wide, jagged line is slow.
    for (qsizetype index = 1; index < points.size(); ++index) {
        const bool skips =
            data_.ofSteps && series.points[index].x() - series.points[index - 1].x() > 1;
        painter.setPen(skips ? QPen(faint, 1, Qt::DotLine)
                             : QPen(series.colour, 1.75, Qt::SolidLine, Qt::RoundCap));
        painter.drawLine(points[index - 1], points[index]);
        if (skips) {
            samples << points[index - 1] << points[index];
        }
    }
    painter.setPen(QPen(series.colour, data_.dots ? 7 : 3.5, Qt::SolidLine, Qt::RoundCap));
    painter.drawPoints(samples);
}

void addToTrace(QList<QPointF>& trace, QPointF point) {
    constexpr qsizetype kMostPoints = 600;
    while (!trace.isEmpty() && trace.last().x() >= point.x()) {
        trace.removeLast();
    }
    trace << point;
    if (trace.size() > kMostPoints) {
        const double gap = 2 * (point.x() - trace.first().x()) / kMostPoints;
        const auto close = [gap](QPointF kept, QPointF next) { return next.x() - kept.x() < gap; };
        trace.erase(std::unique(trace.begin(), trace.end(), close), trace.end());
    }
}

} // namespace tessera
