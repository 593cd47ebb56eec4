#include "desktop/view/grid_surface.h"

#include <QCoreApplication>
#include <QtMath>

namespace tessera {

GridSurface::~GridSurface() {
    disconnect(contextEnding_);
    releaseGl();
}

void GridSurface::chooseOpenGl() {
    QSurfaceFormat format;
    format.setVersion(3, 3);
    format.setProfile(QSurfaceFormat::CoreProfile);
    QSurfaceFormat::setDefaultFormat(format);
    QCoreApplication::setAttribute(Qt::AA_ShareOpenGLContexts);
}

Point GridSurface::pixelAt(QPointF position) const {
    const QPointF pixel = position * devicePixelRatioF();
    return {qFloor(pixel.x()), qFloor(pixel.y())};
}

Size GridSurface::pixelSize() const {
    const QSize pixels = size() * devicePixelRatioF();
    return {pixels.width(), pixels.height()};
}

void GridSurface::resetRenderers(std::size_t grids) {
    grids_ = grids;
    if (isValid()) {
        makeCurrent();
        makeRenderers();
        doneCurrent();
    }
}

void GridSurface::initializeGL() {
    contextEnding_ =
        connect(context(), &QOpenGLContext::aboutToBeDestroyed, this, &GridSurface::releaseGl);
    makeRenderers();
}

void GridSurface::makeRenderers() try {
    renderers_.clear();
    while (renderers_.size() < grids_) {
        renderers_.push_back(std::make_unique<GridRenderer>());
    }
} catch (const Error& error) {
    renderers_.clear();
    emit failed(error.what());
}

void GridSurface::releaseGl() {
    makeCurrent();
    renderers_.clear();
    doneCurrent();
}

} // namespace tessera
