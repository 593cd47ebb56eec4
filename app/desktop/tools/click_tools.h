#pragma once

#include "desktop/tools/tool.h"

namespace tessera {

/// Makes the clicked cell's state the one to draw with, or its value the brush's, or has the view
/// inspect it.
class PickTool final : public Tool {
public:
    PickTool(const ToolContext& context, std::function<void(State)> picked)
        : Tool(context), picked_(std::move(picked)) {}
    void press(const Pointer& pointer) override;

private:
    std::function<void(State)> picked_;
};

class ZoomTool final : public Tool {
public:
    ZoomTool(const ToolContext& context, int notches) : Tool(context), notches_(notches) {}
    void press(const Pointer& pointer) override;

private:
    int notches_;
};

class PanTool final : public Tool {
public:
    using Tool::Tool;
    void press(const Pointer& pointer) override { last_ = pointer.pixel; }
    void drag(const Pointer& pointer) override;
    Qt::CursorShape cursorAt(Point /*cell*/) const override { return Qt::OpenHandCursor; }

private:
    Point last_;
};

/// Turns a volume, whatever the chosen tool.
class OrbitTool final : public Tool {
public:
    using Tool::Tool;
    void press(const Pointer& pointer) override { last_ = pointer.pixel; }
    void drag(const Pointer& pointer) override;
    Qt::CursorShape cursorAt(Point /*cell*/) const override { return Qt::SizeAllCursor; }

private:
    Point last_;
};

} // namespace tessera
