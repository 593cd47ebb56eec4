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
            addToTrace(traces_[name], {status.summaryGeneration.nearestDouble(), value});
        }
    }
    redrawTimer_.request();
}

void ModelPanel::redraw() {
    const std::map<std::string, double> reports = reportsOf(document_);
    if (!std::ranges::equal(reports, charts_, [](const auto& report, const auto& chart) {
            return report.first == chart.first;
        })) {
        deleteWidgetsOf(*reports_);
        charts_.clear();
        for (const auto& [name, value] : reports) {
            const Report& chart = charts_[name] = {plainLabel(qt("report-" + name)),
                                                   new ChartView(qt("chart-of-" + name), {})};
            chart.label->setSizePolicy(chart.label->sizePolicy().horizontalPolicy(),
                                       QSizePolicy::Fixed);

            chart.plot->setMinimumHeight(110);
            chart.plot->setMaximumHeight(200);
            reports_->addWidget(chart.label);
            reports_->addWidget(chart.plot, 1);
        }
    }
    for (const auto& [name, chart] : charts_) {
        chart.label->setText(qt(name) + " = " + QString::number(reports.at(name), 'g', 8));
        chart.plot->setChart(
            {.x = {.title = "Step", .unit = Chart::Axis::Unit::Count},
             .y = {.title = name},
             .series = {{.colour = toColour(palette().color(QPalette::Highlight).lighter(130)),
                         .style = Chart::Series::Style::Steps,
                         .samples = traces_[name]}}});
    }
}

} // namespace tessera
