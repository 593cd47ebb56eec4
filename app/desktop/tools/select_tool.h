#pragma once

#include "desktop/tools/selector.h"
#include "desktop/tools/tool.h"

namespace tessera {

/// Drags out a selection, or moves the selected cells if the drag starts on them.
class SelectTool final : public Tool {
public:
    /// `selector` gives that of the present model, or null.
    SelectTool(const ToolContext& context, std::function<Selector*()> selector)
        : Tool(context), selector_(std::move(selector)) {}

    void press(const Pointer& pointer) override;
    void drag(const Pointer& pointer) override;
    void release(const Pointer& pointer) override;
    void cancel() override { lifted_ = {}; }
    Qt::CursorShape cursorAt(Point cell) const override;
    void paintPreview(QPainter& painter, std::optional<Point> hover) const override;

private:
    std::function<Selector*()> selector_;
    Point start_;
    Point offset_;
    /// Set while cells are being moved.
    Selector::Preview lifted_;
};

} // namespace tessera
