#pragma once

#include "desktop/document/redraw_timer.h"
#include "desktop/document/storyboard.h"

#include <QWidget>

namespace tessera {

/// The run so far, as a band in the colours of its backends, with its edits and keyframes. A drag
/// scrubs through it, and one with Shift or the right button marks a stretch to export.
class TimelineBar final : public QWidget {
public:
    TimelineBar(Document& document, Storyboard& storyboard);

    /// Where a generation lies along the widget.
    double positionOf(const BigCount& generation) const;

private:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    bool event(QEvent* event) override;

    const BigCount& first() const { return document_.status().chronicle->first; }
    BigCount last() const;
    QRectF band() const;
    BigCount generationAt(double position) const;
    QString describe(double position) const;
    void paintMoments(QPainter& painter) const;
    /// Only the latest wish waits while the stepping thread is on its way to another.
    void scrubTo(const BigCount& generation);

    Document& document_;
    Storyboard& storyboard_;
    /// Where the drag that marks a stretch began.
    std::optional<BigCount> markedFrom_;
    std::optional<BigCount> wanted_;

    RedrawTimer redrawTimer_;
};

} // namespace tessera
