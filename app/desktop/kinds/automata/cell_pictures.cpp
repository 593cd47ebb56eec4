#include "desktop/kinds/automata/cell_pictures.h"

#include "kinds/automata/editing/edit.h"

#include <QPainter>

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

void paintPiece(QPainter& painter, const Camera& camera, const Bitmap& cells, Point offset,
                const QList<QRgb>& table) {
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
    const QImage image = pictureOf(cells, part, table);
    painter.drawImage(
        QRectF((origin - camera.corner()) * shareOf(camera.pixelsPerCell(), view.stride),
               QSizeF(image.size()) * static_cast<double>(camera.pixelsPerCell())),
        image);
}

} // namespace

void paintCells(QPainter& painter, const Camera& camera, const Clipping& cells, Point offset,
                const Colouring& colouring) {
    QList<QRgb> table = colouring.liveTable();
    if (colouring.stateCount() == 2) {
        std::fill(table.begin() + 1, table.end(), toQColor(colouring.palette().accent).rgb());
    }
    // From far off, many pieces fall on each pixel, and one is enough.
    const Index stride = camera.viewport().stride;
    Point painted{kCoordinateLimit, 0};
    for (const Bitmap& piece : cells.pieces()) {
        const Region& area = piece.region();
        const Point pixel{floorDiv(area.left, stride), floorDiv(area.top, stride)};
        if (std::max(area.width(), area.height()) > stride ||
            std::exchange(painted, pixel) != pixel) {
            paintPiece(painter, camera, piece, offset, table);
        }
    }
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

Clipping clipThrough(const Lens& lens, const Simulation& simulation, const Region& region) {
    const LensScope scope(simulation, lens);
    scope.requireCells(lens);
    return {simulation.expect<GridSimulation>(), region};
}

void readCells(Document& document, const std::string& purpose, const Region& region,
               const std::function<void(const Clipping&)>& then) {
    const auto job = [region, lens = document.lens()](Session& session, const Progress&) {
        return clipThrough(lens, session.simulation(), region);
    };
    document.ask(purpose, job, then);
}

} // namespace tessera
