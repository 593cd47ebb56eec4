#include "desktop/window/window_benchmark.h"

#include "desktop/widgets/controls.h"

#include <QCoreApplication>
#include <QEventLoop>
#include <QJsonArray>
#include <QMouseEvent>
#include <QTimer>

#include <ctime>

namespace tessera {
namespace {

constexpr double kLongestWaitSeconds = 120;
constexpr int kClicks = 20;

void runEventsFor(double seconds) {
    QEventLoop loop;
    QTimer::singleShot(qRound(1000 * seconds), Qt::PreciseTimer, &loop, &QEventLoop::quit);
    loop.exec();
}

class WindowBenchmark : public QObject {
public:
    explicit WindowBenchmark(const Workbench& bench)
        : bench_(bench), runner_(bench.document.runner()) {
        connect(&bench.document, &Document::opened, this, [this] { opened_ = true; });
        connect(&bench.document, &Document::noticed, this, [this](const Notice& notice) {
            failure_ = notice.kind == Notice::Kind::Failure ? notice.text : failure_;
        });
        connect(&bench.document, &Document::measured, this, [this](const Measurement& measurement) {
            work_ = work_ + measurement.costs.work;
            steps_ += measurement.costs.steps;
        });
        connect(&bench.canvas, &Canvas::painted, this, [this](const Frame* frame) {
            ++paints_;
            if (frame != nullptr && frame->bounds == bench_.document.bounds()) {
                ++frames_;
                shownAlterations_ = frame->alterations;
            }
        });
    }

    void waitForFirstPicture() {
        waitUntil([this] { return opened_ && frames_ > 0; });
    }

    void measurePlaying(double seconds, QJsonObject& result) {
        runner_.setSpeed(kUnlimitedSpeed);
        runner_.play();
        runEventsFor(1);
        const Status& status = bench_.document.status();
        const BigCount firstGeneration = status.generation;
        work_ = {};
        steps_ = 0;
        const Index firstFrame = frames_;
        const Stopwatch played;
        runEventsFor(seconds);
        result["frames_per_second"] = static_cast<double>(frames_ - firstFrame) / played.seconds();
        // Measurements end at other moments than this one, so they give only the work of a step.
        const double stepsPerSecond =
            (status.generation - firstGeneration).nearestDouble() / played.seconds();
        const double scale = steps_ > 0 ? stepsPerSecond / steps_ : 0;
        result["computed_cell_updates_per_second"] = work_.computed() * scale;
        result["cell_updates_per_second"] = work_.updates * scale;
        result["backend"] = qt(nameOf(status.execution.backend));
        result["interop"] = bench_.canvas.usingInterop();
    }

    /// While playing: from a pencil click to its mark on the screen, and to a frame that holds it.
    void measureInput(QJsonObject& result) {
        std::vector<double> marked;
        std::vector<double> applied;
        for (int click = 0; click < kClicks; ++click) {
            runEventsFor(0.037);
            const Index paints = paints_;
            const Index alterations = shownAlterations_;
            const Stopwatch waited;
            const QPointF position = bench_.canvas.rect().center() + QPoint(click, 0);
            for (const QEvent::Type type : {QEvent::MouseButtonPress, QEvent::MouseButtonRelease}) {
                QMouseEvent event(
                    type, position, bench_.canvas.mapToGlobal(position), Qt::LeftButton,
                    type == QEvent::MouseButtonPress ? Qt::LeftButton : Qt::NoButton, {});
                QCoreApplication::sendEvent(&bench_.canvas, &event);
            }
            waitUntil([&] { return paints_ > paints; });
            marked.push_back(waited.seconds());
            waitUntil([&] { return shownAlterations_ > alterations; });
            applied.push_back(waited.seconds());
        }
        const auto summary = [](const std::vector<double>& times) {
            return QJsonObject{{"median", median(times)},
                               {"worst", *std::max_element(times.begin(), times.end())}};
        };
        result["input_to_screen_seconds"] = summary(marked);
        result["input_to_grid_seconds"] = summary(applied);
    }

    /// While paused: new pictures a second, as if a drag kept turning the view.
    double turningRate(double seconds) {
        QTimer drag;
        connect(&drag, &QTimer::timeout, this, [this] {
            bench_.document.changeView([](FieldView& view) { view.orbit.value().turn += 0.5; });
        });
        drag.start(4);
        const Index firstFrame = frames_;
        const Stopwatch turned;
        runEventsFor(seconds);
        return static_cast<double>(frames_ - firstFrame) / turned.seconds();
    }

    /// As `tessera-cli bench` would have it, from the state of the moment.
    Trial headlessTrial() {
        std::optional<Trial> trial;
        const auto job = [](Session& session, const Progress& progress) {
            return compareBackends(session.timeline().present(),
                                   {.executions = {session.timeline().execution()}}, progress);
        };
        bench_.document.ask("measure", job, [&](const std::vector<Trial>& trials) {
            trial = trials.empty() ? Trial{} : trials.front();
        });
        waitUntil([&] { return trial.has_value(); });
        return trial.value_or(Trial{});
    }

    /// The share of one core that the whole process uses.
    double pausedLoad() {
        runner_.pause();
        runEventsFor(1);
        const std::clock_t before = std::clock();
        const Stopwatch paused;
        runEventsFor(1);
        return static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC / paused.seconds();
    }

private:
    void waitUntil(const std::function<bool()>& done) const {
        QTimer heartbeat;
        heartbeat.start(100);
        for (const Stopwatch waited; !done();) {
            if (!failure_.empty() || waited.seconds() > kLongestWaitSeconds) {
                throw Error(failure_.empty() ? "the window stopped answering" : failure_);
            }
            QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        }
    }

    Workbench bench_;
    Runner& runner_;
    bool opened_ = false;
    std::string failure_;
    Work work_;
    double steps_ = 0;
    Index paints_ = 0;
    Index frames_ = 0;
    Index shownAlterations_ = 0;
};

} // namespace

QJsonObject benchmarkWindow(const Workbench& bench, const Stopwatch& sinceLaunch, double seconds) {
    WindowBenchmark benchmark(bench);
    benchmark.waitForFirstPicture();
    QJsonObject result{{"first_picture_seconds", sinceLaunch.seconds()}};
    benchmark.measurePlaying(seconds, result);
    // Before any drawing, as an autosave would count as load.
    result["paused_core_share"] = benchmark.pausedLoad();
    const Trial headless = benchmark.headlessTrial();
    result["headless_computed_cell_updates_per_second"] = headless.computedRate();
    result["headless_cell_updates_per_second"] = headless.totalRate();
    // A picture from an orbit cannot be drawn on.
    if (bench.document.view().orbit) {
        result["turning_frames_per_second"] = benchmark.turningRate(seconds);
    } else {
        bench.document.runner().play();
        benchmark.measureInput(result);
    }

    const Size grid = bench.document.whole().size();
    QJsonArray sides;
    for (const Index side :
         !bench.document.hasStates() && bench.document.model().traits().hasEvenSteps()
             ? bench.document.model().sides()
             : std::vector{grid.width, grid.height}) {
        sides << qint64{side};
    }
    result["size"] = sides;
    result["window"] =
        QJsonArray{bench.window->window()->width(), bench.window->window()->height()};
    return result;
}

} // namespace tessera
