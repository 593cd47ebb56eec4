#pragma once

#include "desktop/view/canvas.h"
#include "model/drawing/symmetry.h"

namespace tessera {

/// The choices that the drawing tools share.
struct ToolSettings {
    State state = 1;
    Index diameter = 7;
    bool filled = false;
    Symmetry::Kind symmetry = Symmetry::Kind::None;
    /// The cell that the symmetry is about, unless there is a selection.
    Point centre;
};

struct ToolContext {
    Document& document;
    Canvas& canvas;
    ToolSettings& settings;

    Symmetry symmetry() const {
        return Symmetry::about(settings.symmetry, document.selection().empty()
                                                      ? Region::at(settings.centre, {1, 1})
                                                      : document.selection());
    }
    QColor accent(int alpha = 255) const {
        return toQColor(canvas.colouring().palette().accent, alpha);
    }
};

struct Pointer {
    Point cell;
    /// In device pixels.
    Point pixel;
    /// The right button, which erases, or draws state 1 if the left one erases.
    bool secondary = false;
    /// Shift, which keeps lines straight and boxes square.
    bool constrained = false;
};

/// One thing that the mouse can do on the canvas. Every press is followed by a release or a cancel.
class Tool : public Interface {
public:
    explicit Tool(const ToolContext& context) : context_(context) {}

    virtual void press(const Pointer& pointer) = 0;
    virtual void drag(const Pointer& /*pointer*/) {}
    virtual void release(const Pointer& /*pointer*/) {}
    virtual void cancel() {}

    virtual Qt::CursorShape cursorAt(Point /*cell*/) const { return Qt::CrossCursor; }
    /// `hover` is the cell under the pointer, if that is on the canvas.
    virtual void paintPreview(QPainter& /*painter*/, std::optional<Point> /*hover*/) const {}

protected:
    const ToolContext& context() const { return context_; }
    Document& document() const { return context_.document; }
    const Camera& camera() const { return context_.canvas.camera(); }
    State stateFor(const Pointer& pointer) const {
        const State other = context_.settings.state == 0 ? 1 : 0;
        return pointer.secondary ? other : context_.settings.state;
    }

private:
    ToolContext context_;
};

} // namespace tessera
