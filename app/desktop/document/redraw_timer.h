#pragma once

#include "desktop/document/document.h"

#include <QElapsedTimer>
#include <QTimer>

namespace tessera {

/// Gathers a widget's changes into a redraw now and then. While the simulation plays, each waits
/// for a new picture of the grid: the GPU must stop computing whenever the window is composed.
class RedrawTimer final : public QObject {
public:
    RedrawTimer(Document& document, int milliseconds, std::function<void()> redraw);

    void request();

private:
    void redraw();

    const Document& document_;
    const int milliseconds_;
    std::function<void()> redraw_;
    QElapsedTimer sinceRequest_;
    QTimer deadline_;
};

} // namespace tessera
