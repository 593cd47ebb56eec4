#pragma once

#include "desktop/view/grid_renderer.h"

namespace tessera {

/// An OpenGL widget that draws one or more grids. It keeps their renderers for as long as its
/// context lives.
class GridSurface : public QOpenGLWidget {
    Q_OBJECT

public:
    ~GridSurface() override;

    /// Must be called before the application object exists.
    static void chooseOpenGl();

    /// From a position in the widget to device pixels.
    Point pixelAt(QPointF position) const;
    Size pixelSize() const;

signals:
    void failed(const QString& reason);

protected:
    explicit GridSurface(std::size_t grids) : grids_(grids) {}

    /// One for each grid, or none if OpenGL has failed.
    const std::vector<std::unique_ptr<GridRenderer>>& renderers() const { return renderers_; }
    /// Starts again with new renderers, which remember nothing.
    void resetRenderers(std::size_t grids);

private:
    void initializeGL() final;
    void makeRenderers();
    void releaseGl();

    std::size_t grids_;
    std::vector<std::unique_ptr<GridRenderer>> renderers_;
    QMetaObject::Connection contextEnding_;
};

} // namespace tessera
