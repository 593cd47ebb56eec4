#pragma once

#include "picture/charts/chart.h"

#include <QImage>
#include <QWidget>

namespace tessera {

/// Shows a chart as the engine draws it. Its context menu exports it.
class ChartView final : public QWidget {
public:
    /// `placeholder` is shown while the chart is empty.
    ChartView(const QString& name, QString placeholder);

    const Chart& chart() const { return chart_; }
    void setChart(Chart chart);

private:
    void paintEvent(QPaintEvent* event) override;
    void changeEvent(QEvent* event) override;

    QString placeholder_;
    Chart chart_;
    /// The chart as it was last drawn. Null once that is out of date.
    QImage drawn_;
};

/// Asks where to, and saves charts as a slide or a table. Throws Error.
void exportCharts(QWidget* parent, const QString& suggestion, const std::vector<Chart>& charts);

/// Adds a sample to the trace of a figure over a run, and drops any later ones. A long trace is
/// thinned evenly, so that it still covers the whole run.
void addToTrace(std::vector<Chart::Sample>& trace, Chart::Sample sample);

} // namespace tessera
