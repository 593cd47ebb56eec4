#include "desktop/dialogs/capture_dialog.h"

#include "desktop/widgets/controls.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QPushButton>
#include <QSettings>
#include <QSpinBox>
#include <QStandardItemModel>

namespace tessera {
namespace {

constexpr auto kCaptureFolderKey = "record/folder";
constexpr auto kAutomaticSize = "Automatic";

enum class Area { View, Grid, Selection };

/// A path in the folder that nothing has yet.
QString unusedPath(const QDir& folder, const QString& stem, const QString& extension) {
    QString name = stem + extension;
    for (int number = 2; folder.exists(name); ++number) {
        name = QString("%1-%2%3").arg(stem, QString::number(number), extension);
    }
    return folder.filePath(name);
}

QSpinBox* numberField(int most, int value) {
    auto* field = new QSpinBox;
    field->setRange(1, most);
    field->setValue(value);
    return field;
}

} // namespace

CaptureDialog::CaptureDialog(QWidget* parent, Document& document, const Canvas& canvas,
                             Purpose purpose)
    : FormDialog(parent, purpose == Purpose::Image ? "Save Image" : "Start Recording",
                 purpose == Purpose::Image ? "Save" : "Record"),
      document_(document), canvas_(canvas), purpose_(purpose), path_(new QLineEdit),
      area_(new QComboBox), size_(new QComboBox), caption_(new QCheckBox("Show the ge&neration")) {
    if (purpose == Purpose::Recording) {
        addFormats();
    }
    addPathRow();
    area_->addItems({"The view", document.status().model->isEndless()
                                     ? "The pattern, with room around it"
                                     : "The whole grid"});
    if (!document.selection().empty()) {
        area_->addItem("The selection");
        area_->setCurrentIndex(static_cast<int>(Area::Selection));
    }
    size_->setEditable(true);
    size_->setCompleter(nullptr);
    size_->addItems({kAutomaticSize, "640x480", "1280x720", "1920x1080", "3840x2160"});
    addRow("&Area", "area", area_);
    addRow("&Pixels", "size", size_);
    if (purpose == Purpose::Recording) {
        every_ = numberField(std::numeric_limits<int>::max(), 1);
        rate_ = numberField(kFrameRateLimit, Recording{}.framesPerSecond);
        addRow("&Generations a frame", "every", every_);
        addRow("Frames a &second", "rate", rate_);
    }
    addRow({}, "caption", caption_);
    connect(area_, &QComboBox::currentIndexChanged, this, &CaptureDialog::advise);
    connect(size_, &QComboBox::currentTextChanged, this, &CaptureDialog::advise);
    advise();
}

void CaptureDialog::addFormats() {
    format_ = new QComboBox;
    format_->addItem("MP4 video", ".mp4");
    format_->addItem("WebM video", ".webm");
    format_->addItem("Animated GIF", ".gif");
    format_->addItem("Lossless video (FFV1)", ".mkv");
    format_->addItem("Folder of PNG frames", QString());
    if (!canEncodeVideo()) {
        format_->setCurrentIndex(format_->count() - 1);
        for (int row = 0; row < format_->count() - 1; ++row) {
            format_->setItemText(row, format_->itemText(row) + " (needs ffmpeg)");
            qobject_cast<QStandardItemModel*>(format_->model())->item(row)->setEnabled(false);
        }
    }
    addRow("&Format", "format", format_);
    connect(format_, &QComboBox::currentIndexChanged, this, [this] {
        const QFileInfo old(path_->text());
        path_->setText(unusedPath(old.dir(), old.completeBaseName(), extension()));
    });
}

void CaptureDialog::addPathRow() {
    const QString stem =
        QFileInfo(document_.title()).completeBaseName().toLower().replace(' ', '-');
    path_->setObjectName("path");
    path_->setText(unusedPath(QSettings().value(kCaptureFolderKey, QDir::homePath()).toString(),
                              stem, extension()));
    auto* browse = new QPushButton("&Browse…");
    browse->setAutoDefault(false);
    connect(browse, &QPushButton::clicked, this, &CaptureDialog::browse);
    auto* row = new QHBoxLayout;
    row->addWidget(path_, 1);
    row->addWidget(browse);
    addRow("Save to", row);
}

QString CaptureDialog::extension() const {
    return format_ != nullptr ? format_->currentData().toString() : ".png";
}

void CaptureDialog::browse() {
    const QString path =
        extension().isEmpty()
            ? QFileDialog::getExistingDirectory(this, "Folder for the Frames", path_->text())
            : QFileDialog::getSaveFileName(this, windowTitle(), path_->text(), "*" + extension(),
                                           nullptr, QFileDialog::DontConfirmOverwrite);
    if (!path.isEmpty()) {
        path_->setText(path);
    }
}

Shot CaptureDialog::shot() const {
    const Region whole = document_.whole();
    const Index room = std::max({whole.width() / 4, whole.height() / 4, Index{16}});
    const std::array areas{canvas_.camera().viewport().cells(), whole.grown(room),
                           document_.selection()};
    Shot result{.region = areas.at(area_->currentIndex()).intersected(document_.bounds()),
                .palette = canvas_.appearance().palette,
                .caption = caption_->isChecked(),
                .states = canvas_.colouring().styles(),
                .field = !document_.hasStates() ? std::optional(document_.view()) : std::nullopt};
    result.lens = document_.lens();
    if (size_->currentText().trimmed().compare(kAutomaticSize, Qt::CaseInsensitive) != 0) {
        result.size = parseSize(size_->currentText().toStdString());
    }
    result.size = pictureSize(result);
    return result;
}

void CaptureDialog::advise() {
    try {
        const Shot planned = shot();
        setNote(qt(formatSize(planned.region.size()) + " cells in " +
                   formatSize(pictureSize(planned)) + " pixels, in the current colours."));
    } catch (const InputError& error) {
        setNote(sentence(error.what()));
    }
}

void CaptureDialog::apply() {
    const Shot planned = shot();
    QString path = path_->text().trimmed();
    if (path.isEmpty()) {
        throw InputError("choose where to save it");
    }
    if (path.startsWith("~/")) {
        path.replace(0, 1, QDir::homePath());
    }
    if (extension().isEmpty()) {
        path += path.endsWith('/') ? "" : "/";
    } else if (!path.endsWith(extension(), Qt::CaseInsensitive) &&
               (format_ == nullptr || QFileInfo(path).suffix().isEmpty())) {
        path += extension();
    }
    const QFileInfo target(QDir::cleanPath(path));
    if (!target.dir().exists()) {
        throw InputError("there is no folder " + target.path().toStdString());
    }
    if (target.isFile() && askUser(this, "Replace " + target.fileName() + "?",
                                   "A file of that name exists.", {"Replace", "Cancel"}) != 0) {
        throw InputError("choose another name");
    }
    QSettings().setValue(kCaptureFolderKey, target.absolutePath());

    if (purpose_ == Purpose::Image) {
        document_.runner().post("save the image", [planned, file = path.toStdString()](
                                                      Session& session, const Progress&) {
            saveImage(session.simulation(),
                      session.timeline().model()->frameOf(planned.field.value_or(FieldView{})),
                      planned, file);
            session.notify("saved " + file);
        });
        return;
    }
    const Recording recording{path.toStdString(), planned, every_->value(), rate_->value()};
    // Throws here, while the name can still be corrected.
    recordingFormatOf(recording.path);
    document_.runner().post("record", [recording](Session& session, const Progress&) {
        session.startRecording(recording);
    });
}

} // namespace tessera
