#include "desktop/panels/model_panel.h"

#include "desktop/panels/view_controls.h"
#include "desktop/widgets/icons.h"

#include <QLabel>
#include <QPushButton>
#include <QVBoxLayout>

#include <cmath>

namespace tessera {
namespace {

constexpr int kChartMilliseconds = 200;

void deleteWidgetsOf(QLayout& layout) {
    while (layout.count() > 0) {
        delete layout.itemAt(0)->widget();
    }
}

/// For a moment, they may be those of the last model.
std::map<std::string, double> reportsOf(const Document& document) {
    std::map<std::string, double> reports;
    if (document.model().as<SourceCode>() == nullptr) {
        return reports;
    }
    for (const auto& [name, value] : document.status().summary.values) {
        if (const bool* truth = std::get_if<bool>(&value)) {
            reports[name] = *truth ? 1 : 0;
        } else if (const std::optional<double> number = numberIn(value)) {
            reports[name] = *number;
        }
    }
    for (const GaugeReading& reading : document.status().summary.readings) {
        if (reading.points.size() == 1) {
            reports[reading.name] = reading.points.front().second;
        }
    }
    return reports;
}

} // namespace

ModelPanel::ModelPanel(Document& document, const Canvas& canvas)
    : document_(document), about_(faintLabel("model-about")), parameters_(new QVBoxLayout),
      buttons_(new QHBoxLayout), reports_(new QVBoxLayout),
      redrawTimer_(document, kChartMilliseconds, [this] { redraw(); }) {
    about_->setWordWrap(true);
    auto* contents = new QWidget;
    auto* layout = new QVBoxLayout(contents);
    layout->setContentsMargins(6, 6, 6, 4);
    layout->addWidget(about_);
    layout->addWidget(new ViewControls(document, canvas));
    layout->addLayout(parameters_);
    auto* text = new QPushButton(themedIcon("pencil"), "Edit Text");
    text->setFocusPolicy(Qt::TabFocus);
    connect(text, &QPushButton::clicked, this, &ModelPanel::textWanted);
    buttons_->addWidget(text);
    layout->addLayout(buttons_);
    layout->addLayout(reports_, 100);
    layout->addStretch(1);
    setWidget(contents);
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFocusPolicy(Qt::NoFocus);
    connect(&document, &Document::modelReplaced, this, &ModelPanel::rebuild);
    connect(&document, &Document::updated, this, &ModelPanel::record);
    connect(&document, &Document::opened, this, [this] { traces_.clear(); });
}

void ModelPanel::addButton(const Kind& kind, QPushButton* button) {
    button->setFocusPolicy(Qt::TabFocus);
    buttons_->insertWidget(0, button);
    connect(&document_, &Document::modelReplaced, button,
            [this, button, &kind] { button->setVisible(&document_.model().kind() == &kind); });
}

void ModelPanel::rebuild() {
    constexpr qsizetype kLongestAbout = 400;
    deleteWidgetsOf(*parameters_);
    const Model& model = document_.model();
    if (const auto maker = makers_.find(&model.kind()); maker != makers_.end()) {
        parameters_->addWidget(maker->second());
    }
    if (const auto* code = model.as<SourceCode>();
        code != nullptr && !code->language().keepsState) {
        traces_.clear();
    }
    const QString about = qt(model.about());
    about_->setText(about.size() > kLongestAbout ? about.left(kLongestAbout) + "…" : about);
    about_->setVisible(!about.isEmpty());
}

void ModelPanel::record() {
    const Status& status = document_.status();
    for (const auto& [name, value] : reportsOf(document_)) {
        if (std::isfinite(value)) {
            addToTrace(
                traces_[name],
                {status.summary.time.value_or(status.summaryGeneration.nearestDouble()), value});
        }
    }
    redrawTimer_.request();
}

std::vector<std::pair<QString, Chart>> ModelPanel::chartsNow() {
    const Summary& summary = document_.status().summary;
    const Colour colour = toColour(palette().color(QPalette::Highlight).lighter(130));
    std::vector<std::pair<QString, Chart>> charts;
    for (const auto& [name, value] : reportsOf(document_)) {
        charts.emplace_back(qt(name) + " = " + QString::number(value, 'g', 8),
                            Chart{.x = summary.time ? Chart::Axis{"Time"}
                                                    : Chart::Axis{"Step", Chart::Axis::Unit::Count},
                                  .y = {.title = name},
                                  .series = {{.colour = colour,
                                              .style = summary.time ? Chart::Series::Style::Line
                                                                    : Chart::Series::Style::Steps,
                                              .samples = traces_[name]}}});
    }
    // What the user has just added comes first, and so is in sight.
    for (const GaugeReading& reading : summary.readings) {
        if (reading.points.size() > 1) {
            Chart::Series profile{.colour = colour};
            for (const auto& [place, value] : reading.points) {
                profile.samples.push_back({place, value});
            }
            charts.emplace_back(
                qt(reading.name),
                Chart{.x = {reading.along}, .y = {reading.name}, .series = {profile}});
        }
        std::ranges::stable_partition(
            charts, [&](const auto& chart) { return chart.second.y.title == reading.name; });
    }
    return charts;
}

void ModelPanel::redraw() {
    std::vector<std::pair<QString, Chart>> charts = chartsNow();
    if (!std::ranges::equal(
            charts, charts_, {}, [](const auto& chart) { return chart.second.y.title; },
            &Report::name)) {
        deleteWidgetsOf(*reports_);
        charts_.clear();
        for (const auto& [label, chart] : charts) {
            const std::string& name = chart.y.title;
            const Report& report = charts_.emplace_back(Report{
                name, plainLabel(qt("report-" + name)), new ChartView(qt("chart-of-" + name), {})});
            report.label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
            report.plot->setMinimumHeight(110);
            report.plot->setMaximumHeight(200);
            reports_->addWidget(report.label);
            reports_->addWidget(report.plot, 1);
        }
    }
    for (std::size_t index = 0; index < charts.size(); ++index) {
        charts_[index].label->setText(charts[index].first);
        charts_[index].plot->setChart(std::move(charts[index].second));
    }
}

} // namespace tessera
