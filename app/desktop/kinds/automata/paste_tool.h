#pragma once

#include "desktop/tools/toolbox.h"
#include "kinds/automata/editing/edit.h"

namespace tessera {

/// Carries a pattern under the mouse until a click puts it down.
class PasteTool final : public Tool {
public:
    explicit PasteTool(Toolbox& tools) : Tool(tools.context()), tools_(tools) {}

    void pickUp(const Clipping& cells);
    PasteMode mode() const { return mode_; }
    void setMode(PasteMode mode) { mode_ = mode; }
    void transform(Transform transform);
    /// Steps the carried pattern by one generation, on its own.
    void advance();

    void press(const Pointer& /*pointer*/) override {}
    /// With Shift it keeps carrying the pattern. The right button drops it.
    void release(const Pointer& pointer) override;
    void paintPreview(QPainter& painter, std::optional<Point> hover) const override;

private:
    /// Changes the carried pattern on the stepping thread, and then the preview.
    void change(const std::string& purpose,
                const std::function<Clipping(const Session&, const Clipping&)>& make);

    Toolbox& tools_;
    PasteMode mode_ = PasteMode::Or;
    /// The pattern. A large one is slow to turn, so only the stepping thread touches it.
    std::shared_ptr<Clipping> carried_;
    /// A copy for the preview, which follows a moment behind.
    std::shared_ptr<Clipping> shown_;
};

} // namespace tessera
