#pragma once

#include "desktop/view/camera.h"
#include "desktop/view/colouring.h"
#include "desktop/view/sample_texture.h"
#include "picture/afterglow.h"
#include "session/frame_feed.h"

#include <QOpenGLFramebufferObject>
#include <QOpenGLFunctions>
#include <QOpenGLShaderProgram>
#include <QOpenGLTexture>
#include <QOpenGLVertexArrayObject>
#include <QOpenGLWidget>

namespace tessera {

/// Draws frames with the programs in shaders/. Its context must be current for every use, and for
/// its destruction.
class GridRenderer : private QOpenGLFunctions {
public:
    /// Throws Error if the shaders do not build.
    GridRenderer();

    /// Returns whether the frame was a new one and could be taken in.
    bool take(const Frame& frame);
    /// Draws the camera's view into the widget, from the device pixel `corner`.
    void draw(const QOpenGLWidget& widget, Point corner, const Camera& camera,
              const Appearance& appearance, const Colouring& colouring);
    /// Reads back what is remembered of the frames so far. Null if nothing is.
    std::shared_ptr<const Afterglow> glow();
    const QString& interopProblem() const { return texture_.interopProblem(); }

private:
    /// See shaders/afterglow.frag. Without an offset, nothing is remembered.
    void renewGlow(std::optional<Point> offset, bool advances);
    void bindTextures(GLuint first, GLuint second);
    void drawScreen();

    QOpenGLShaderProgram gridProgram_;
    QOpenGLShaderProgram glowProgram_;
    QOpenGLVertexArrayObject noVertices_;
    SampleTexture texture_;
    QOpenGLTexture colours_{QOpenGLTexture::Target2D};
    /// The two buffers of glow, the newer first. Null while none is shown.
    std::array<std::unique_ptr<QOpenGLFramebufferObject>, 2> glows_;

    // The members from here on describe the frame that is in the texture.
    Index number_ = 0;
    BigCount generation_;
    Viewport viewport_;
    Region bounds_;
    bool holdsStates_ = false;
    Index detail_ = 1;
    bool isField_ = false;
};

} // namespace tessera
