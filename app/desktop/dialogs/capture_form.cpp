#include "desktop/dialogs/capture_form.h"

#include "desktop/widgets/controls.h"

#include <QComboBox>
#include <QFileDialog>
#include <QHBoxLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QSettings>
#include <QSpinBox>
#include <QStandardItemModel>

namespace tessera {
namespace {

constexpr auto kCaptureFolderKey = "record/folder";

/// A path in the folder that nothing has yet.
QString unusedPath(const QDir& folder, const QString& stem, const QString& extension) {
    QString name = stem + extension;
    for (int number = 2; folder.exists(name); ++number) {
        name = QString("%1-%2%3").arg(stem, QString::number(number), extension);
    }
    return folder.filePath(name);
}

} // namespace

CaptureForm::CaptureForm(QWidget* parent, const QString& heading, const QString& verb,
                         const QString& title, bool isFilm)
    : FormDialog(parent, heading, verb), path_(new QLineEdit), isFilm_(isFilm),
      format_(new QComboBox) {
    if (isFilm) {
        addFilmFormats();
    } else {
        format_->addItem("Picture (PNG)", ".png");
        for (const QString extension : {".png", ".svg", ".pdf"}) {
            format_->addItem("Figure with axes (" + extension.mid(1).toUpper() + ')', extension);
        }
    }
    addRow("&Format", "format", format_);
    connect(format_, &QComboBox::currentIndexChanged, this, [this] {
        const QFileInfo old(path_->text());
        path_->setText(unusedPath(old.dir(), old.completeBaseName(), extension()));
    });
    const QString stem = QFileInfo(title).completeBaseName().toLower().replace(' ', '-');
    path_->setObjectName("path");
    path_->setText(unusedPath(QSettings().value(kCaptureFolderKey, QDir::homePath()).toString(),
                              stem, extension()));
    auto* browse = new QPushButton("&Browse…");
    browse->setAutoDefault(false);
    connect(browse, &QPushButton::clicked, this, &CaptureForm::browse);
    auto* row = new QHBoxLayout;
    row->addWidget(path_, 1);
    row->addWidget(browse);
    addRow("Save to", row);
}

QComboBox* CaptureForm::addSizes(const QStringList& sizes) {
    QComboBox* choice = editableChoice(sizes, sizes.first());
    addRow("&Pixels", "size", choice);
    return choice;
}

QSpinBox* CaptureForm::addNumber(const QString& label, const QString& name, int most, int value) {
    auto* field = new QSpinBox;
    field->setRange(1, most);
    field->setValue(value);
    addRow(label, name, field);
    return field;
}

void CaptureForm::addFilmFormats() {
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
}

bool CaptureForm::wantsFigure() const {
    return !isFilm_ && format_->currentIndex() > 0;
}

void CaptureForm::preferFigure() {
    format_->setCurrentIndex(1);
}

QString CaptureForm::extension() const {
    return format_->currentData().toString();
}

void CaptureForm::browse() {
    const QString path =
        extension().isEmpty()
            ? QFileDialog::getExistingDirectory(this, "Folder for the Frames", path_->text())
            : QFileDialog::getSaveFileName(this, windowTitle(), path_->text(), "*" + extension(),
                                           nullptr, QFileDialog::DontConfirmOverwrite);
    if (!path.isEmpty()) {
        path_->setText(path);
    }
}

std::string CaptureForm::confirmedPath() {
    QString path = path_->text().trimmed();
    if (path.isEmpty()) {
        throw InputError("choose where to save it");
    }
    if (path.startsWith("~/")) {
        path.replace(0, 1, QDir::homePath());
    }
    if (const int typed = format_->findData('.' + QFileInfo(path).suffix().toLower());
        !isFilm_ && typed >= 0 && format_->itemData(typed) != extension()) {
        const QSignalBlocker blocker(format_);
        format_->setCurrentIndex(std::max(1, typed));
    }
    if (extension().isEmpty()) {
        path += path.endsWith('/') ? "" : "/";
    } else if (!path.endsWith(extension(), Qt::CaseInsensitive) &&
               (!isFilm_ || QFileInfo(path).suffix().isEmpty())) {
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

    if (isFilm_) { // Throws here, while the name can still be corrected.
        recordingFormatOf(path.toStdString());
    }
    return path.toStdString();
}

} // namespace tessera
