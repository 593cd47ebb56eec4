#pragma once

#include "desktop/tools/tool.h"

namespace tessera {

/// A click adds a chart of one cell over time, and a drag one of the values along a line. The right
/// button takes away the nearest.
class ProbeTool final : public Tool, public QObject {
public:
    explicit ProbeTool(const ToolContext& context);

    void press(const Pointer& pointer) override;
    void drag(const Pointer& pointer) override;
    void release(const Pointer& pointer) override;
    void cancel() override { drawn_.reset(); }

private:
    void removeNearest(Point cell);
    void paintGauges(QPainter& painter) const;

    std::vector<Gauge> gauges_;
    /// The one that is being dragged out, and the pixel at which that began.
    std::optional<Gauge> drawn_;
    Point pressed_;
};

} // namespace tessera
