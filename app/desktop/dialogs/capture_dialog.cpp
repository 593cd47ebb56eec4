#include "desktop/dialogs/capture_dialog.h"

#include "base/text.h"
#include "desktop/widgets/controls.h"
#include "options/command_line.h"
#include "picture/charts/figure.h"
#include "picture/framing.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QSpinBox>
#include <fmt/format.h>

namespace tessera {
namespace {

constexpr auto kAutomaticSize = "Automatic";
constexpr std::array kCaptureHeadings{"Start Recording", "Export a Stretch", "Save Image"};
constexpr std::array kCaptureVerbs{"Record", "Export", "Save"};

enum AreaChoice { TheView, TheGrid, TheSelection, TheKeyframes };

BigCount generationIn(const QLineEdit& field) {
    return parseGeneration(field.text().remove(',').remove(' ').toStdString());
}

} // namespace

CaptureDialog::CaptureDialog(const Workbench& bench, Purpose purpose)
    : CaptureForm(bench.window, kCaptureHeadings.at(static_cast<std::size_t>(purpose)),
                  kCaptureVerbs.at(static_cast<std::size_t>(purpose)), bench.document.title(),
                  purpose != Purpose::Image),
      bench_(bench), purpose_(purpose), area_(new QComboBox),
      caption_(new QCheckBox(bench.document.status().summary.time ? "Show the ti&me"
                                                                  : "Show the ge&neration")) {
    addAreas();
    size_ = addSizes({kAutomaticSize, "640x480", "1280x720", "1920x1080", "3840x2160"});
    if (purpose != Purpose::Image) {
        addPace();
    }
    addRow({}, "caption", caption_);
    if (purpose == Purpose::Image && bench.document.status().summary.time) {
        preferFigure();
    }
    connect(formatChoice(), &QComboBox::currentIndexChanged, this, &CaptureDialog::advise);
    connect(area_, &QComboBox::currentIndexChanged, this, &CaptureDialog::advise);
    connect(size_, &QComboBox::currentTextChanged, this, &CaptureDialog::advise);
    advise();
}

void CaptureDialog::addAreas() {
    area_->addItem(purpose_ == Purpose::Recording ? "The view, as you move it" : "The view",
                   TheView);
    area_->addItem(bench_.document.model().isEndless() ? "The pattern, with room around it"
                                                       : "The whole grid",
                   TheGrid);
    if (!bench_.document.selection().empty()) {
        area_->addItem("The selection", TheSelection);
    }
    if (!bench_.storyboard.keyframes().empty() && purpose_ != Purpose::Image) {
        area_->addItem("The camera's keyframes", TheKeyframes);
    }
    area_->setCurrentIndex(area_->count() > 2 ? area_->count() - 1 : 0);
    addRow("&Area", "area", area_);
}

void CaptureDialog::addPace() {
    const Status& status = bench_.document.status();
    const std::vector<Keyframe>& keyframes = bench_.storyboard.keyframes();
    const Storyboard::Stretch usual =
        keyframes.size() > 1
            ? Storyboard::Stretch(std::max(keyframes.front().generation, status.chronicle->first),
                                  keyframes.back().generation)
            : Storyboard::Stretch(status.chronicle->first,
                                  std::max(status.lastGeneration, status.chronicle->first + 1));
    const auto [first, last] = bench_.storyboard.stretch().value_or(usual);
    length_ = new QComboBox;
    from_ = new QLineEdit(qt(first.digits()));
    to_ = new QLineEdit(purpose_ == Purpose::Stretch ? qt(last.digits()) : "100");
    if (purpose_ == Purpose::Recording) {
        length_->addItem("Until I stop it", static_cast<int>(Length::Open));
    }
    length_->addItem(purpose_ == Purpose::Stretch ? "A stretch of the timeline"
                                                  : "A number of generations",
                     static_cast<int>(Length::Generations));
    if (bench_.document.model().as<Identifiable>() != nullptr) {
        length_->addItem("One period, so that it loops", static_cast<int>(Length::Period));
    }
    addRow("&Length", "length", length_);
    addRow("F&rom generation", "from", from_);
    addRow(purpose_ == Purpose::Stretch ? "&To generation" : "S&top after", "to", to_);
    // A long stretch starts with a film of some seconds, and not of hours.
    constexpr Index kUsualFrames = 600;
    const Index generations = purpose_ == Purpose::Stretch ? (last - first).clamped() : 0;
    constexpr int kMost = std::numeric_limits<int>::max();
    every_ = addNumber("&Generations a frame", "every", kMost,
                       static_cast<int>(std::clamp<Index>(generations / kUsualFrames, 1, kMost)));
    hold_ = addNumber("Frames to &hold each", "hold", kHoldLimit, 1);

    hold_->setToolTip("More than one lets the camera glide over a slow pattern");
    rate_ = addNumber("Frames a &second", "rate", kFrameRateLimit, Recording{}.framesPerSecond);
    connect(length_, &QComboBox::currentIndexChanged, this, &CaptureDialog::advise);
    for (QLineEdit* field : {from_, to_}) {
        connect(field, &QLineEdit::textChanged, this, &CaptureDialog::advise);
    }
    for (QSpinBox* field : {every_, hold_, rate_}) {
        connect(field, &QSpinBox::valueChanged, this, &CaptureDialog::advise);
    }
}

CaptureDialog::Length CaptureDialog::length() const {
    return length_ != nullptr ? static_cast<Length>(length_->currentData().toInt()) : Length::Open;
}

bool CaptureDialog::isSizeAutomatic() const {
    return size_->currentText().trimmed().compare(kAutomaticSize, Qt::CaseInsensitive) == 0;
}

CapturePlan CaptureDialog::checkedPlan() const {
    const Document& document = bench_.document;
    const int choice = area_->currentData().toInt();
    const Region whole = document.whole();
    const Index room = std::max({whole.width() / 4, whole.height() / 4, Index{16}});
    const bool isFixed = choice == TheGrid || choice == TheSelection;
    const CapturePlan::Area moving =
        choice == TheView ? CapturePlan::Area::View : CapturePlan::Area::Keyframes;
    const Region region = (choice == TheSelection ? document.selection() : whole.grown(room))
                              .intersected(document.bounds());
    const Size view = bench_.canvas.camera().viewSize();
    std::optional<Size> size = isFixed
                                   ? std::nullopt
                                   : std::optional(Size{std::min(view.width, kPictureSideLimit),
                                                        std::min(view.height, kPictureSideLimit)});
    if (!isSizeAutomatic()) {
        size = parseSize(size_->currentText().toStdString());
    }
    return {isFixed ? CapturePlan::Area::Fixed : moving, region, document.lens(),
            pictureSize({region, size}), caption_->isChecked()};
}

std::optional<CapturePlan> CaptureDialog::plan() const try {
    return checkedPlan();
} catch (const InputError&) {
    return std::nullopt;
}

Storyboard::Stretch CaptureDialog::stretch() const {
    const BigCount first = purpose_ == Purpose::Stretch ? generationIn(*from_) : 0;
    const BigCount last = generationIn(*to_);
    if (const BigCount& start = bench_.document.status().chronicle->first;
        purpose_ == Purpose::Stretch && first < start) {
        throw InputError("the timeline begins at generation " + formatCount(start));
    }
    if (last < first || last - first > BigCount(every_->value()) * 1'000'000'000) {
        throw InputError(last < first ? "the stretch must not end before it begins"
                                      : "that would be over a billion frames");
    }
    return {first, last};
}

void CaptureDialog::advise() {
    if (length_ != nullptr) {
        form().setRowVisible(from_,
                             length() == Length::Generations && purpose_ == Purpose::Stretch);
        form().setRowVisible(to_, length() == Length::Generations);
    }
    try {
        const CapturePlan planned = checkedPlan();
        const Size cells =
            planned.poseIn(bench_, bench_.document.status().generation).cells().size();
        // A picture from an orbit has no cells of its own.
        std::string note =
            fmt::format("{}{} pixels, as they look in the window.",
                        bench_.document.view().orbit ? "" : formatSize(cells) + " cells in ",
                        formatSize(planned.size));
        form().setRowVisible(caption_, !wantsFigure());
        if (wantsFigure()) {
            note = "With axes, any colour bar, and the time or generation.";
        }
        if (length() == Length::Generations) {
            const auto [first, last] = stretch();
            const Index frames = ((last - first).clamped() / every_->value() + 1) * hold_->value();
            note += fmt::format(" {}, or {:.1f} s.", formatCount(frames, "frame"),
                                shareOf(frames, rate_->value()));
        }
        setNote(qt(note));
    } catch (const InputError& error) {
        setNote(sentence(error.what()));
    }
    emit planChanged();
}

void CaptureDialog::apply() {
    const CapturePlan planned = checkedPlan();
    const auto [first, last] = length() == Length::Generations ? stretch() : Storyboard::Stretch();
    Recording recording{confirmedPath(), planned.shotOf(bench_)};
    Runner& runner = bench_.document.runner();
    if (purpose_ == Purpose::Image) {
        recording.shot.glow = bench_.canvas.glow();
        if (wantsFigure() && isSizeAutomatic()) {
            recording.shot.size.reset();
        }
        return runner.post("save the image", [recording,
                                              save = wantsFigure() ? saveFigure : saveImage](
                                                 Session& session, const Progress&) {
            save(session.simulation(),
                 session.timeline().model()->frameOf(recording.shot.field.value_or(FieldView{})),
                 recording.shot, recording.path);
            session.notify("saved " + recording.path.string());
        });
    }
    recording.every = every_->value();
    recording.hold = hold_->value();
    recording.framesPerSecond = rate_->value();
    if (length() == Length::Period) {
        return recordOnePeriod(recording);
    }
    if (length() == Length::Generations) {
        recording.length = (last - first).clamped() / recording.every + 1;
    }
    if (purpose_ == Purpose::Stretch) {
        recording.shot.fits = planned.area == CapturePlan::Area::View &&
                              bench_.follower.mode() == Follower::Mode::Fit;
        return runner.post("export the stretch",
                           [recording, from = first](Session& session, const Progress& progress) {
                               session.recordFrom(from, recording, progress);
                           });
    }
    recording.shot.glow = bench_.canvas.glow();
    runner.post("record", [recording](Session& session, const Progress&) {
        session.startRecording(recording);
    });
    emit started(planned);
}

void CaptureDialog::recordOnePeriod(const Recording& recording) {
    bench_.document.runner().post(
        "record one period", [recording, identify = bench_.document.identifying()](
                                 Session& session, const Progress& progress) {
            const BigCount now = session.simulation().generation();
            Recording loop = recording;
            loop.loopOver(identify(session, progress), *session.timeline().model(), now);
            session.recordFrom(now, loop, progress);
        });
}

} // namespace tessera
