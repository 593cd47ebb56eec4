#pragma once

#include <QDialog>

class QLabel;
class QMenuBar;
class QTreeWidget;

namespace tessera {

/// The remembered choices, and the keys of every command in a menu bar. Changes act at once.
class PreferencesDialog final : public QDialog {
public:
    PreferencesDialog(QWidget* parent, const QMenuBar& menus);

private:
    QWidget* makeGeneral();
    QWidget* makeKeys();
    void listKeys();
    QAction* chosenCommand() const;
    /// Takes the keys away from any other command, and says so.
    void give(QAction& command, const QList<QKeySequence>& keys);

    /// One for each row of the list.
    QList<QAction*> commands_;
    QTreeWidget* list_;
    QLabel* note_;
};

} // namespace tessera
