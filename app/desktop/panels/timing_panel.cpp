#include "desktop/panels/timing_panel.h"

#include "desktop/panels/timing_table.h"
#include "desktop/widgets/controls.h"
#include "desktop/widgets/theme.h"
#include "device/host/host_memory.h"
#include "device/host/processor.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QSpinBox>

#include <numeric>

namespace tessera {
namespace {

constexpr int kRedrawMilliseconds = 200;

} // namespace

TimingPanel::TimingPanel(Document& document, Canvas& canvas)
    : document_(document), metric_(new QComboBox),
      speedPlot_(new ChartView("speed-plot", "Play, then switch backends to compare them")),
      table_(new TimingTable(document, log_)), threads_(new QSpinBox), schedule_(new QComboBox),
      skip_(new QCheckBox("Skip settled areas")), skipped_(plainLabel("skipped")),
      split_(new ChartView("split", "Where the time goes")),
      populationPlot_(new ChartView("population-plot", "Population")),
      algorithm_(plainLabel("algorithm-figures")), footer_(faintLabel("timing-footer")),
      redrawTimer_(document, kRedrawMilliseconds, [this] { redraw(); }) {
    metric_->setObjectName("metric");
    metric_->addItems(
        {"Computed cells a second", "Cells a second, with skipped ones", "Time for a step"});
    metric_->setFocusPolicy(Qt::TabFocus);

    speedPlot_->setMinimumHeight(105);

    populationPlot_->setMinimumHeight(90);

    split_->setFixedHeight(5 * fontMetrics().height() + 10);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 6, 6, 4);
    layout->addWidget(metric_);
    layout->addWidget(speedPlot_, 3);
    layout->addWidget(table_);
    layout->addLayout(makeOpenMpControls());
    layout->addLayout(makeSkipControls());
    layout->addWidget(split_);
    layout->addWidget(populationPlot_, 2);
    algorithm_->setWordWrap(true);
    layout->addWidget(algorithm_);
    layout->addWidget(footer_);

    connect(metric_, &QComboBox::currentIndexChanged, this, &TimingPanel::redraw);
    connect(&document, &Document::updated, this, &TimingPanel::follow);
    connect(&document, &Document::opened, this, [this] { population_.clear(); });
    connect(&document, &Document::measured, this, [this](const Measurement& measurement) {
        log_.add(measurement, std::exchange(renderSeconds_, 0));
    });
    connect(&canvas, &Canvas::painted, this, [this](const Frame* frame, double seconds) {
        renderSeconds_ += document_.status().playing ? seconds : 0;
        if (frame != nullptr) {
            frameTimes_.push_back(clock_.seconds());
            std::erase_if(frameTimes_, [&](double time) { return time < clock_.seconds() - 1; });
        }
    });
}

QLayout* TimingPanel::makeOpenMpControls() {
    threads_->setObjectName("threads");
    threads_->setRange(1, kThreadLimit);
    threads_->setKeyboardTracking(false);
    threads_->setFocusPolicy(Qt::StrongFocus);
    threads_->setToolTip(qt("This machine has " + formatCount(coreCount(), "core") +
                            ". Leaving one free keeps the window smooth."));
    keepPlainKeys(*threads_, KeptKeys::Number);
    connect(threads_, &QSpinBox::valueChanged, this, [this](int threads) {
        document_.changeExecution([threads](Execution& execution) { execution.threads = threads; });
    });
    connect(threads_, &QSpinBox::editingFinished, threads_, &QWidget::clearFocus);

    schedule_->setObjectName("schedule");
    schedule_->setFocusPolicy(Qt::TabFocus);
    for (const Schedule schedule : kSchedules) {
        schedule_->addItem(sentence(nameOf(schedule)));
    }
    connect(schedule_, &QComboBox::activated, this, [this](int index) {
        document_.changeExecution(
            [index](Execution& execution) { execution.schedule = kSchedules.at(index); });
    });

    auto* row = new QHBoxLayout;
    row->addWidget(new QLabel("OpenMP threads"));
    row->addWidget(threads_, 1);
    row->addWidget(schedule_, 1);
    return row;
}

QLayout* TimingPanel::makeSkipControls() {
    skip_->setObjectName("skip");
    skip_->setChecked(shownExecution_.skip);
    skip_->setFocusPolicy(Qt::TabFocus);
    skip_->setToolTip(
        "Areas that are empty, still or blinking are not computed. The result is the same.");
    connect(skip_, &QCheckBox::clicked, this, [this](bool on) {
        document_.changeExecution([on](Execution& execution) { execution.skip = on; });
    });

    auto* row = new QHBoxLayout;
    row->addWidget(skip_, 1);
    row->addWidget(skipped_);
    return row;
}

void TimingPanel::showEvent(QShowEvent* /*event*/) {
    redraw();
}

void TimingPanel::follow() {
    const Status& status = document_.status();
    log_.follow(status.model);
    recordPopulation();
    if (std::exchange(shownExecution_, status.execution) != status.execution) {
        const QSignalBlocker blocker(threads_);
        threads_->setValue(status.execution.threads > 0 ? status.execution.threads : coreCount());
        schedule_->setCurrentIndex(static_cast<int>(status.execution.schedule));
        skip_->setChecked(status.execution.skip);
    }
    if (isVisible()) {
        redrawTimer_.request();
    }
}

