#pragma once

#include "desktop/view/camera.h"
#include "desktop/view/colouring.h"
#include "desktop/view/sample_texture.h"
#include "session/frame_feed.h"

#include <QOpenGLFramebufferObject>
#include <QOpenGLFunctions>
#include <QOpenGLShaderProgram>
#include <QOpenGLTexture>
#include <QOpenGLVertexArrayObject>

namespace tessera {

/// Draws frames with the programs in shaders/. Its context must be current for every use, and for
/// its destruction.
class GridRenderer : private QOpenGLFunctions {
public:
    /// Throws Error if the shaders do not build.
    GridRenderer();

    /// Returns whether the frame was a new one and could be taken in.
    bool take(const Frame& frame, const Appearance& appearance);
    void draw(GLuint framebuffer, const Camera& camera, const Appearance& appearance,
              const Colouring& colouring);
    const QString& interopProblem() const { return texture_.interopProblem(); }

private:
    void fadeTrails(float persistence);
    void bindStateColours(const Colouring& colouring);
    void bindTextures(GLuint first, GLuint second);
    void drawScreen();

    QOpenGLShaderProgram gridProgram_;
    QOpenGLShaderProgram trailProgram_;
    QOpenGLVertexArrayObject noVertices_;
    SampleTexture texture_;
    QOpenGLTexture stateColours_{QOpenGLTexture::Target2D};
    /// The two buffers of trails, the newer first. Null while trails are off.
    std::array<std::unique_ptr<QOpenGLFramebufferObject>, 2> trails_;

    // The members from here on describe the frame that is in the texture.
    Index number_ = 0;
    BigCount generation_;
    Viewport viewport_;
    Region bounds_;
    bool holdsStates_ = false;
    bool isVolume_ = false;
};

} // namespace tessera
