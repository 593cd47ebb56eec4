#include "desktop/view/grid_renderer.h"
#include "picture/painter.h"

#include <QVector3D>
#include <QVector4D>

namespace tessera {
namespace {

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
    buildProgram(glowProgram_, ":/shaders/afterglow.frag");
    if (!noVertices_.create()) {
        throw Error("the grid cannot be drawn without OpenGL 3.3");
    }
    colours_.setFormat(QOpenGLTexture::RGBA8_UNorm);
    colours_.setSize(kStateLimit, 2);
    colours_.setMinMagFilters(QOpenGLTexture::Nearest, QOpenGLTexture::Nearest);
    colours_.allocateStorage();
}

bool GridRenderer::take(const Frame& frame) {
    if (std::exchange(number_, frame.number) == frame.number || !texture_.load(frame.samples)) {
        return false;
    }
    const std::optional<Point> offset = frame.generation >= generation_
                                            ? offsetWithin(viewport_, frame.samples.viewport)
                                            : std::nullopt;
    const bool advances = frame.generation > generation_;
    viewport_ = frame.samples.viewport;
    generation_ = frame.generation;
    bounds_ = frame.bounds;
    holdsStates_ = frame.samples.holdsStates;
    isField_ = frame.samples.range.has_value();
    detail_ = frame.samples.detail;
    if (glows_[0]) {
        renewGlow(offset, advances);
    }
    return true;
}

void GridRenderer::renewGlow(std::optional<Point> offset, bool advances) {
    const QSize size(static_cast<int>(viewport_.size.width),
                     static_cast<int>(viewport_.size.height));
    std::swap(glows_[0], glows_[1]);
    if (!glows_[0] || glows_[0]->size() != size) {
        glows_[0] = std::make_unique<QOpenGLFramebufferObject>(
            size, QOpenGLFramebufferObject::NoAttachment, GL_TEXTURE_2D, GL_R8);
    }
    const Point from = offset.value_or(Point{-size.width(), 0});
    glBindFramebuffer(GL_FRAMEBUFFER, glows_[0]->handle());
    glViewport(0, 0, size.width(), size.height());
    glowProgram_.bind();
    glowProgram_.setUniformValue("samples", 0);
    glowProgram_.setUniformValue("previous", 1);
    glowProgram_.setUniformValue("advance", advances ? 1 : 0);
    glUniform2i(glowProgram_.uniformLocation("offset"), static_cast<GLint>(from.x),
                static_cast<GLint>(from.y));
    glUniform3i(glowProgram_.uniformLocation("levels"), Afterglow::kJustDied, Afterglow::kNewborn,
                Afterglow::kOldest);
    bindTextures(texture_.id(), glows_[1] ? glows_[1]->texture() : texture_.id());
    drawScreen();
}

std::shared_ptr<const Afterglow> GridRenderer::glow() {
    if (!glows_[0]) {
        return nullptr;
    }
    const auto glow = std::make_shared<Afterglow>(
        Afterglow{viewport_, generation_, std::vector<std::uint8_t>(viewport_.sampleCount())});
    glBindFramebuffer(GL_FRAMEBUFFER, glows_[0]->handle());
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, glows_[0]->width(), glows_[0]->height(), GL_RED, GL_UNSIGNED_BYTE,
                 glow->levels.data());
    glPixelStorei(GL_PACK_ALIGNMENT, 4);
    return glow;
}

void GridRenderer::draw(const QOpenGLWidget& widget, Point corner, const Camera& camera,
                        const Appearance& appearance, const Colouring& colouring) {
    const Size size = camera.viewSize();
    const Palette& palette = colouring.palette();
    const bool glows =
        !isField_ && texture_.id() != 0 && (appearance.trails || appearance.palette.aged);
    const bool lines =
        !isField_ && appearance.gridLines && camera.pixelsPerCell() >= kPixelsForLines;
    const QPointF origin(static_cast<double>(viewport_.origin.x),
                         static_cast<double>(viewport_.origin.y));
    const QRectF edges = bounds_.empty() ? QRectF(-9, -9, 0, 0) : camera.pixelsOf(bounds_);
    const Point phase = camera.phase(kCellsPerBoldLine);
    // OpenGL counts rows from the bottom.
    const QPoint top(static_cast<int>(corner.x),
                     (widget.size() * widget.devicePixelRatioF()).height() -
                         static_cast<int>(corner.y));
    if (!glows) {
        glows_ = {};
    } else if (!glows_[0]) {
        renewGlow(std::nullopt, false);
    }

    glBindFramebuffer(GL_FRAMEBUFFER, widget.defaultFramebufferObject());
    glViewport(top.x(), top.y() - static_cast<GLint>(size.height), static_cast<GLsizei>(size.width),
               static_cast<GLsizei>(size.height));
    QOpenGLShaderProgram& program = gridProgram_;
    program.bind();
    program.setUniformValue("samples", 0);
    program.setUniformValue("glow", 1);
    program.setUniformValue("colours", 2);
    program.setUniformValue("showsTrails", static_cast<GLint>(glows));
    program.setUniformValue("showsAges",
                            static_cast<GLint>(glows && !holdsStates_ && viewport_.stride == 1));
    program.setUniformValue("viewCorner", top);
    program.setUniformValue("samplesPerPixel",
                            static_cast<float>(shareOf(detail_ * camera.cellsPerPixel(),
                                                       camera.pixelsPerCell() * viewport_.stride)));
    program.setUniformValue("firstSample",
                            (camera.corner() - origin) * shareOf(detail_, viewport_.stride));
    program.setUniformValue("gridEdges",
                            QVector4D(QVector2D(edges.topLeft()), static_cast<float>(edges.right()),
                                      static_cast<float>(edges.bottom())));
    program.setUniformValue("lineSpacing", lines ? static_cast<GLint>(camera.pixelsPerCell()) : 0);
    program.setUniformValue("boldLineSpacing",
                            static_cast<GLint>(kCellsPerBoldLine * camera.pixelsPerCell()));
    glUniform2i(program.uniformLocation("linePhase"), static_cast<GLint>(phase.x),
                static_cast<GLint>(phase.y));
    program.setUniformValue("outsideColour", toVector(palette.outside));
    program.setUniformValue(
        "edgeColour",
        toVector(isField_ && viewport_.field.orbit ? palette.outside : gridEdgeColour(palette)));
    program.setUniformValue("deadColour", toVector(palette.dead));
    program.setUniformValue("lineColour", toVector(palette.gridLine));
    program.setUniformValue("boldLineColour", toVector(boldLineColour(palette)));
    glActiveTexture(GL_TEXTURE2);
    colours_.setData(QOpenGLTexture::BGRA, QOpenGLTexture::UInt32_RGBA8_Rev,
                     colouring.shaderTable(holdsStates_).constData());
    colours_.bind();
    bindTextures(texture_.id(), glows ? glows_[0]->texture() : texture_.id());
    drawScreen();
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
