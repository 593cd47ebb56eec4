#include "desktop/view/overlay.h"

#include "base/text.h"
#include "desktop/widgets/controls.h"
#include "desktop/widgets/theme.h"

#include <QPainter>

#include <bit>

namespace tessera {
namespace {

State firstLiveState(const Bitmap& cells, const Region& square) {
    const Region area = square.intersected(cells.region());
    for (Index y = area.top; y < area.bottom; ++y) {
        for (Index word = wordOf(area.left); word <= wordOf(area.right - 1); ++word) {
            const CellWord live =
                cells.cellsOtherThan(word, y) & columnMask(word, area.left, area.right);
            if (live != 0) {
                return cells.get({word * kWordCells + std::countr_zero(live), y});
            }
        }
    }
    return 0;
}

} // namespace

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

void paintParts(QPainter& painter, const Camera& camera, std::span<const GridPart> parts,
                Backend backend, double scale) {
    const QRectF view(0, 0, static_cast<double>(camera.viewSize().width),
                      static_cast<double>(camera.viewSize().height));
    QFont font = painter.font();
    font.setPixelSize(qRound(12 * scale));
    painter.setFont(font);
    const double height = painter.fontMetrics().height() + 4 * scale;
    const Index rows = parts.empty() ? 0 : parts.back().region.bottom - parts.front().region.top;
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
                 const ValueRange& range, const Colouring& colouring, double scale) {
    painter.save();
    painter.translate(12 * scale, static_cast<double>(camera.viewSize().height) - 56 * scale);
    painter.scale(scale, scale);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(0, 0, 0, 190));
    painter.drawRoundedRect(QRectF(0, 0, 256, 44), 5, 5);

    QImage colours(kTopLevel + 1, 1, QImage::Format_RGB32);
    for (int level = 0; level <= kTopLevel; ++level) {
        colours.setPixelColor(level, 0, colouring.colourOf(level));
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

void paintCells(QPainter& painter, const Camera& camera, const Bitmap& cells, Point offset,
                const Colouring& colouring) {
    const Viewport view = camera.viewport();
    const Region visible = cells.region().moved(offset).intersected(view.cells());
    if (visible.empty()) {
        return;
    }
    const Viewport part{
        visible.origin() - offset,
        {ceilDiv(visible.width(), view.stride), ceilDiv(visible.height(), view.stride)},
        view.stride};
    const QPointF origin(static_cast<double>(visible.left), static_cast<double>(visible.top));
    QList<QRgb> table = colouring.liveTable();
    if (colouring.stateCount() == 2) {
        std::fill(table.begin() + 1, table.end(), toQColor(colouring.palette().accent).rgb());
    }
    const QImage image = pictureOf(cells, part, table);
    painter.drawImage(
        QRectF((origin - camera.corner()) * shareOf(camera.pixelsPerCell(), view.stride),
               QSizeF(image.size()) * static_cast<double>(camera.pixelsPerCell())),
        image);
}

QImage pictureOf(const Bitmap& cells, const Viewport& viewport, const QList<QRgb>& table) {
    QImage image(static_cast<int>(viewport.size.width), static_cast<int>(viewport.size.height),
                 QImage::Format_Indexed8);
    image.setColorTable(table);
    for (int row = 0; row < image.height(); ++row) {
        uchar* line = image.scanLine(row);
        for (int column = 0; column < image.width(); ++column) {
            line[column] = firstLiveState(cells, viewport.cellsOfSample(column, row));
        }
    }
    return image;
}

} // namespace tessera
