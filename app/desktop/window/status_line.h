#pragma once

#include "desktop/document/redraw_timer.h"
#include "desktop/window/workbench.h"

#include <QStatusBar>

class QLabel;
class QProgressBar;
class QToolButton;

namespace tessera {

/// The figures along the bottom of the window, and the progress of a long job.
class StatusLine final : public QStatusBar {
public:
    explicit StatusLine(const Workbench& bench);

    void showCudaProblem(const QString& reason);

private:
    QLabel* addFigure(const QString& name, const QString& widest);
    void addTaskControls();
    void refresh();
    void refreshModel();
    void refreshTask();
    void refreshDrawingPath();

    Workbench bench_;
    QString cudaProblem_;
    QLabel* generation_;
    QLabel* population_;
    QLabel* model_;
    QLabel* algorithm_;
    QLabel* pointer_;
    QLabel* recording_;
    QWidget* task_;
    QProgressBar* progress_;
    QToolButton* cancel_;
    QLabel* path_;
    /// Spaces out the refreshes. Figures that changed with every frame could not be read, and would
    /// cost as much as the frame.
    RedrawTimer redrawTimer_;
};

/// The live step time and update rate, for the toolbar.
QLabel* makeSpeedReadout(const Document& document);

} // namespace tessera
