#include "desktop/menus/record_menu.h"

#include "base/text.h"
#include "desktop/view/overlay.h"
#include "desktop/widgets/controls.h"
#include "desktop/widgets/icons.h"

#include <QClipboard>
#include <QGuiApplication>
#include <fmt/format.h>

namespace tessera {

RecordMenu::RecordMenu(const Workbench& bench)
    : QMenu("Rec&ord", bench.window), bench_(bench),
      record_(addCommand(*this, "record", "Start or Stop &Recording", "Ctrl+Shift+R", [this] {
          if (isRecording_) {
              bench_.document.runner().post(
                  "finish the recording",
                  [](Session& session, const Progress&) { session.stopRecording(); });
          } else {
              ask(CaptureDialog::Purpose::Recording);
          }
      })) {
    addCommand(*this, "film", "&Export a Stretch…", "Ctrl+Shift+E",
               [this] { ask(CaptureDialog::Purpose::Stretch); });
    addCommand(*this, "image", "Save &Image…", "Ctrl+I",
               [this] { ask(CaptureDialog::Purpose::Image); });
    addSeparator();
    addKeyframeCommands();

    connect(&bench.document, &Document::updated, this, &RecordMenu::refresh);
    connect(&bench.canvas, &Canvas::shotChanged, this, &RecordMenu::aim);
    bench.canvas.addOverlay([this](QPainter& painter, const Frame& frame) {
        if (const std::optional<CapturePlan> plan =
                previewed_ || !isRecording_ ? previewed_ : running_;
            plan &&
            (plan->area == CapturePlan::Area::View || plan->lens == bench_.document.lens())) {
            paintOutline(painter, bench_.canvas.camera(), plan->poseIn(bench_, frame.generation),
                         bench_.canvas.devicePixelRatioF());
        }
    });
    record_->setText("Start &Recording…");
}

void RecordMenu::addKeyframeCommands() {
    Storyboard& storyboard = bench_.storyboard;
    addCommand(*this, "keyframe", "Add a &Keyframe", "Shift+K", [this] {
        bench_.storyboard.add({bench_.document.status().generation, bench_.canvas.camera().pose()});
    });
    const QList<QAction*> needKeyframes{
        addCommand(*this, "copy-keyframes", "Copy Keyframes as &Options", "",
                   [&storyboard] {
                       QStringList options;
                       for (const auto& [generation, pose] : storyboard.keyframes()) {
                           const Region cells = pose.cells();
                           options
                               << qt(fmt::format("--keyframe {}:{},{},{}", generation.digits(),
                                                 cells.left, cells.top, formatSize(cells.size())));
                       }
                       QGuiApplication::clipboard()->setText(options.join(' '));
                   }),
        addCommand(*this, "clear-keyframes", "&Clear Keyframes", "",
                   [&storyboard] { storyboard.clear(); })};
    const auto enable = [needKeyframes, &storyboard] {
        for (QAction* action : needKeyframes) {
            action->setEnabled(!storyboard.keyframes().empty());
        }
    };
    enable();
    connect(&storyboard, &Storyboard::changed, this, enable);
}

void RecordMenu::ask(CaptureDialog::Purpose purpose) {
    auto* dialog = new CaptureDialog(bench_, purpose);
    const auto preview = [this](const std::optional<CapturePlan>& plan) {
        previewed_ = plan;
        bench_.canvas.update();
    };
    preview(dialog->plan());
    connect(dialog, &CaptureDialog::planChanged, this,
            [preview, dialog] { preview(dialog->plan()); });
    connect(dialog, &QDialog::finished, this, [preview] { preview(std::nullopt); });
    connect(dialog, &CaptureDialog::started, this,
            [this](const CapturePlan& plan) { running_ = plan; });
    openDialog(dialog);
}

void RecordMenu::aim() {
    if (running_) {
        bench_.document.runner().post(
            "record", [shot = running_->shotOf(bench_)](Session& session, const Progress&) {
                session.aimRecording(shot);
            });
    }
}

void RecordMenu::refresh() {
    const bool isRecording = bench_.document.status().recordedFrames.has_value();
    if (std::exchange(isRecording_, isRecording) != isRecording) {
        record_->setText(isRecording ? "Stop &Recording" : "Start &Recording…");
        record_->setIcon(themedIcon(isRecording ? "stop" : "record"));
        running_ = isRecording ? running_ : std::nullopt;
        bench_.canvas.update();
    }
}

} // namespace tessera
