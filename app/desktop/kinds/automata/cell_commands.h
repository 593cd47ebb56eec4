#pragma once

#include "desktop/kinds/automata/paste_tool.h"
#include "desktop/window/workbench.h"
#include "kinds/automata/formats/pattern.h"

#include <QObject>

class QComboBox;
class QMenu;

namespace tessera {

class MainWindow;

/// The Edit menu's commands for an automaton's cells, and its paste.
class CellCommands final : public QObject {
public:
    /// The window owns it.
    explicit CellCommands(MainWindow& window);

    /// Reads a pattern on the stepping thread, and hands it to the mouse.
    void beginPaste(const std::function<Pattern()>& read);

private:
    void addClipboardCommands();
    void addStateCommands();
    void addSelectionCommands();
    void addTransforms();
    void askForRule();
    void copy(bool cut);
    void offerRule(const std::shared_ptr<const Rule>& rule, const std::function<Pattern()>& read);
    void selectAll();
    void selectPattern();
    void transform(const std::string& label, Transform transform);
    void refresh();

    Workbench bench_;
    QMenu& menu_;
    PasteTool paste_;
    QComboBox* pasteMode_;
    QAction* pasteModeSlot_;
    QList<QAction*> needStates_;
    QList<QAction*> needSelection_;
    /// These act on a paste if there is one, and otherwise on the selection.
    QList<QAction*> transforms_;
};

} // namespace tessera
