#pragma once

#include "desktop/tools/tool.h"
#include "kinds/automata/editing/edit.h"

namespace tessera {

/// Drags out a selection, or moves the selected cells if the drag starts on them.
class SelectTool final : public Tool {
public:
    using Tool::Tool;

    void press(const Pointer& pointer) override;
    void drag(const Pointer& pointer) override;
    void release(const Pointer& pointer) override;
    void cancel() override { moving_ = false; }
    Qt::CursorShape cursorAt(Point cell) const override;
    void paintPreview(QPainter& painter, std::optional<Point> hover) const override;

private:
    Point start_;
    bool moving_ = false;
    Point offset_;
    /// The selected cells, for the preview of a move. They arrive a moment after the press.
    std::shared_ptr<Clipping> lifted_;
};

} // namespace tessera
