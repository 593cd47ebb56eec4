#pragma once

#include "desktop/kinds/automata/paste_tool.h"
#include "desktop/window/workbench.h"
#include "kinds/automata/formats/pattern.h"

class QComboBox;

namespace tessera {

class Workspace;

/// The Edit menu's commands for an automaton's cells, and its paste.
class CellCommands final : public QObject, public Selector {
public:
    /// The tab owns it.
    explicit CellCommands(Workspace& window);

    /// Reads a pattern on the stepping thread, and hands it to the mouse.
    void beginPaste(const std::function<Pattern()>& read);

    void copy(bool cut) override;
    void paste() override;
    void clear() override;
    void selectAll() override;
    void move(Point offset) override;
    Preview lift() override;

private:
    void addStateCommands(QMenu& menu);
    void addFills(QMenu& menu);
    void addTransforms(QMenu& menu);
    void addAdvances();

    void askForRule();
    void offerRule(const std::shared_ptr<const Rule>& rule, const std::function<Pattern()>& read);
    /// Selects the live cells' box: within the selection, or of the whole pattern.
    void selectLive(bool withinSelection);
    /// Repeats the clipboard's pattern, or else the selection's own live cells.
    void tile(bool withClipboard);
    void transform(const std::string& label, Transform transform);
    void advance(bool inside);
    void refresh();

    Workspace& window_;
    Workbench bench_;
    QMenu& menu_;
    PasteTool paste_;
    QComboBox* pasteMode_;
    QAction* pasteModeSlot_;
    QList<QAction*> needStates_;
    QList<QAction*> needSelection_;
    /// These act on a paste if there is one, and otherwise on the selection.
    QList<QAction*> needEither_;
};

} // namespace tessera
