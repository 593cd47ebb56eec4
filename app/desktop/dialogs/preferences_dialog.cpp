#include "desktop/dialogs/preferences_dialog.h"

#include "desktop/dialogs/form_dialog.h"
#include "desktop/menus/run_menu.h"
#include "desktop/widgets/controls.h"
#include "desktop/widgets/preferences.h"
#include "desktop/widgets/theme.h"

#include <QCheckBox>
#include <QFormLayout>
#include <QHeaderView>
#include <QKeySequenceEdit>
#include <QMenuBar>
#include <QPushButton>
#include <QTabWidget>
#include <QTreeWidget>

namespace tessera {
namespace {

QComboBox* preferredChoice(const QString& name, const QString& key,
                           const QList<std::pair<QString, QVariant>>& items,
                           const QVariant& present) {
    auto* choice = new QComboBox;
    choice->setObjectName(name);
    for (const auto& [text, value] : items) {
        choice->addItem(text, value);
    }
    choice->setCurrentIndex(std::max(0, choice->findData(present)));
    QObject::connect(choice, &QComboBox::activated, choice,
                     [choice, key] { Preferences::set(key, choice->currentData()); });
    return choice;
}

QCheckBox* preferredSwitch(const QString& text, const QString& key) {
    auto* box = new QCheckBox(text);
    box->setChecked(Preferences::value(key, true).toBool());
    QObject::connect(box, &QCheckBox::clicked, box, [key](bool on) { Preferences::set(key, on); });
    return box;
}

} // namespace

PreferencesDialog::PreferencesDialog(QWidget* parent, const QMenuBar& menus)
    : QDialog(parent), list_(new QTreeWidget), note_(faintLabel("keys-note")) {
    setWindowTitle("Preferences");
    for (const QAction* menu : menus.actions()) {
        for (QAction* command : menu->menu()->findChildren<QAction*>()) {
            if (!command->objectName().isEmpty() && !command->isSeparator()) {
                commands_ << command;
                new QTreeWidgetItem(list_,
                                    {menu->iconText() + ": " + command->iconText().remove("…")});
            }
        }
    }
    auto* pages = new QTabWidget;
    pages->addTab(makeGeneral(), "&General");
    pages->addTab(makeKeys(), "&Keys");
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(pages);
    layout->addWidget(closingButtons(*this));
    resizeWithin(*this, {560, 520});
}

QWidget* PreferencesDialog::makeGeneral() {
    QList<std::pair<QString, QVariant>> speeds;
    for (const double speed : kSpeeds) {
        speeds.append({speedText(speed), static_cast<int>(speeds.size())});
    }
    QList<std::pair<QString, QVariant>> backends{{"Let Tessera choose", QVariant()}};
    for (const BackendRow& row : kBackendTable) {
        if (row.home != Home::Workers) {
            backends.append({qt(row.title), qt(row.name)});
        }
    }
    QList<std::pair<QString, QVariant>> themes;
    for (const Palette& colours : palettes()) {
        themes.append({paletteTitle(colours), qt(colours.name)});
    }

    auto* page = new QWidget;
    auto* form = new QFormLayout(page);
    form->addRow("&Speed", preferredChoice("preferred-speed", Preferences::kSpeed, speeds,
                                           rememberedSpeed()));
    form->addRow("&Backend at the start",
                 preferredChoice("preferred-backend", Preferences::kBackend, backends,
                                 Preferences::value(Preferences::kBackend)));
    form->addRow("&Colours", preferredChoice("preferred-colours", Preferences::kColours, themes,
                                             Preferences::value(Preferences::kColours)));
    form->addRow("", preferredSwitch("&Dark window", Preferences::kDark));
    form->addRow("", preferredSwitch("Show &hints at the start", Preferences::kHints));
    form->addRow(faintLabel("", "What you choose in the window is remembered here too."));
    return page;
}

QWidget* PreferencesDialog::makeKeys() {
    auto* search = new QLineEdit;
    search->setObjectName("keys-search");
    search->setPlaceholderText("Search commands and keys");
    list_->setObjectName("keys-list");
    list_->setHeaderLabels({"Command", "Keys"});
    list_->setRootIsDecorated(false);
    list_->header()->resizeSection(0, 300);
    auto* editor = new QKeySequenceEdit;
    editor->setObjectName("new-key");
    auto* row = new QHBoxLayout;
    auto* label = new QLabel("&New key");
    label->setBuddy(editor);
    row->addWidget(label);
    row->addWidget(editor, 1);
    const auto addButton = [&](const QString& text, const std::function<void(QAction&)>& run) {
        auto* button = new QPushButton(text);
        button->setAutoDefault(false);
        row->addWidget(button);
        connect(button, &QPushButton::clicked, this, [this, run] { run(*chosenCommand()); });
    };
    addButton("N&one", [this](QAction& command) { give(command, {}); });
    addButton("&Usual",
              [this](QAction& command) { give(command, Preferences::usualKeysOf(command)); });
    addButton("Reset &All", [this](QAction&) {
        for (QAction* command : std::as_const(commands_)) {
            Preferences::setKeys(*command, Preferences::usualKeysOf(*command));
        }
        note_->clear();
        listKeys();
    });

    // The first key is enough. The editor's own signal would wait a second for up to four.
    connect(editor->findChild<QLineEdit*>(), &QLineEdit::textChanged, this, [this, editor] {
        const QKeySequence keys = editor->keySequence();
        if (!keys.isEmpty() && chosenCommand()->shortcuts() != QList{keys}) {
            give(*chosenCommand(), {QKeySequence(keys[0])});
            list_->setFocus();
            QMetaObject::invokeMethod(editor, &QKeySequenceEdit::clear, Qt::QueuedConnection);
        }
    });
    connect(list_, &QTreeWidget::itemDoubleClicked, editor, qOverload<>(&QWidget::setFocus));
    connect(search, &QLineEdit::textChanged, this, [this](const QString& sought) {
        for (int index = list_->topLevelItemCount() - 1; index >= 0; --index) {
            QTreeWidgetItem* item = list_->topLevelItem(index);
            item->setHidden(
                !(item->text(0) + ' ' + item->text(1)).contains(sought, Qt::CaseInsensitive));
            list_->setCurrentItem(item->isHidden() ? list_->currentItem() : item);
        }
    });
    auto* page = new QWidget;
    auto* layout = new QVBoxLayout(page);
    layout->addWidget(search);
    layout->addWidget(list_, 1);
    layout->addLayout(row);
    layout->addWidget(note_);
    listKeys();
    list_->setCurrentItem(list_->topLevelItem(0));
    return page;
}

QAction* PreferencesDialog::chosenCommand() const {
    return commands_.at(std::max(0, list_->currentIndex().row()));
}

void PreferencesDialog::listKeys() {
    for (int index = 0; index < commands_.size(); ++index) {
        list_->topLevelItem(index)->setText(
            1, QKeySequence::listToString(commands_[index]->shortcuts(), QKeySequence::NativeText));
    }
}

void PreferencesDialog::give(QAction& command, const QList<QKeySequence>& keys) {
    note_->clear();
    for (QAction* other : std::as_const(commands_)) {
        QList<QKeySequence> kept = other->shortcuts();
        if (other != &command &&
            kept.removeIf([&](const QKeySequence& key) { return keys.contains(key); }) > 0) {
            Preferences::setKeys(*other, kept);
            note_->setText("That key was taken from " + other->iconText().remove("…") + '.');
        }
    }
    Preferences::setKeys(command, keys);
    listKeys();
}

} // namespace tessera
