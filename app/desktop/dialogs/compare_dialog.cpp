#include "desktop/dialogs/compare_dialog.h"

#include "desktop/dialogs/form_dialog.h"
#include "desktop/widgets/baseline_box.h"
#include "desktop/widgets/chart_view.h"
#include "desktop/widgets/controls.h"
#include "device/host/processor.h"
#include "options/command_line.h"
#include "study/benchmark_charts.h"
#include "study/benchmark_report.h"
#include "study/limits.h"

#include <QBoxLayout>
#include <QGridLayout>
#include <QLineEdit>
#include <QPointer>
#include <QProgressBar>
#include <QPushButton>
#include <QRegularExpression>

namespace tessera {
namespace {

constexpr int kProgressSteps = 1000;

/// Less patient than the command line, as someone is watching.
BenchmarkSettings quickSettings(const Session& session, const std::vector<int>& threadCounts) {
    const Execution& present = session.timeline().execution();
    std::vector<Backend> backends = availableBackends();
    if (std::ranges::count(backends, present.backend) == 0) {
        backends.push_back(present.backend);
    }
    return {.executions = executionsFor(backends, {threadCounts}, present),
            .repeats = 3,
            .patience = 0.5};
}

std::vector<Trial> compareFromPresent(Session& session, const Progress& progress) {
    // A system that has halted has no more steps to time.
    const Timeline& timeline = session.timeline();
    const bool halted =
        !timeline.model()->traits().hasEvenSteps() && session.simulation().hasStopped();
    return compareBackends(halted ? startOf(timeline.model()) : timeline.present(),
                           quickSettings(session, {}), progress);
}

/// None if the model has no size.
std::vector<Index> sidesToSweep(const Model& model) {
    const auto* resizable = model.as<Resizable>();
    return resizable != nullptr ? resizable->sidesToSweep() : std::vector<Index>();
}

/// Whether the backends agreed, in a sentence.
QString verdictOn(const std::vector<Trial>& trials) {
    const auto any = [&](Check check) {
        return std::any_of(trials.begin(), trials.end(),
                           [&](const Trial& trial) { return trial.check == check; });
    };
    if (any(Check::Failed)) {
        return "The backends DISAGREE. This is a fault in Tessera or in the hardware; the CSV has "
               "the checksums.";
    }
    if (const auto worst = std::ranges::max_element(trials, {}, &Trial::difference);
        worst != trials.end() && worst->difference) {
        return QString("Fourier transforms round in their own ways: after one step, the largest "
                       "difference is %1 of a field's size.")
            .arg(worst->difference.value_or(0), 0, 'e', 1);
    }
    if (any(Check::Tolerance)) {
        return "The results agree to six digits: BLAS rounds a product its own way.";
    }
    if (!any(Check::Checksum) && !any(Check::LightCones)) {
        return "Fewer than two backends ran, so nothing was checked.";
    }
    QString verdict = any(Check::Checksum) ? "The checksums agree. " : "";
    if (any(Check::LightCones)) {
        verdict += "Reference made fewer steps, and agrees on nine sample windows.";
    }
    return verdict;
}

QStringList itemsOf(const QLineEdit& field) {
    const QStringList items = field.text()
                                  .replace(QRegularExpression(R"(\s*[xX]\s*)"), "x")
                                  .split(QRegularExpression(R"([,\s]+)"), Qt::SkipEmptyParts);
    return items.isEmpty() ? QStringList{QString()} : items;
}

} // namespace

CompareDialog::CompareDialog(QWidget* parent, Document& document, Kind kind)
    : QDialog(parent), document_(document), kind_(kind), views_(new QGridLayout),
      verdict_(plainLabel("verdict")), progress_(new QProgressBar), run_(new QPushButton),
      csv_(new QPushButton("Export CS&V…")), slide_(new QPushButton("Export &Charts…")) {
    auto* layout = new QVBoxLayout(this);
    setWindowTitle(kind == Kind::Backends ? "Compare Backends" : "Scaling Sweep");
    resizeWithin(*this, kind == Kind::Backends ? QSize(860, 620) : QSize(1000, 700));
    if (kind == Kind::Sweep) {
        layout->addLayout(makeSweepFields());
    }
    drawCharts();
    verdict_->setWordWrap(true);
    progress_->setRange(0, kProgressSteps);
    layout->addLayout(views_, 1);
    layout->addWidget(verdict_);
    layout->addLayout(makeButtons());
    run_->setDefault(true);

    connect(&document, &Document::updated, this, [this] {
        progress_->setValue(
            qRound(kProgressSteps * document_.status().task.value_or(Task{}).share));
    });
    setRunning(false);
    if (kind == Kind::Backends) {
        startOrCancel();
    }
}

QLayout* CompareDialog::makeSweepFields() {
    QStringList threads;
    for (const int count : doublingsUpTo(coreCount())) {
        threads << QString::number(count);
    }
    QStringList sides;
    for (const Index side : sidesToSweep(document_.model())) {
        sides << QString::number(side);
    }
    sizes_ = new QLineEdit(sides.isEmpty() ? "1" : sides.join(", "));
    sizes_->setObjectName("sizes");
    sizes_->setEnabled(!sides.isEmpty());
    threads_ = new QLineEdit(threads.join(", "));
    threads_->setObjectName("thread-counts");

    auto* row = new QHBoxLayout;
    row->addWidget(new QLabel("Sizes"));
    row->addWidget(sizes_, 3);
    row->addWidget(new QLabel("Threads"));
    row->addWidget(threads_, 2);
    return row;
}

QLayout* CompareDialog::makeButtons() {
    auto* close = new QPushButton("Close");
    run_->setObjectName("run");
    csv_->setObjectName("export-csv");
    slide_->setObjectName("export-charts");
    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    connect(run_, &QPushButton::clicked, this, &CompareDialog::startOrCancel);
    connect(csv_, &QPushButton::clicked, this, &CompareDialog::exportTable);
    connect(slide_, &QPushButton::clicked, this, [this] {
        try {
            exportCharts(this, kind_ == Kind::Backends ? "backends" : "sweep", charts_);
        } catch (const Error& error) {
            say(sentence(error.what()), true);
        }
    });

    auto* row = new QHBoxLayout;
    row->addWidget(run_);
    row->addWidget(progress_, 100);
    row->addStretch(1);
    if (kind_ == Kind::Backends) {
        row->addWidget(new BaselineBox(document_));
        connect(&document_, &Document::baselineChanged, this, &CompareDialog::drawCharts);
    }
    row->addWidget(csv_);
    row->addWidget(slide_);
    row->addWidget(close);
    return row;
}

CompareDialog::Benchmark CompareDialog::sweep() const {
    std::vector<std::vector<Index>> sizes;
    for (const QString& item : itemsOf(*sizes_)) {
        sizes.push_back(parseSides(item.toStdString()));
    }
    std::vector<int> threads;
    for (const QString& item : itemsOf(*threads_)) {
        threads.push_back(static_cast<int>(parseCount(item.toStdString(), 1, kThreadLimit)));
    }
    std::ranges::sort(sizes, {}, meanSideOf);
    std::sort(threads.begin(), threads.end());
    return [sizes, threads](Session& session, const Progress& progress) {
        const Model& model = *session.timeline().model();
        if (sidesToSweep(model).empty()) {
            return compareBackends(startOf(session.timeline().model()),
                                   quickSettings(session, threads), progress);
        }
        return sweepSizes(std::bind_front(&Resizable::resized, &model.expect<Resizable>()), sizes,
                          quickSettings(session, threads), progress);
    };
}

void CompareDialog::startOrCancel() {
    if (cancelled_) {
        *cancelled_ = true;
        return;
    }
    Benchmark benchmark;
    try {
        benchmark = kind_ == Kind::Backends ? compareFromPresent : sweep();
    } catch (const InputError& error) {
        say(sentence(error.what()), true);
        return;
    }
    cancelled_ = std::make_shared<std::atomic<bool>>(false);
    setRunning(true);
    say("Running…");
    document_.ask(
        "compare backends",
        [benchmark, cancelled = cancelled_](Session& session, const Progress& progress) {
            std::vector<Trial> trials =
                benchmark(session, [&](double share) { return progress(share) || *cancelled; });
            measureLimits(*session.timeline().model(), trials);
            return trials;
        },
        [self = QPointer(this)](const std::vector<Trial>& trials) {
            if (self) {
                self->showTrials(trials);
            }
        },
        [self = QPointer(this)](const std::string& cause) {
            if (self) {
                self->showFailure(cause);
            }
        });
}

void CompareDialog::showFailure(const std::string& cause) {
    cancelled_.reset();
    setRunning(false);
    say(sentence(cause), true);
}

void CompareDialog::drawCharts() {
    charts_ = kind_ == Kind::Backends
                  ? backendCharts(trials_, document_.baseline(), document_.model())
                  : sweepCharts(trials_);
    while (views_->count() > 0) {
        delete views_->itemAt(0)->widget();
    }
    const int columns = kind_ == Kind::Backends || charts_.size() < 2 ? 1 : 2;
    for (int index = 0; index < std::max<Index>(1, std::ssize(charts_)); ++index) {
        auto* view = new ChartView(QString("chart-%1").arg(index),
                                   kind_ == Kind::Backends
                                       ? "Every available backend runs from the current state"
                                       : "Run times each backend on soups of these sizes, and "
                                         "OpenMP on these numbers of threads");
        view->setChart(charts_.empty() ? Chart{} : charts_[index]);
        view->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
        views_->addWidget(view, index / columns, index % columns);
    }
    // The first chart of a comparison also says what each backend is.
    views_->setRowStretch(0, kind_ == Kind::Backends ? 4 : 3);
    views_->setRowStretch(1, charts_.size() > static_cast<std::size_t>(columns) ? 3 : 0);
}

void CompareDialog::showTrials(const std::vector<Trial>& trials) {
    const bool cancelled = *std::exchange(cancelled_, nullptr);
    trials_ = trials;
    setRunning(false);
    QString verdict = trials.empty() ? "" : verdictOn(trials);
    drawCharts();
    if (kind_ == Kind::Sweep) {
        const auto failed = std::find_if(trials.begin(), trials.end(),
                                         [](const Trial& trial) { return !trial.problem.empty(); });
        verdict +=
            failed == trials.end() ? "" : qt(" Some runs were left out: " + failed->problem + '.');
    }
    say((cancelled ? "Cancelled. " : "") + verdict, anyDisagree(trials));
}

void CompareDialog::setRunning(bool running) {
    run_->setText(running ? "&Stop" : "&Run");
    progress_->setVisible(running);
    csv_->setEnabled(!running && !trials_.empty());
    slide_->setEnabled(!running && !trials_.empty());
}

void CompareDialog::say(const QString& text, bool failure) {
    verdict_->setForegroundRole(failure ? QPalette::BrightText : QPalette::WindowText);
    verdict_->setText(text);
}

void CompareDialog::exportTable() {
    const QString path = askWhereToSave(
        this, "Export", kind_ == Kind::Backends ? "backends" : "sweep", "CSV tables (*.csv)");
    try {
        if (!path.isEmpty()) {
            writeFile(path.toStdString(), benchmarkCsv(trials_, document_.baseline()));
        }
    } catch (const Error& error) {
        say(sentence(error.what()), true);
    }
}

void CompareDialog::done(int result) {
    if (cancelled_) {
        *cancelled_ = true;
    }
    QDialog::done(result);
}

} // namespace tessera
