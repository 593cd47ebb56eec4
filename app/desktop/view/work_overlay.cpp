#include "desktop/view/overlay.h"

#include "base/text.h"
#include "desktop/widgets/controls.h"
#include "desktop/widgets/theme.h"

#include <QPainter>

namespace tessera {
namespace {

constexpr int kWorkOpacity = 110;
constexpr QRgb kSkippedVeil = qRgba(70, 74, 84, 150);

/// Neighbours get hues that are far apart.
QColor workerColour(Index worker, int opacity = 255) {
    return QColor::fromHsv(static_cast<int>((200 + 137 * worker) % 360), 190, 245, opacity);
}

void paintKey(QPainter& painter, const Camera& camera,
              const QList<std::pair<QString, QColor>>& entries, double scale) {
    QFont font = painter.font();
    font.setPixelSize(qRound(12 * scale));
    painter.setFont(font);
    const double line = painter.fontMetrics().height() + 4 * scale;
    QPointF at(8 * scale, 8 * scale);
    for (const auto& [text, colour] : entries) {
        const QSizeF size(painter.fontMetrics().horizontalAdvance(text) + 10 * scale, line);
        if (at.x() + size.width() > static_cast<double>(camera.viewSize().width)) {
            at = {8 * scale, at.y() + line + 2 * scale};
        }
        painter.fillRect(QRectF(at, size), colour);
        painter.setPen(colour.value() < 150 ? Qt::white : Qt::black);
        painter.drawText(QRectF(at, size), Qt::AlignCenter, text);
        at.rx() += size.width() + 2 * scale;
    }
}

} // namespace

void paintWork(QPainter& painter, const Camera& camera, const Frame& frame, double scale) {
    constexpr Index kMostNamedThreads = 32;
    for (Index index = 0; index < std::ssize(frame.parts); ++index) {
        painter.fillRect(camera.pixelsOf(frame.parts[index].first),
                         workerColour(index, kWorkOpacity));
    }
    if (!frame.work) {
        return;
    }
    const auto& [lattice, threads] = *frame.work;
    if (threads.empty()) {
        return paintKey(painter, camera,
                        {{backendTitle(frame.backend) + " has no fixed places for this work",
                          QColor(kSkippedVeil)}},
                        scale);
    }
    QList<QRgb> table{kSkippedVeil};
    while (table.size() < 256) {
        table << workerColour(table.size() - 1, kWorkOpacity).rgba();
    }
    const auto columns = static_cast<int>(lattice.size.width);
    QImage image(threads.data(), columns, static_cast<int>(lattice.size.height), columns,
                 QImage::Format_Indexed8);
    image.setColorTable(table);
    const double zoom = shareOf(camera.pixelsPerCell(), camera.cellsPerPixel());
    const QPointF origin(static_cast<double>(lattice.origin.x),
                         static_cast<double>(lattice.origin.y));
    painter.setClipRect(camera.pixelsOf(frame.bounds));
    painter.drawImage(QRectF((origin - camera.corner()) * zoom,
                             QSizeF(image.size()) * zoom * static_cast<double>(lattice.stride)),
                      image);
    painter.setClipping(false);

    QList<std::pair<QString, QColor>> key;
    for (Index thread = 0; thread < std::min<Index>(std::ranges::max(threads), kMostNamedThreads);
         ++thread) {
        key.append({frame.backend == Backend::OpenMp ? QString("Thread %1").arg(thread + 1)
                                                     : backendTitle(frame.backend),
                    workerColour(thread)});
    }
    key.append({"Skipped", QColor(kSkippedVeil)});
    paintKey(painter, camera, key, scale);
}

} // namespace tessera
