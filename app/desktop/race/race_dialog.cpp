#include "desktop/race/race_dialog.h"

#include "base/text.h"
#include "desktop/dialogs/capture_form.h"
#include "desktop/race/race_view.h"
#include "desktop/widgets/controls.h"
#include "desktop/widgets/icons.h"
#include "desktop/widgets/theme.h"
#include "distribute/backends.h"
#include "session/state_copy.h"

#include <QCheckBox>
#include <QHBoxLayout>
#include <QPushButton>
#include <QShortcut>
#include <QSpinBox>
#include <QTimer>

namespace tessera {
namespace {

class RaceRecordingForm final : public CaptureForm {
public:
    RaceRecordingForm(QWidget* parent, const QString& title, std::function<void(Recording)> start)
        : CaptureForm(parent, "Record the Race", "Record", title + " race", true),
          start_(std::move(start)), size_(addSizes({"1280x720", "1920x1080", "3840x2160"})),
          rate_(
              addNumber("Frames a &second", "rate", kFrameRateLimit, Recording{}.framesPerSecond)) {
        setNote("The race starts again, and the film plays at its true pace. Encoding is not "
                "counted in any lane's time, but it does use the processor.");
    }

private:
    void apply() override {
        const Size size =
            pictureSize({Region::centred({1, 1}), parseSize(size_->currentText().toStdString())});
        start_(
            {.path = confirmedPath(), .shot = {.size = size}, .framesPerSecond = rate_->value()});
    }

    std::function<void(Recording)> start_;
    QComboBox* size_;
    QSpinBox* rate_;
};

class RaceDialog final : public QDialog {
public:
    RaceDialog(const Workbench& bench, Scenario start)
        : QDialog(bench.window), bench_(bench), start_(std::move(start)),
          view_(new RaceView(bench.canvas.shot(), bench.canvas.appearance(),
                             bench.canvas.colouring(), bench.canvas.residence())) {
        constexpr int kFrameMilliseconds = 16;
        setWindowTitle("Race");
        auto* layout = new QVBoxLayout(this);
        addEntrants();
        layout->addWidget(choices_);
        layout->addWidget(view_, 1);
        layout->addLayout(makeButtons());
        resizeWithin(*this, bench.window->window()->size());
        view_->setFocus();
        connect(view_, &GridSurface::failed, note_, &QLabel::setText);
        timer_.callOnTimeout(this, &RaceDialog::refresh);
        timer_.setTimerType(Qt::PreciseTimer);
        timer_.start(kFrameMilliseconds);
        restart();
    }

    /// A recording is finished first, so that its fate is not missed.
    void done(int result) override {
        isClosing_ = race_ != nullptr && race_->standings().recordedFrames;
        isClosing_ ? race_->stopRecording() : QDialog::done(result);
    }

private:
    void addEntrants() {
        auto* row = new QHBoxLayout(choices_);
        row->setContentsMargins({});
        const bool hasGpu = describe(Backend::Cuda).available;
        for (const Backend backend : kBackends) {
            const BackendInfo info = describe(backend, bench_.document.status().execution);
            QCheckBox* box = entrants_[backend] = new QCheckBox(backendTitle(backend));
            box->setObjectName("enter-" + qt(nameOf(backend)));
            box->setIcon(dotIcon(backendColour(backend)));
            box->setToolTip(qt(rowOf(backend).about) + '\n' + sentence(info.detail));
            box->setEnabled(info.available);
            box->setChecked(info.available && rowOf(backend).isDevice &&
                            (backend != Backend::Reference || !hasGpu));
            box->setFocusPolicy(Qt::TabFocus);
            connect(box, &QCheckBox::clicked, this, [this] { restart(); });
            row->addWidget(box);
        }
        row->addStretch();
    }

