#pragma once

#include "desktop/document/redraw_timer.h"
#include "desktop/panels/timing_log.h"
#include "desktop/view/canvas.h"
#include "desktop/widgets/chart_view.h"

class QCheckBox;
class QComboBox;
class QLabel;
class QSpinBox;

namespace tessera {

class TimingTable;

/// Live charts of what the running simulation costs, and the settings that change that.
class TimingPanel : public QWidget {
public:
    TimingPanel(Document& document, Canvas& canvas);

private:
    QLayout* makeOpenMpControls();
    QLayout* makeSkipControls();
    void showEvent(QShowEvent* event) override;
    void follow();
    void recordPopulation();

    void redraw();
    void drawSpeed();
    void drawSplit();
    void drawSkipped();
    void drawPopulation();
    void drawFooter();

    Document& document_;
    TimingLog log_;
    std::vector<Chart::Sample> population_;
    double renderSeconds_ = 0;
    /// When the frames of the last second were shown.
    std::deque<double> frameTimes_;
    Stopwatch clock_;
    Execution shownExecution_;

    QComboBox* metric_;
    ChartView* speedPlot_;
    TimingTable* table_;
    QSpinBox* threads_;
    QComboBox* schedule_;
    QCheckBox* skip_;
    QLabel* skipped_;
    ChartView* split_;
    ChartView* populationPlot_;
    QLabel* algorithm_;
    QLabel* footer_;
    RedrawTimer redrawTimer_;
};

} // namespace tessera