void TimingPanel::recordPopulation() {
    const Status& status = document_.status();
    if (const auto found = status.summary.values.find("population");
        found != status.summary.values.end()) {
        addToTrace(population_,
                   {status.summaryGeneration.nearestDouble(), numberIn(found->second).value_or(0)});
    }
    populationPlot_->setVisible(document_.hasStates());
    skip_->setEnabled(document_.hasStates());
}

void TimingPanel::redraw() {
    drawSpeed();
    drawSplit();
    table_->redraw();
    drawSkipped();
    drawPopulation();
    drawFooter();
}

void TimingPanel::drawSpeed() {
    // An algorithm that jumps through time computes no count of cells.
    const bool countsCells =
        log_.recent().empty() || log_.recent().back().measurement.totalRate() > 0;
    const auto figure = std::array{&Measurement::computedRate, &Measurement::totalRate,
                                   &Measurement::secondsPerStep}
                            .at(countsCells ? metric_->currentIndex() : 2);
    const bool rates = figure != &Measurement::secondsPerStep;
    Chart chart{.x = {.title = "Seconds of playing", .unit = Chart::Axis::Unit::Count},
                .y = {.title = rates ? "Cells/s" : "A step",
                      .unit = rates ? Chart::Axis::Unit::Number : Chart::Axis::Unit::Seconds,
                      .logarithmic = true}};
    const Execution* previous = nullptr;
    double x = 0;
    for (const auto& [measurement, render] : log_.recent()) {
        const Colour colour = toColour(backendColour(measurement.execution.backend));
        if (previous == nullptr || *previous != measurement.execution) {
            chart.series.push_back(
                {backendTitle(measurement.execution.backend).toStdString(), colour});
        }
        if (previous != nullptr && *previous != measurement.execution) {
            chart.marks.push_back({x, colour});
        }
        // Where all was skipped there is no rate, and no place on a log scale.
        if (const double value = (measurement.*figure)(); value > 0) {
            chart.series.back().samples.push_back({x, value});
        }
        x += measurement.seconds;
        previous = &measurement.execution;
    }
    speedPlot_->setChart(std::move(chart));
}

void TimingPanel::drawSplit() {
    constexpr std::array kParts{"Evolve", "Halo", "Transfer", "Render", "Output"};
    constexpr Index kSummed = 10;
    const auto& recent = log_.recent();
    std::array<double, kParts.size()> seconds{};
    for (auto entry = recent.end() - std::min(kSummed, std::ssize(recent)); entry != recent.end();
         ++entry) {
        const Measurement& measured = entry->measurement;
        const std::array parts{measured.costs.evolve, measured.costs.halo,
                               measured.transfer + measured.costs.transfer, entry->render,
                               measured.costs.output};
        std::transform(parts.begin(), parts.end(), seconds.begin(), seconds.begin(), std::plus());
    }
    const double total = std::accumulate(seconds.begin(), seconds.end(), 0.0);
    Chart chart{.x = {.unit = Chart::Axis::Unit::None}};
    for (std::size_t part = 0; part < kParts.size() && total > 0; ++part) {
        const double share = seconds.at(part) / total;
        chart.bars.push_back(
            {.label = kParts.at(part),
             .value = share,
             .figure = formatShare(share),
             .colour = toColour(backendColour(recent.back().measurement.execution.backend))});
    }
    split_->setChart(std::move(chart));
}

void TimingPanel::drawSkipped() {
    const std::optional<double> share = log_.skippedShare();
    skipped_->setText(share ? skippedText(*share) : QString());
}

void TimingPanel::drawPopulation() {
    populationPlot_->setChart(
        {.x = {.title = "Generation", .unit = Chart::Axis::Unit::Count},
         .y = {.title = "Population", .unit = Chart::Axis::Unit::Count},
         .series = {{.colour = toColour(palette().color(QPalette::Highlight).lighter(120)),
                     .style = Chart::Series::Style::Steps,
                     .samples = population_}}});
}

void TimingPanel::drawFooter() {
    const Status& status = document_.status();
    QStringList figures;
    if (const auto& recent = log_.recent(); !recent.empty() && document_.hasStates()) {
        figures << qt(formatRate(1 / recent.back().measurement.secondsPerStep()) + " gen/s");
    }
    for (const auto& [name, value] : status.diagnostics) {
        const double number = numberIn(value).value_or(0);
        if (name == "hit_rate" || number > 0) {
            figures << qt(name == "hit_rate" ? formatShare(number) + " hits"
                                             : formatValue(value) + ' ' + name)
                           .replace('_', ' ');
        }
    }
    if (!status.diagnostics.empty()) {
        figures << qt(formatBytes(static_cast<double>(status.memory.host + status.memory.device)));
    }
    algorithm_->setText(figures.join(" · "));
    algorithm_->setVisible(!figures.isEmpty());
    footer_->setText(QString("%1 frames/s · host %2 · GPU %3")
                         .arg(status.playing ? frameTimes_.size() : 0)
                         .arg(qt(formatBytes(static_cast<double>(residentHostMemory()))),
                              status.memory.device > 0
                                  ? qt(formatBytes(static_cast<double>(status.memory.device)))
                                  : "unused"));
}

} // namespace tessera
