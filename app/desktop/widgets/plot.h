#pragma once

#include <QWidget>

#include <functional>

namespace tessera {

/// A line chart that scales itself to its data.
class Plot : public QWidget {
public:
    struct Axis {
        bool logarithmic = false;
        /// Without one the axis has no labels.
        std::function<QString(double)> format;
        QString title;
        /// For an x axis: where to put the labels, if not at round numbers.
        QList<double> ticks;
        /// Whether ticks may lie between whole numbers.
        bool fractions = false;
    };
    struct Series {
        /// For the legend, if it is not empty.
        QString name;
        QColor colour;
        QList<QPointF> points;
    };
    /// A vertical line.
    struct Mark {
        double x;
        QColor colour;
    };
    struct Data {
        Axis x;
        Axis y;
        std::vector<Series> series;
        std::vector<Mark> marks;
        bool dots = false;
        /// Whether x counts steps. Where some lie between two points, nothing is known of them, so
        /// the points are shown and only a faint dotted line joins them.
        bool ofSteps = false;
    };

    /// `placeholder` is shown while there are no points.
    explicit Plot(QString placeholder) : placeholder_(std::move(placeholder)) {}

    const Data& data() const { return data_; }
    void setData(Data data);

private:
    void paintEvent(QPaintEvent* event) override;
    /// Returns the height that it took.
    int paintLegend(QPainter& painter) const;

    void paintSeries(QPainter& painter, const Series& series, const QPolygonF& points) const;

    QString placeholder_;
    Data data_;
};

/// Adds a point to the trace of a figure over a run, and drops any later points. A long trace is
/// thinned evenly, so that it still covers the whole run.
void addToTrace(QList<QPointF>& trace, QPointF point);

} // namespace tessera
