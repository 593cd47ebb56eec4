#pragma once

#include "desktop/dialogs/form_dialog.h"
#include "picture/recording.h"

class QComboBox;
class QLineEdit;
class QSpinBox;

namespace tessera {

/// The part of a form that asks where to save a picture or a recording, and at what size.
class CaptureForm : public FormDialog {
protected:
    /// `title` is the document's, for the file's name.
    CaptureForm(QWidget* parent, const QString& heading, const QString& verb, const QString& title,
                bool isFilm);

    /// These two add their rows to the form.
    QComboBox* addSizes(const QStringList& sizes);
    QSpinBox* addNumber(const QString& label, const QString& name, int most, int value);

    /// Asks before a file is replaced. Throws InputError unless the place will do.
    std::string confirmedPath();

    /// Whether an image is to have axes. It needs `confirmedPath` first, since a typed ending
    /// counts.
    bool wantsFigure() const;
    const QComboBox* formatChoice() const { return format_; }
    void preferFigure();

private:
    void addFilmFormats();
    /// The chosen format's extension, or nothing for a folder.
    QString extension() const;
    void browse();

    QLineEdit* path_;
    bool isFilm_;
    QComboBox* format_;
};

} // namespace tessera
