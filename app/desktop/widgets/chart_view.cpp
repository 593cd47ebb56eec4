#include "desktop/widgets/chart_view.h"

#include "desktop/view/colouring.h"
#include "desktop/widgets/controls.h"
#include "picture/charts/chart_files.h"

#include <QAction>
#include <QPainter>

namespace tessera {

ChartView::ChartView(const QString& name, QString placeholder)
    : placeholder_(std::move(placeholder)) {
    setObjectName(name);
    setFocusPolicy(Qt::TabFocus);
    setContextMenuPolicy(Qt::ActionsContextMenu);
    setToolTip("Right-click to export this chart");
    QAction* exporting = addAction("&Export Chart…");
    // The view may be replaced while the file dialog is open.
    connect(
        exporting, &QAction::triggered, this,
        [this] {
            QWidget* parent = window();
            try {
                exportCharts(parent, objectName(), {chart_});
            } catch (const Error& error) {
                askUser(parent, "The chart was not exported.", sentence(error.what()), {"OK"});
            }
        },
        Qt::QueuedConnection);
}

void ChartView::setChart(Chart chart) {
    chart_ = std::move(chart);
    drawn_ = {};
    update();
}

void ChartView::changeEvent(QEvent* event) {
    drawn_ = {};
    QWidget::changeEvent(event);
}

void ChartView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const double ratio = devicePixelRatioF();
    const auto colour = [this](QPalette::ColorRole role) {
        return toColour(palette().color(role));
    };
    try {
        if (!chart_.empty() && drawn_.size() != size() * ratio) {
            Pen pen(Pen::Medium::Pixels, width(), height(), ratio);
            drawChart(
                pen, {0, 0, static_cast<double>(width()), static_cast<double>(height())}, chart_,
                {colour(QPalette::Base), colour(QPalette::Text), colour(QPalette::PlaceholderText),
                 colour(QPalette::Mid), 0.9 * fontInfo().pixelSize()});
            const QSize pixels = size() * ratio;
            drawn_ = QImage(reinterpret_cast<const uchar*>(pen.pixels().data()), pixels.width(),
                            pixels.height(), QImage::Format_ARGB32_Premultiplied)
                         .copy();
            drawn_.setDevicePixelRatio(ratio);
        }
    } catch (const Error& error) {
        placeholder_ = sentence(error.what());
    }
    if (drawn_.isNull()) {
        painter.fillRect(rect(), palette().base());
        painter.setPen(palette().color(QPalette::PlaceholderText));
        painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap, placeholder_);
    }
    painter.drawImage(0, 0, drawn_);
    if (hasFocus()) {
        painter.setPen(palette().color(QPalette::Highlight));
        painter.drawRect(rect().adjusted(0, 0, -1, -1));
    }
}

void exportCharts(QWidget* parent, const QString& suggestion, const std::vector<Chart>& charts) {
    const QString path = askWhereToSave(
        parent, "Export", suggestion,
        "PNG slides (*.png);;SVG drawings (*.svg);;PDF slides (*.pdf);;CSV tables (*.csv)");
    if (!path.isEmpty()) {
        saveCharts(path.toStdString(), charts);
    }
}

void addToTrace(std::vector<Chart::Sample>& trace, Chart::Sample sample) {
    constexpr std::size_t kMostSamples = 600;
    while (!trace.empty() && trace.back().x >= sample.x) {
        trace.pop_back();
    }
    trace.push_back(sample);
    if (trace.size() > kMostSamples) {
        const double gap = 2 * (sample.x - trace.front().x) / kMostSamples;
        const auto close = [gap](const Chart::Sample& kept, const Chart::Sample& next) {
            return next.x - kept.x < gap;
        };
        trace.erase(std::unique(trace.begin(), trace.end(), close), trace.end());
    }
}

} // namespace tessera
