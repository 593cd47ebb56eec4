#include "desktop/dialogs/form_dialog.h"

#include "base/errors.h"
#include "desktop/widgets/controls.h"

#include <QDialogButtonBox>
#include <QFontDatabase>
#include <QFormLayout>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QScreen>

namespace tessera {

FormDialog::FormDialog(QWidget* parent, const QString& title, const QString& verb)
    : QDialog(parent), form_(new QFormLayout), note_(faintLabel("note")) {
    setWindowTitle(title);
    setMinimumWidth(440);
    note_->setWordWrap(true);
    // A long rule has no place to break, and must not widen the dialog.
    note_->setMinimumWidth(1);
    note_->setAlignment(Qt::AlignTop);
    note_->setMinimumHeight(3 * fontMetrics().height());

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton* accept = buttons->addButton(verb, QDialogButtonBox::AcceptRole);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

    auto* layout = new QVBoxLayout(this);
    layout->addLayout(form_);
    layout->addWidget(note_, 1);
    layout->addWidget(buttons);
    // Only counts once the button is in the dialog.
    accept->setDefault(true);
}

void FormDialog::accept() {
    try {
        apply();
        QDialog::accept();
    } catch (const Error& error) {
        say(sentence(error.what()), QPalette::BrightText);
    }
}

void FormDialog::addRow(const QString& label, const QString& name, QWidget* field) {
    field->setObjectName(name);
    form_->addRow(label, field);
    if (focusWidget() == nullptr) {
        field->setFocus();
    }
}

void FormDialog::addRow(const QString& label, QLayout* fields) {
    form_->addRow(label, fields);
}

void FormDialog::setNote(const QString& text) {
    say(text, QPalette::PlaceholderText);
}

void FormDialog::say(const QString& text, QPalette::ColorRole role) {
    note_->setForegroundRole(role);
    note_->setText(text);
    if (isVisible()) {
        resize(width(), std::max(height(), layout()->totalHeightForWidth(width())));
    }
}

void openDialog(QDialog* dialog) {
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->open();
}

QDialog* makeTextDialog(QWidget* parent, const QString& title, const QString& text,
                        const QString& placeholder) {
    auto* dialog = new QDialog(parent);
    dialog->setWindowTitle(title);
    dialog->resize(760, 420);
    auto* page = new QPlainTextEdit(text);
    page->setObjectName("plain-text");
    page->setReadOnly(true);
    page->setPlaceholderText(placeholder);
    page->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    auto* layout = new QVBoxLayout(dialog);
    layout->addWidget(page);
    layout->addWidget(closingButtons(*dialog));
    return dialog;
}

QDialogButtonBox* closingButtons(QDialog& dialog) {
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    return buttons;
}

void resizeWithin(QDialog& dialog, QSize wanted) {
    // The frame and its title need some room too.
    dialog.resize(wanted.boundedTo(dialog.screen()->availableSize() - QSize(8, 40)));
}

} // namespace tessera