    QLayout* makeButtons() {
        auto* row = new QHBoxLayout;
        const auto add = [&](QPushButton* button, const std::function<void()>& run) {
            button->setAutoDefault(false);
            button->setFocusPolicy(Qt::TabFocus);
            connect(button, &QPushButton::clicked, this, run);
            row->addWidget(button);
        };
        add(pause_, [this] {
            if (race_) {
                race_->setRunning(!race_->standings().running);
            }
        });
        add(again_, [this] { restart(); });
        add(record_, [this] { toggleRecording(); });
        takeSpareRoom(*note_);
        row->addWidget(note_, 1);
        add(new QPushButton("Close"), [this] { reject(); });
        auto* returnKey = new QShortcut(this);
        returnKey->setKeys({Qt::Key_Return, Qt::Key_Enter});
        connect(returnKey, &QShortcut::activated, pause_, &QPushButton::click);
        return row;
    }

    void restart(const std::optional<Recording>& recording = {}) {
        const Status& status = bench_.document.status();
        std::vector<Backend> backends;
        for (const auto& [backend, box] : entrants_) {
            backends.insert(backends.end(), box->isChecked() ? 1 : 0, backend);
        }
        const BenchmarkSettings settings{.executions =
                                             executionsFor(backends, {}, status.execution),
                                         .algorithm = status.running.algorithm};
        std::vector<Execution> executions = settings.executions;
        for (Execution& execution : executions) {
            execution = onCommonAlgorithm(*start_.model, settings, execution);
        }
        std::shared_ptr<Race> race =
            executions.empty() ? nullptr : std::make_shared<Race>(start_, executions, recording);
        race_ = race.get();
        view_->watch(std::move(race));
        note_->clear();
    }

    void toggleRecording() {
        if (race_ != nullptr && race_->standings().recordedFrames) {
            return race_->stopRecording();
        }
        openDialog(
            new RaceRecordingForm(this, bench_.document.title(), [this](Recording recording) {
                const std::optional<Size> size = recording.shot.size;
                recording.shot = view_->shot();
                recording.shot.size = size;
                restart(recording);
            }));
    }

    void refresh() {
        if (race_ == nullptr) {
            return;
        }
        const Standings standings = race_->standings();
        const bool isRecording = standings.recordedFrames.has_value();
        pause_->setText(standings.running ? "&Pause" : "&Play");
        record_->setText(isRecording ? "Stop &Recording" : "&Record…");
        again_->setEnabled(!isRecording);
        choices_->setEnabled(!isRecording);
        if (isRecording) {
            note_->setText(qt("● Recording: " + formatCount(*standings.recordedFrames, "frame")));
        }
        for (const std::string& notice : race_->takeNotices()) {
            note_->setText(sentence(notice));
            bench_.document.notify(Notice::Kind::Information, qt(notice));
        }
        if (race_->takeNews()) {
            view_->update();
        }
        if (isClosing_ && !isRecording) {
            reject();
        }
    }

    Workbench bench_;
    Scenario start_;
    RaceView* view_;
    /// The view owns it. Null while no backend is entered.
    Race* race_ = nullptr;
    std::map<Backend, QCheckBox*> entrants_;
    QWidget* choices_ = new QWidget;
    QPushButton* pause_ = new QPushButton("&Pause");
    QPushButton* again_ = new QPushButton("&Start Again");
    QPushButton* record_ = new QPushButton("&Record…");
    QLabel* note_ = plainLabel("race-note");
    QTimer timer_;
    bool isClosing_ = false;
};

} // namespace

void startRace(const Workbench& bench) {
    bench.pauseEveryTab();
    const auto copy = [](Session& session, const Progress&) {
        // A system that has halted has no more steps to time.
        const std::shared_ptr<const Model>& model = session.timeline().model();
        return session.simulation().hasStopped()
                   ? startOf(model)
                   : takeSnapshot(model, session.simulation()).value();
    };
    bench.document.ask("start a race", copy, [bench](const Scenario& start) {
        openDialog(new RaceDialog(bench, start));
    });
}

} // namespace tessera
