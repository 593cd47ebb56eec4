#include "desktop/window/workbench.h"

#include "desktop/widgets/controls.h"
#include "desktop/window/message_bar.h"

#include <QApplication>

namespace tessera {
namespace {

/// Ends one thing at a time, the most recent first.
void escape(const Workbench& bench) {
    Document& document = bench.document;
    const QWidget* focused = QApplication::focusWidget();
    bench.canvas.setFocus();
    bench.canvas.findChild<MessageBar*>()->dismiss();
    if (bench.tools.cancel()) {
        return;
    }
    if (document.status().task) {
        document.runner().cancel();
    } else if (focused != nullptr && focused != &bench.canvas) {
        return;
    } else if (document.status().playing) {
        document.runner().pause();
    } else {
        document.select({});
    }
}

void addSelectionCommands(QMenu& menu, const Workbench& bench) {
    const auto add = [&](QMenu& to, const QString& name, const QString& text, const QString& keys,
                         bool needsSelection, const std::function<void(Selector&)>& run) {
        QAction* action = addCommand(to, name, text, keys,
                                     [run, &tools = bench.tools] { run(*tools.selector()); });
        const auto refresh = [action, needsSelection, bench] {
            action->setEnabled(bench.tools.selector() != nullptr &&
                               !(needsSelection && bench.document.selection().empty()));
        };
        QObject::connect(&bench.document, &Document::selectionChanged, action, refresh);
        QObject::connect(&bench.document, &Document::modelReplaced, action, refresh);
    };
    add(menu, "cut", "Cu&t", "Ctrl+X", true, [](Selector& cells) { cells.copy(true); });
    add(menu, "copy", "&Copy", "Ctrl+C", true, [](Selector& cells) { cells.copy(false); });
    add(menu, "paste", "&Paste", "Ctrl+V; V", false, &Selector::paste);
    add(menu, "clear", "Cl&ear", "Del", true, &Selector::clear);
    menu.addSeparator();
    add(menu, "select-all", "Select &All", "Ctrl+A", false, &Selector::selectAll);
    add(menu, "deselect", "Select Not&hing", "Ctrl+K; K", true,
        [&document = bench.document](Selector&) { document.select({}); });
    QMenu* nudge = menu.addMenu("Nu&dge");
    for (const auto& [key, direction] : kArrowKeys) {
        add(*nudge, "nudge-" + QString(key).toLower(), QString("Nudge ") + key,
            QString("Alt+") + key, true,
            [offset = direction](Selector& cells) { cells.move(offset); });
    }
}

} // namespace

QMenu* makeEditMenu(const Workbench& bench) {
    auto* menu = new QMenu("&Edit", bench.window);
    Document& document = bench.document;
    QAction* undo = addCommand(*menu, "undo", "&Undo", "Ctrl+Z; Z", [&] { document.undo(); });
    QAction* redo = addCommand(*menu, "redo", "&Redo", "Ctrl+Shift+Z; Ctrl+Y; Shift+Z",
                               [&] { document.redo(); });
    menu->addSeparator();
    addSelectionCommands(*menu, bench);
    addCommand(*menu, "cancel", "Cance&l", "Esc", [bench] { escape(bench); });
    const auto refresh = [undo, redo, &status = document.status()] {
        undo->setText("&Undo " + qt(status.undoLabel));
        redo->setText("&Redo " + qt(status.redoLabel));
        undo->setEnabled(!status.undoLabel.empty());
        redo->setEnabled(!status.redoLabel.empty());
    };
    QObject::connect(&document, &Document::updated, menu, refresh);
    refresh();
    return menu;
}

} // namespace tessera
