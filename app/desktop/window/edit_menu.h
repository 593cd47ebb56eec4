#pragma once

#include "desktop/window/workbench.h"

#include <QMenu>

namespace tessera {

class EditMenu final : public QMenu {
public:
    explicit EditMenu(const Workbench& bench);

    /// Reads a pattern on the stepping thread, and hands it to the mouse.
    void beginPaste(const std::function<Pattern()>& read);

private:
    void addStateCommands();
    void addSelectionCommands();
    void addTransforms();
    void askForRule();
    void copy(bool cut);
    void offerRule(const std::shared_ptr<const Rule>& rule, const std::function<Pattern()>& read);
    void selectAll();
    void selectPattern();
    void transform(const std::string& label, Transform transform);
    void escape();
    void refresh();

    Workbench bench_;
    QAction* undo_;
    QAction* redo_;
    QList<QAction*> needStates_;
    QList<QAction*> needSelection_;
    /// These act on a paste if there is one, and otherwise on the selection.
    QList<QAction*> transforms_;
};

} // namespace tessera
