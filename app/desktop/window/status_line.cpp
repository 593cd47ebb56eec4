#include "desktop/window/status_line.h"

#include "base/text.h"
#include "desktop/widgets/controls.h"
#include "kinds/membranes/membrane_model.h"
#include "study/benchmark_report.h"

#include <QBoxLayout>
#include <QProgressBar>
#include <QToolButton>

#include <fmt/format.h>

namespace tessera {
namespace {

/// "640x480 torus", "∞x80 plane" or "open grid"
std::string gridTitle(const Grid& grid) {
    if (grid.edges == Edges::Open) {
        return "open grid";
    }
    const auto side = [&](Axis axis, Index cells) {
        return grid.growsAlong(axis) ? "∞" : std::to_string(cells);
    };
    const Index shift = grid.shift.x + grid.shift.y;
    return fmt::format("{}x{} {}{}", side(Axis::X, grid.extent.width()),
                       side(Axis::Y, grid.extent.height()),
                       grid.edges == Edges::Klein ? "Klein bottle" : nameOf(grid.edges),
                       shift == 0 ? "" : fmt::format(", shifted {}", shift));
}

} // namespace

StatusLine::StatusLine(const Workbench& bench)
    : bench_(bench), generation_(addFigure("generation-text", "Generation 0,000,000")),
      population_(addFigure("population-text", "Population 0,000,000")),
      model_(addFigure("model-text", {})), pointer_(addFigure("pointer-text", {})),
      recording_(plainLabel("recording-text")), task_(new QWidget), progress_(new QProgressBar),
      cancel_(new QToolButton), path_(faintLabel("path-text")) {
    constexpr int kRefreshMilliseconds = 40;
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

    refreshTimer_.setSingleShot(true);
    refreshTimer_.setInterval(kRefreshMilliseconds);
    connect(&refreshTimer_, &QTimer::timeout, this, &StatusLine::refresh);
    connect(&bench.document, &Document::updated, this, &StatusLine::refreshSoon);
    connect(&bench.document, &Document::selectionChanged, this, &StatusLine::refreshSoon);
    connect(&bench.document, &Document::inspected, this, &StatusLine::refreshSoon);
    connect(&bench.tools, &Toolbox::hovered, this, &StatusLine::refreshSoon);
    connect(&bench.canvas, &Canvas::painted, this, [this](const Frame* frame) {
        if (frame != nullptr) {
            refreshSoon();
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
    cancel_->setFocusPolicy(Qt::NoFocus);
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

void StatusLine::refreshSoon() {
    if (!refreshTimer_.isActive()) {
        refreshTimer_.start();
    }
}

void StatusLine::refresh() {
    const Status& status = bench_.document.status();
    generation_->setText(qt("Generation " + formatCount(status.generation)));
    population_->setText(qt("Population " + formatCount(status.census.population)));
    population_->setVisible(bench_.document.hasStates());
    refreshModel();

    const Camera& camera = bench_.canvas.camera();
    std::string pointer = fmt::format("Zoom {}:{}", camera.pixelsPerCell(), camera.cellsPerPixel());
    if (bench_.document.fields() != nullptr) {
        pointer = probeText(pointer);
    } else if (bench_.document.membranes() != nullptr) {
        bench_.document.lookAt(bench_.tools.hoveredCell());
        pointer = bench_.document.inspection().sight;
    } else if (bench_.document.arrays() != nullptr) {
        pointer = arrayText();
    } else if (const auto cell = bench_.tools.hoveredCell()) {
        pointer += fmt::format("    x {}  y {}", cell->x, cell->y);
        if (const auto state = bench_.canvas.stateAt(*cell)) {
            pointer += "  (" + bench_.canvas.colouring().titleOf(*state).toStdString() + ')';
        }
    }
    if (const Region& selection = bench_.document.selection(); !selection.empty()) {
        pointer += "    Selected " + formatSize(selection.size());
    }
    pointer_->setText(qt(pointer));

    recording_->setVisible(status.recordedFrames.has_value());
    recording_->setText(
        qt("● Recording: " + formatCount(status.recordedFrames.value_or(0), "frame")));
    refreshTask();
    refreshDrawingPath();
}

/// Also asks for the value under the mouse.
std::string StatusLine::probeText(const std::string& zoom) {
    Document& document = bench_.document;
    const FieldSchema& schema = document.fields()->schema();
    const FieldView view = suitedTo(schema, document.view());
    const std::optional<Point> cell = bench_.tools.hoveredCell();
    const Box box = cell ? cellsUnder(schema, view, Region::at(*cell, {1, 1})) : Box{};
    document.runner().probe({view.layer, box});
    if (box.cells() == 0) {
        return view.orbit ? "" : zoom;
    }
    std::string text;
    for (int axis = 0; axis < schema.dimensions; ++axis) {
        text += fmt::format("{} {}  ", "xyz"[axis], box.first[axis]);
    }
    const std::optional<double> value = document.status().probed;
    return value ? fmt::format("{}  {} = {:.6g}", text, schema.layers[view.layer].name, *value)
                 : text;
}

/// Also asks for the element under the mouse.
std::string StatusLine::arrayText() {
    Document& document = bench_.document;
    const FieldView& view = document.view();
    const std::optional<Point> cell = bench_.tools.hoveredCell();
    document.runner().probe(
        {view.layer, cell ? Box{{cell->x, cell->y, view.position}, {1, 1, 1}} : Box{}});
    const Status& status = document.status();
    const std::vector<array::Shown>& shown = document.arrays()->shown();
    if ((cell && !status.sight.empty()) ||
        view.layer >= std::min(std::ssize(shown), std::ssize(status.shapes))) {
        return status.sight;
    }
    const std::vector<Index>& shape = status.shapes[view.layer];
    return shown[view.layer].name + (shape.empty() ? " exists only while its function runs"
                                                   : ": " + formatSides(shape) + " elements");
}

void StatusLine::refreshModel() {
    constexpr int kWidestRule = 190;
    const Status& status = bench_.document.status();
    const Grid& grid = status.model->grid();
    const QString rule = qt(status.model->name());
    const QString title = fontMetrics().elidedText(rule, Qt::ElideRight, kWidestRule);
    if (!status.model->hasStates()) {
        const FieldModel* fields = status.model->fields();
        model_->setText(fields == nullptr ? title
                                          : title + qt("  " + formatSides(fields->sides()) + ' ' +
                                                       fields->schema().edgeNames));
        model_->setToolTip(plainToolTip(qt(status.model->about())));
        return;
    }
    model_->setText(title + "  " + qt(gridTitle(grid)));
    model_->setToolTip(plainToolTip(
        rule + qt(", with " + formatCount(std::ssize(status.model->states()), "state") +
                  ". The pattern is " + formatSize(status.census.bounds.size()) + '.')));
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
        progress_->setFormat(sentence(task->label));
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
    path_->setText(fontMetrics().elidedText(text, Qt::ElideRight, 3 * width() / 10));
    path_->setToolTip(plainToolTip(detail));
}

QLabel* makeSpeedReadout(const Document& document) {
    QLabel* label = plainLabel("readout");
    label->setToolTip("Compute time only: neither the speed limit nor drawing is counted.");
    label->setIndent(8);
    label->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    QObject::connect(
        &document, &Document::measured, label, [label](const Measurement& measurement) {
            label->setText(qt(formatSeconds(measurement.secondsPerStep()) + "/step · " +
                              formatRates(measurement.costs.work,
                                          measurement.costs.evolve + measurement.costs.halo,
                                          measurement.model->workUnit().value_or("cells"))));
        });
    QObject::connect(&document, &Document::opened, label, &QLabel::clear);
    return label;
}

} // namespace tessera
