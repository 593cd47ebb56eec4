#pragma once

#include <QDialog>

#include <QDialogButtonBox>
#include <functional>

class QFormLayout;
class QLabel;

namespace tessera {

/// A form that stays open, and says why, for as long as `apply` throws an Error.
class FormDialog : public QDialog {
public:
    FormDialog(QWidget* parent, const QString& title, const QString& verb);

    void accept() override;

protected:
    virtual void apply() = 0;

    QFormLayout& form() { return *form_; }
    void addRow(const QString& label, const QString& name, QWidget* field);
    void addRow(const QString& label, QLayout* fields);
    /// Advice under the form, until an error takes its place.
    void setNote(const QString& text);

private:
    void say(const QString& text, QPalette::ColorRole role);

    QFormLayout* form_;
    QLabel* note_;
};

/// Deletes the dialog once it closes.
void openDialog(QDialog* dialog);

/// Shows a plain text that can be copied.
QDialog* makeTextDialog(QWidget* parent, const QString& title, const QString& text,
                        const QString& placeholder);

/// A row with a Close button, to which others can be added.
QDialogButtonBox* closingButtons(QDialog& dialog);

/// As large as wanted, or as fits the screen.
void resizeWithin(QDialog& dialog, QSize wanted);

} // namespace tessera
