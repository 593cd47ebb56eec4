#include "desktop/dialogs/compare_dialog.h"

#include "desktop/dialogs/trial_charts.h"
#include "desktop/widgets/baseline_box.h"
#include "desktop/widgets/controls.h"
#include "device/host/processor.h"
#include "options/command_line.h"
#include "study/benchmark_report.h"

#include <QBoxLayout>
#include <QBuffer>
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

QStringList itemsOf(const QLineEdit& field) {
    const QStringList items = field.text()
                                  .replace(QRegularExpression(R"(\s*[xX]\s*)"), "x")
                                  .split(QRegularExpression(R"([,\s]+)"), Qt::SkipEmptyParts);
    return items.isEmpty() ? QStringList{QString()} : items;
}

} // namespace

CompareDialog::CompareDialog(QWidget* parent, Document& document, Kind kind)
    : QDialog(parent), document_(document), kind_(kind), charts_(new QWidget),
      verdict_(plainLabel("verdict")), progress_(new QProgressBar), run_(new QPushButton),
      csv_(new QPushButton("Export CS&V…")), png_(new QPushButton("Export &PNG…")) {
    auto* layout = new QVBoxLayout(this);
    auto* row = new QHBoxLayout(charts_);
    row->setContentsMargins({});
    if (kind == Kind::Backends) {
        setWindowTitle("Compare Backends");
        resize(860, 380);
        bars_ = new BarChart("Every available backend runs from the current state");
        bars_->setObjectName("bars");
        row->addWidget(bars_);
    } else {
        setWindowTitle("Scaling Sweep");
        resize(880, 500);
        layout->addLayout(makeSweepFields());
        bySize_ = new Plot("Speed by grid size");
        bySize_->setObjectName("by-size");
        byThreads_ = new Plot("Speed by number of threads");
        byThreads_->setObjectName("by-threads");
        row->addWidget(bySize_);
        row->addWidget(byThreads_);
    }
    verdict_->setWordWrap(true);
    progress_->setRange(0, kProgressSteps);
    layout->addWidget(charts_, 1);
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
    auto* close = new QPushButton("&Close");
    run_->setObjectName("run");
    csv_->setObjectName("export-csv");
    png_->setObjectName("export-png");
    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    connect(run_, &QPushButton::clicked, this, &CompareDialog::startOrCancel);
    connect(csv_, &QPushButton::clicked, this, [this] {
        exportFile("CSV tables (*.csv)", [this] {
            return QByteArray::fromStdString(benchmarkCsv(trials_, document_.baseline()));
        });
    });
    connect(png_, &QPushButton::clicked, this, [this] {
        exportFile("PNG images (*.png)", [this] {
            QBuffer buffer;
            if (!charts_->grab().save(&buffer, "PNG")) {
                throw Error("the chart could not be encoded");
            }
            return buffer.data();
        });
    });

    auto* row = new QHBoxLayout;
    row->addWidget(run_);
    row->addWidget(progress_, 100);
    row->addStretch(1);
    if (kind_ == Kind::Backends) {
        row->addWidget(new BaselineBox(document_));
        connect(&document_, &Document::baselineChanged, this, &CompareDialog::drawBars);
    }
    row->addWidget(csv_);
    row->addWidget(png_);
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
            return benchmark(session, [&](double share) { return progress(share) || *cancelled; });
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

void CompareDialog::drawBars() {
    const Model& model = *document_.status().model;
    bars_->setBars(
        trialBars(trials_, document_.baseline(), model.traits().workUnit.value_or("cells")),
        qt("Computed rates, on a log scale: " + model.name() +
           (model.traits().hasEvenSteps() ? " on " + formatSides(model.sides()) : "")));
}

void CompareDialog::showTrials(const std::vector<Trial>& trials) {
    const bool cancelled = *std::exchange(cancelled_, nullptr);
    trials_ = trials;
    setRunning(false);
    QString verdict = trials.empty() ? "" : verdictOn(trials);
    if (kind_ == Kind::Backends) {
        drawBars();
    } else {
        bySize_->setData(rateBySize(trials));
        byThreads_->setData(rateByThreads(trials));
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
    png_->setEnabled(!running && !trials_.empty());
}

void CompareDialog::say(const QString& text, bool failure) {
    verdict_->setForegroundRole(failure ? QPalette::BrightText : QPalette::WindowText);
    verdict_->setText(text);
}

void CompareDialog::exportFile(const QString& filter, const std::function<QByteArray()>& contents) {
    const QString path =
        askWhereToSave(this, "Export", kind_ == Kind::Backends ? "backends" : "sweep", filter);
    try {
        if (!path.isEmpty()) {
            writeFile(path.toStdString(), contents().toStdString());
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
