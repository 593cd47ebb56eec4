#include "desktop/window/status_line.h"

#include "desktop/widgets/controls.h"
#include "study/benchmark_report.h"

#include <QBoxLayout>
#include <QProgressBar>
#include <QToolButton>

#include <fmt/format.h>

#include <cmath>

namespace tessera {

namespace {

constexpr int kStatusMilliseconds = 40;

/// A very long number loses its middle, and is whole in the tooltip.
void showFigure(QLabel& label, const std::string& text) {
    constexpr int kWidest = 400;
    label.setText(label.fontMetrics().elidedText(qt(text), Qt::ElideMiddle, kWidest));
    label.setToolTip(label.text() == qt(text) ? QString() : plainToolTip(qt(text)));
}

std::string formatSelection(const Lens& lens, const Region& selection) {
    const BigPoint sides = Lens{{}, lens.shift}.cellAt({selection.width(), selection.height()});
    return sides.x.digits() + 'x' + sides.y.digits();
}

} // namespace

StatusLine::StatusLine(const Workbench& bench)
    : bench_(bench), generation_(addFigure("generation-text", "Generation 0,000,000")),
      population_(addFigure("population-text", "Population 0,000,000")),
      model_(addFigure("model-text", {})), algorithm_(addFigure("algorithm-text", {})),
      pointer_(addFigure("pointer-text", {})), recording_(plainLabel("recording-text")),
      task_(new QWidget), progress_(new QProgressBar), cancel_(new QToolButton),
      path_(faintLabel("path-text")),
      redrawTimer_(bench.document, kStatusMilliseconds, [this] { refresh(); }) {
    setSizeGripEnabled(false);
    pointer_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    removeWidget(pointer_);
    addWidget(pointer_, 1);
    pointer_->show();
    recording_->setForegroundRole(QPalette::BrightText);
    addPermanentWidget(recording_);
    addTaskControls();
    path_->setContentsMargins(0, 0, 6, 0);
    addPermanentWidget(path_);

    connect(&bench.document, &Document::updated, &redrawTimer_, &RedrawTimer::request);
    connect(&bench.document, &Document::selectionChanged, &redrawTimer_, &RedrawTimer::request);
    connect(&bench.tools, &Toolbox::hovered, &redrawTimer_, &RedrawTimer::request);
    connect(&bench.canvas, &Canvas::painted, this, [this](const Frame* frame) {
        if (frame != nullptr) {
            redrawTimer_.request();
        }
    });
    refresh();
}

QLabel* StatusLine::addFigure(const QString& name, const QString& widest) {
    QLabel* label = plainLabel(name);
    label->setContentsMargins(4, 0, 10, 0);
    label->setMinimumWidth(fontMetrics().horizontalAdvance(widest) + 14);
    addWidget(label);
    return label;
}

void StatusLine::addTaskControls() {
    cancel_->setObjectName("cancel-task");
    cancel_->setText("Cancel");
    cancel_->setFocusPolicy(Qt::TabFocus);
    connect(cancel_, &QToolButton::clicked, this, [this] { bench_.document.runner().cancel(); });
    progress_->setObjectName("task-progress");
    progress_->setFixedWidth(260);
    auto* row = new QHBoxLayout(task_);
    row->setContentsMargins({});
    row->addWidget(progress_);
    row->addWidget(cancel_);
    // No taller than the figures, so that showing it does not resize the canvas.
    task_->setFixedHeight(fontMetrics().height() + 6);
    generation_->setMinimumHeight(task_->height());
    addPermanentWidget(task_);
}

void StatusLine::showCudaProblem(const QString& reason) {
    cudaProblem_ = reason;
    refresh();
}

void StatusLine::refresh() {
    const Status& status = bench_.document.status();
    showFigure(
        *generation_,
        "Generation " + formatCount(status.generation) +
            (status.summary.time ? fmt::format("    Time {:.5g}", *status.summary.time) : ""));
    const auto population = status.summary.values.find("population");
    const bool hasPopulation = population != status.summary.values.end();
    showFigure(*population_,
               "Population " + (hasPopulation ? formatValue(population->second) : "0"));
    population_->setVisible(bench_.document.hasStates());
    refreshModel();
    algorithm_->setText(sentence(algorithmOf(status)));
    algorithm_->setVisible(status.model->algorithms().size() > 1);

    const Camera& camera = bench_.canvas.camera();
    const Lens& lens = bench_.document.lens();
    const double halvings = std::log2(static_cast<double>(camera.cellsPerPixel())) + lens.shift;
    std::string pointer =
        halvings < 24 ? fmt::format("Zoom {}:{}", camera.pixelsPerCell(), camera.cellsPerPixel())
                      : fmt::format("Zoom 1:2^{:.4g}", std::round(10 * halvings) / 10);
    if (!bench_.document.hasStates()) {
        bench_.document.lookAt(bench_.tools.hoveredCell());
        // The zoom means something only where the picture's cells are a grid's.
        const bool showsGrid =
            !status.model->traits().gridTitle.empty() && !bench_.document.view().orbit;
        pointer = status.sight.text.empty() && showsGrid ? pointer : status.sight.text;
    } else if (const auto cell = bench_.tools.hoveredCell()) {
        pointer += fmt::format("    x {}  y {}", lens.cellAt(*cell).x.digits(),
                               lens.cellAt(*cell).y.digits());
        if (const auto state = bench_.canvas.stateAt(*cell)) {
            pointer += "  (" + bench_.canvas.colouring().titleOf(*state).toStdString() + ')';
        }
    }
    if (const Region& selection = bench_.document.selection(); !selection.empty()) {
        pointer += "    Selected " + formatSelection(lens, selection);
    }
    pointer_->setText(qt(pointer));
    pointer_->setToolTip(plainToolTip(qt(pointer)));

    recording_->setVisible(status.recordedFrames.has_value());
    recording_->setText(
        qt("● Recording: " + formatCount(status.recordedFrames.value_or(0), "frame")));
    refreshTask();
    refreshDrawingPath();
}

void StatusLine::refreshModel() {
    constexpr int kWidestRule = 190;
    const Status& status = bench_.document.status();
    const QString rule = qt(status.model->name());
    const QString title = fontMetrics().elidedText(rule, Qt::ElideRight, kWidestRule);
    model_->setText((title + "  " + qt(status.model->traits().gridTitle)).trimmed());
    if (!status.model->hasStates()) {
        return model_->setToolTip(plainToolTip(qt(status.model->about())));
    }
    const BigRegion live = status.summary.reach.value_or(BigRegion::of(status.summary.content));
    model_->setToolTip(plainToolTip(
        rule + qt(", with " + formatCount(std::ssize(status.model->states()), "state") +
                  ". The pattern is " + formatCount(live.width()) + " by " +
                  formatCount(live.height()) + '.')));
}

void StatusLine::refreshTask() {
    std::optional<Task> task = bench_.document.status().task;
    cancel_->setVisible(task.has_value());
    if (const std::string work = bench_.document.slowWork(); !task && !work.empty()) {
        task = {work + "…"};
    }
    task_->setVisible(task.has_value());
    path_->setVisible(!task);
    if (task) {
        progress_->setFormat(fontMetrics().elidedText(sentence(task->label), Qt::ElideMiddle,
                                                      progress_->width() - 12));
        progress_->setValue(qRound(100 * task->share));
    }
}

void StatusLine::refreshDrawingPath() {
    const Canvas& canvas = bench_.canvas;
    QString text = canvas.usingInterop() ? "Drawn by CUDA-OpenGL interop" : "Drawn by upload";
    QString detail = canvas.usingInterop()
                         ? "The picture goes from device memory to the screen, with no host copy"
                         : "The picture is sampled into host memory and uploaded";
    if (!cudaProblem_.isEmpty()) {
        text += " · no CUDA: " + cudaProblem_;
        detail += ". CUDA is unavailable: " + cudaProblem_;
    } else if (!canvas.interopProblem().isEmpty()) {
        text += " · no interop";
        detail += ". Interop failed: " + canvas.interopProblem();
    }
    // Long figures take their room from this, and not from the pointer's position.
    const int room =
        7 * width() / 10 - generation_->width() - population_->width() - model_->width();
    path_->setText(
        fontMetrics().elidedText(text, Qt::ElideRight, std::min(room, 3 * width() / 10)));
    path_->setToolTip(plainToolTip(detail));
}

QLabel* makeSpeedReadout(const Document& document) {
    QLabel* label = plainLabel("readout");
    label->setToolTip("Compute time only: neither the speed limit nor drawing is counted.");
    label->setIndent(8);
    label->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    QObject::connect(
        &document, &Document::measured, label, [label, &document](const Measurement& measurement) {
            const double seconds = measurement.secondsPerStep();
            label->setText(
                qt((document.status().isCompiling ? "Compiling, and slower until then · " : "") +
                   (seconds < 1e-9 ? formatRate(1 / seconds) + " steps/s · "
                                   : formatSeconds(seconds) + "/step · ") +
                   (measurement.costs.work.updates <= 0
                        ? "no cells counted"
                        : formatRates(measurement.costs.work,
                                      measurement.costs.evolve + measurement.costs.halo,
                                      measurement.model->traits().workUnit.value_or("cells")))));
        });
    QObject::connect(&document, &Document::opened, label, &QLabel::clear);
    return label;
}

} // namespace tessera
