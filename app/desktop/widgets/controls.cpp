#include "desktop/widgets/controls.h"

#include "desktop/widgets/icons.h"
#include "desktop/widgets/preferences.h"

#include <QAbstractSpinBox>
#include <QFileDialog>
#include <QKeyEvent>
#include <QPushButton>
#include <cmath>

namespace tessera {
namespace {

class PlainKeyKeeper final : public QObject {
public:
    PlainKeyKeeper(QWidget& widget, KeptKeys kept)
        : QObject(&widget), widget_(widget), kept_(kept) {}

private:
    bool hasUseFor(int key) const {
        const auto* line = qobject_cast<QAbstractSpinBox*>(&widget_) != nullptr
                               ? widget_.findChild<QLineEdit*>()
                               : qobject_cast<QLineEdit*>(&widget_);
        if (kept_ == KeptKeys::All ||
            (key != Qt::Key_Space && key != Qt::Key_Return && key != Qt::Key_Enter)) {
            return true;
        }
        return kept_ == KeptKeys::Words ? !line->text().isEmpty()
                                        : key != Qt::Key_Space && line->isModified();
    }

    bool eventFilter(QObject* /*watched*/, QEvent* event) override {
        const auto* key = dynamic_cast<QKeyEvent*>(event);
        const bool plain = key != nullptr && event->type() == QEvent::ShortcutOverride &&
                           (key->modifiers() & (Qt::ControlModifier | Qt::AltModifier)) == 0 &&
                           key->key() != Qt::Key_Escape &&
                           (key->key() < Qt::Key_F1 || key->key() > Qt::Key_F12);
        if (plain) {
            event->setAccepted(hasUseFor(key->key()));
        }
        if (plain && !event->isAccepted()) {
            // Whatever was typed takes effect first.
            widget_.clearFocus();
        }
        return plain;
    }

    QWidget& widget_;
    KeptKeys kept_;
};

} // namespace

QString sentence(std::string_view message) {
    const QString text = qt(message);
    // A file name or a path keeps its case.
    const bool word =
        !text.section(' ', 0, 0).contains('.') && !text.section(' ', 0, 0).contains('/');
    return word ? text.left(1).toUpper() + text.mid(1) : text;
}

QLabel* plainLabel(const QString& name, const QString& text) {
    auto* label = new QLabel;
    label->setObjectName(name);
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    return label;
}

QLabel* faintLabel(const QString& name, const QString& text) {
    QLabel* label = plainLabel(name, text);
    label->setForegroundRole(QPalette::PlaceholderText);
    return label;
}

void takeSpareRoom(QLabel& label) {
    label.setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    label.setMinimumWidth(1);
}

QString plainToolTip(const QString& text) {
    return text.isEmpty() ? text : "<qt>" + text.toHtmlEscaped() + "</qt>";
}

NumberField::NumberField(const QString& name, std::function<void(double)> entered) {
    setObjectName(name);
    setFixedWidth(fontMetrics().horizontalAdvance("-0.00000e-00"));
    keepPlainKeys(*this, KeptKeys::Number);
    connect(this, &QLineEdit::editingFinished, this, [this, entered = std::move(entered)] {
        bool valid = false;
        // A comma can only be a decimal one here.
        const double typed = text().replace(',', '.').toDouble(&valid);
        const bool changed = isModified() && valid && std::isfinite(typed);
        setModified(false);
        if (changed || value_) {
            showValue(changed ? typed : *value_);
        } else {
            clear();
        }
        if (changed) {
            entered(typed);
        }
        clearFocus();
    });
}

void NumberField::showValue(double value) {
    value_ = value;
    if (const QString shown = QString::number(value, 'g', value == std::floor(value) ? 11 : 6);
        !isModified() && text() != shown) {
        setText(shown);
    }
}

QComboBox* editableChoice(const QStringList& items, const QString& text) {
    auto* box = new QComboBox;
    box->setEditable(true);
    box->setInsertPolicy(QComboBox::NoInsert);
    box->setCompleter(nullptr);
    box->addItems(items);
    box->setCurrentIndex(box->findText(text));
    box->setEditText(text);
    return box;
}

QAction* addCommand(QMenu& menu, const QString& name, const QString& text, const QString& keys,
                    std::function<void()> run) {
    QAction* action = menu.addAction(themedIcon(name), text);
    action->setObjectName(name);
    Preferences::bind(*action,
                      keys.isEmpty() ? QList<QKeySequence>() : QKeySequence::listFromString(keys));
    // Not with the menu as the receiver: it drops such connections when the action moves.
    QObject::connect(action, &QAction::triggered, action, std::move(run));
    return action;
}

QAction* addToggle(QMenu& menu, const QString& name, const QString& text, const QString& keys,
                   bool on, std::function<void(bool)> toggled) {
    QAction* action = addCommand(menu, name, text, keys, [] {});
    action->setCheckable(true);
    action->setChecked(on);
    QObject::connect(action, &QAction::triggered, &menu, std::move(toggled));
    return action;
}

void insertBefore(QMenu& menu, const QString& name, const std::function<void()>& add) {
    const QList<QAction*> old = menu.actions();
    add();
    const auto next = std::ranges::find(old, name, &QAction::objectName);
    menu.insertActions(next != old.end() ? *next : nullptr, menu.actions().mid(old.size()));
}

void keepPlainKeys(QWidget& widget, KeptKeys kept) {
    widget.installEventFilter(new PlainKeyKeeper(widget, kept));
}

int askUser(QWidget* parent, const QString& question, const QString& detail,
            const QStringList& answers) {
    // The informative text is always rich if it looks so; the main text need not be.
    QMessageBox box(QMessageBox::Question, "Tessera", question + "\n\n" + detail,
                    QMessageBox::NoButton, parent);
    box.setTextFormat(Qt::PlainText);
    QList<QPushButton*> buttons;
    for (const QString& answer : answers) {
        buttons << box.addButton(answer, QMessageBox::ActionRole);
    }
    box.setDefaultButton(buttons.first());
    box.setEscapeButton(buttons.last());
    box.exec();
    const qsizetype chosen = buttons.indexOf(box.clickedButton());
    return static_cast<int>(chosen < 0 ? buttons.size() - 1 : chosen);
}

QString askWhereToSave(QWidget* parent, const QString& title, const QString& suggestion,
                       const QString& filter) {
    QFileDialog dialog(parent, title, suggestion, filter);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    const auto follow = [&dialog](const QString& chosen) {
        dialog.setDefaultSuffix(chosen.section("*.", 1).section(')', 0, 0));
    };
    follow(filter);
    QObject::connect(&dialog, &QFileDialog::filterSelected, follow);
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().value(0) : QString();
}

int takeNotches(const QWheelEvent& event, int& rest) {
    const int turned = rest + event.angleDelta().y();
    rest = turned % QWheelEvent::DefaultDeltasPerStep;
    return turned / QWheelEvent::DefaultDeltasPerStep;
}

} // namespace tessera
