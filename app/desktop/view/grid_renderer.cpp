#include "desktop/view/grid_renderer.h"

#include <QVector3D>
#include <QVector4D>

namespace tessera {
namespace {

constexpr Index kPixelsForLines = 6;
constexpr Index kCellsPerBoldLine = 10;
constexpr float kTrailPersistence = 0.9F;

void buildProgram(QOpenGLShaderProgram& program, const QString& fragmentShader) {
    if (!program.addShaderFromSourceFile(QOpenGLShader::Vertex, ":/shaders/screen.vert") ||
        !program.addShaderFromSourceFile(QOpenGLShader::Fragment, fragmentShader) ||
        !program.link()) {
        throw Error("the grid cannot be drawn without OpenGL 3.3: " + program.log().toStdString());
    }
}

QVector3D toVector(Colour colour) {
    return QVector3D(colour.red, colour.green, colour.blue) / 255;
}

} // namespace

GridRenderer::GridRenderer() {
    initializeOpenGLFunctions();
    buildProgram(gridProgram_, ":/shaders/grid.frag");
    buildProgram(trailProgram_, ":/shaders/trail.frag");
    if (!noVertices_.create()) {
        throw Error("the grid cannot be drawn without OpenGL 3.3");
    }
    stateColours_.setFormat(QOpenGLTexture::RGBA8_UNorm);
    stateColours_.setSize(kStateLimit, 1);
    stateColours_.setMinMagFilters(QOpenGLTexture::Nearest, QOpenGLTexture::Nearest);
    stateColours_.allocateStorage();
}

bool GridRenderer::take(const Frame& frame, const Appearance& appearance) {
    if (std::exchange(number_, frame.number) == frame.number || !texture_.load(frame.samples)) {
        return false;
    }
    const bool steppedOn = frame.samples.viewport == viewport_ && frame.generation > generation_;
    viewport_ = frame.samples.viewport;
    generation_ = frame.generation;
    bounds_ = frame.bounds;
    holdsStates_ = frame.samples.holdsStates;
    isVolume_ = frame.samples.range && viewport_.field.orbit;
    if (appearance.trails) {
        fadeTrails(steppedOn && trails_[0] ? kTrailPersistence : 0);
    } else {
        trails_ = {};
    }
    return true;
}

void GridRenderer::fadeTrails(float persistence) {
    const QSize size(static_cast<int>(viewport_.size.width),
                     static_cast<int>(viewport_.size.height));
    for (auto& trail : trails_) {
        if (!trail || trail->size() != size) {
            trail = std::make_unique<QOpenGLFramebufferObject>(
                size, QOpenGLFramebufferObject::NoAttachment, GL_TEXTURE_2D, GL_R8);
        }
    }
    std::swap(trails_[0], trails_[1]);
    glBindFramebuffer(GL_FRAMEBUFFER, trails_[0]->handle());
    glViewport(0, 0, size.width(), size.height());
    trailProgram_.bind();
    trailProgram_.setUniformValue("samples", 0);
    trailProgram_.setUniformValue("previous", 1);
    trailProgram_.setUniformValue("persistence", persistence);
    trailProgram_.setUniformValue("holdsStates", static_cast<GLint>(holdsStates_));
    bindTextures(texture_.id(), trails_[1]->texture());
    drawScreen();
}

void GridRenderer::draw(GLuint framebuffer, const Camera& camera, const Appearance& appearance,
                        const Colouring& colouring) {
    const Size size = camera.viewSize();
    const Palette& palette = colouring.palette();
    const bool trails = appearance.trails && trails_[0];
    const bool lines = appearance.gridLines && camera.pixelsPerCell() >= kPixelsForLines;
    const QPointF origin(static_cast<double>(viewport_.origin.x),
                         static_cast<double>(viewport_.origin.y));
    const QRectF edges = bounds_.empty() ? QRectF(-9, -9, 0, 0) : camera.pixelsOf(bounds_);
    const Point phase = camera.phase(kCellsPerBoldLine);

    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, static_cast<GLsizei>(size.width), static_cast<GLsizei>(size.height));
    QOpenGLShaderProgram& program = gridProgram_;
    program.bind();
    program.setUniformValue("samples", 0);
    program.setUniformValue("trails", 1);
    program.setUniformValue("stateColours", 2);
    program.setUniformValue("holdsStates", static_cast<GLint>(holdsStates_));
    program.setUniformValue("trailStrength", trails ? 1.0F : 0.0F);
    program.setUniformValue("viewHeight", static_cast<float>(size.height));
    program.setUniformValue("samplesPerPixel",
                            static_cast<float>(shareOf(camera.cellsPerPixel(),
                                                       camera.pixelsPerCell() * viewport_.stride)));
    program.setUniformValue("firstSample",
                            (camera.corner() - origin) / static_cast<double>(viewport_.stride));
    program.setUniformValue("gridEdges",
                            QVector4D(QVector2D(edges.topLeft()), static_cast<float>(edges.right()),
                                      static_cast<float>(edges.bottom())));
    program.setUniformValue("showsEdge", static_cast<GLint>(!isVolume_));
    program.setUniformValue("lineSpacing", lines ? static_cast<GLint>(camera.pixelsPerCell()) : 0);
    glUniform2i(program.uniformLocation("linePhase"), static_cast<GLint>(phase.x),
                static_cast<GLint>(phase.y));
    program.setUniformValue("outsideColour", toVector(palette.outside));
    program.setUniformValue("deadColour", toVector(palette.dead));
    program.setUniformValue("aliveColour", toVector(palette.alive));
    program.setUniformValue("trailColour", toVector(palette.trail));
    program.setUniformValue("lineColour", toVector(palette.gridLine));
    bindStateColours(colouring);
    bindTextures(texture_.id(), trails ? trails_[0]->texture() : texture_.id());
    drawScreen();
}

void GridRenderer::bindStateColours(const Colouring& colouring) {
    glActiveTexture(GL_TEXTURE2);
    if (holdsStates_) {
        stateColours_.setData(QOpenGLTexture::BGRA, QOpenGLTexture::UInt32_RGBA8_Rev,
                              colouring.stateTable().constData());
    }
    stateColours_.bind();
}

void GridRenderer::bindTextures(GLuint first, GLuint second) {
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D, second);
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, first);
}

void GridRenderer::drawScreen() {
    const QOpenGLVertexArrayObject::Binder binder(&noVertices_);
    glDisable(GL_BLEND);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

} // namespace tessera
