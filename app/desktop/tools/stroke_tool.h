#pragma once

#include "desktop/tools/tool.h"

namespace tessera {

/// Draws as the mouse moves, joining its positions so that a fast stroke has no gaps. A pencil
/// that starts on a cell of its own state erases, as Golly's does.
class StrokeTool final : public Tool {
public:
    enum class Kind { Pencil, Eraser, Brush, Spray };

    StrokeTool(const ToolContext& context, Kind kind) : Tool(context), kind_(kind) {}

    void press(const Pointer& pointer) override;
    void drag(const Pointer& pointer) override;
    void paintPreview(QPainter& painter, std::optional<Point> hover) const override;

private:
    Index diameter() const { return kind_ == Kind::Pencil ? 1 : context().settings.diameter; }
    void drawTo(Point cell);

    Kind kind_;
    Index stroke_ = 0;
    Document::SharedState state_;
    Point last_;
};

} // namespace tessera
