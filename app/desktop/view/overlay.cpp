#include "desktop/view/overlay.h"

#include "base/text.h"
#include "desktop/widgets/controls.h"
#include "desktop/widgets/theme.h"

#include <QPainter>

namespace tessera {
namespace {} // namespace

void paintShape(QPainter& painter, const Camera& camera, const Shape& shape, const QColor& colour) {
    const Region visible = camera.viewport().cells();
    QList<QRectF> rectangles;
    for (const Region& part : shape) {
        const QRectF pixels = camera.pixelsOf(part);
        // From afar, many parts fall on the same pixels.
        if (!part.intersected(visible).empty() &&
            !rectangles.last(std::min<qsizetype>(2, rectangles.size())).contains(pixels)) {
            rectangles << pixels;
        }
    }
    for (const QRectF& pixels : rectangles) {
        painter.fillRect(pixels, colour);
    }
}

void paintFrame(QPainter& painter, const Camera& camera, const Region& region,
                const QColor& colour) {
    QColor tint = colour;
    tint.setAlpha(40);
    painter.setPen(QPen(colour, 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
    painter.setBrush(tint);
    painter.drawRect(camera.pixelsOf(region));
}

void paintParts(QPainter& painter, const Camera& camera,
                std::span<const std::pair<Region, Backend>> parts, Backend backend, double scale) {
    const QRectF view(0, 0, static_cast<double>(camera.viewSize().width),
                      static_cast<double>(camera.viewSize().height));
    QFont font = painter.font();
    font.setPixelSize(qRound(12 * scale));
    painter.setFont(font);
    const double height = painter.fontMetrics().height() + 4 * scale;
    const Index rows = parts.empty() ? 0 : parts.back().first.bottom - parts.front().first.top;
    for (std::size_t index = 0; index < parts.size(); ++index) {
        const auto& [region, device] = parts[index];
        const QRectF pixels = camera.pixelsOf(region);
        if (index > 0) {
            painter.fillRect(QRectF(pixels.left(), pixels.top() - scale, pixels.width(), 2 * scale),
                             backendColour(device));
        }
        QString label = backendTitle(device);
        if (backend == Backend::Hybrid) {
            label += ' ' + qt(formatShare(shareOf(region.height(), rows)));
        } else {
            label = backend == Backend::Mpi ? QString("Rank %1").arg(index)
                                            : QString("Band %1").arg(index + 1);
        }
        // A thin part at the end may still hang its label over the grid's edge.
        const QRectF seen = pixels.intersected(view);
        if (!seen.isEmpty() &&
            (seen.height() >= height || (index + 1 == parts.size() && parts.size() < 4))) {
            const QRectF tag(
                seen.topLeft(),
                QSizeF(painter.fontMetrics().horizontalAdvance(label) + 10 * scale, height));
            painter.fillRect(tag, backendColour(device));
            painter.setPen(Qt::black);
            painter.drawText(tag, Qt::AlignCenter, label);
        }
    }
}

void paintLegend(QPainter& painter, const Camera& camera, const QString& name,
                 const ValueRange& range, ColourMap map, double scale) {
    painter.save();
    painter.translate(12 * scale, static_cast<double>(camera.viewSize().height) - 56 * scale);
    painter.scale(scale, scale);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(0, 0, 0, 190));
    painter.drawRoundedRect(QRectF(0, 0, 256, 44), 5, 5);

    QImage colours(kTopLevel + 1, 1, QImage::Format_RGB32);
    for (int level = 0; level <= kTopLevel; ++level) {
        colours.setPixelColor(level, 0, toQColor(colourOn(map, shareOf(level, kTopLevel))));
    }
    painter.drawImage(QRectF(8, 8, 240, 12), colours);

    QFont font = painter.font();
    font.setPixelSize(12);
    painter.setFont(font);
    painter.setPen(Qt::white);
    const QRectF labels(8, 24, 240, 16);
    painter.drawText(labels, Qt::AlignLeft, QString::number(range.least, 'g', 3));
    painter.drawText(labels, Qt::AlignHCenter,
                     painter.fontMetrics().elidedText(name, Qt::ElideRight, 90));
    painter.drawText(labels, Qt::AlignRight, QString::number(range.most, 'g', 3));
    painter.restore();
}

void paintOutline(QPainter& painter, const Camera& camera, const Pose& pose, double scale) {
    const double zoom = shareOf(camera.pixelsPerCell(), camera.cellsPerPixel());
    const QRectF view(0, 0, static_cast<double>(camera.viewSize().width),
                      static_cast<double>(camera.viewSize().height));
    const QPointF corner =
        QPointF(pose.x - pose.width / 2, pose.y - pose.height / 2) - camera.corner();
    const QRectF area(corner * zoom, QSizeF(pose.width, pose.height) * zoom);
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(QColor(0xFF4D4D), 2 * scale, Qt::DashLine, Qt::FlatCap, Qt::MiterJoin));
    painter.drawRect(
        area.intersected(view.adjusted(-9, -9, 9, 9)).adjusted(scale, scale, -scale, -scale));
}

void paintSymmetry(QPainter& painter, const Camera& camera, const Symmetry& symmetry,
                   const QColor& colour) {
    using enum Symmetry::Kind;
    constexpr double kFar = 1e4;
    const QPointF cell(shareOf(symmetry.doubledCentre.x + 1, 2),
                       shareOf(symmetry.doubledCentre.y + 1, 2));
    const QPointF centre =
        (cell - camera.corner()) * shareOf(camera.pixelsPerCell(), camera.cellsPerPixel());
    const Symmetry::Kind kind = symmetry.kind;
    const auto mirror = [&](bool shown, QPointF direction) {
        if (shown && centre.manhattanLength() < kFar) {
            painter.drawLine(centre - kFar * direction, centre + kFar * direction);
        }
    };
    painter.setPen(QPen(colour, 1));
    painter.setBrush(Qt::NoBrush);
    mirror(kind == LeftRight || kind == BothMirrors || kind == All, {0, 1});
    mirror(kind == TopBottom || kind == BothMirrors || kind == All, {1, 0});
    mirror(kind == Diagonal || kind == All, {1, 1});
    mirror(kind == All, {1, -1});
    painter.drawEllipse(centre, 6, 6);
}

} // namespace tessera
