#pragma once

#include "desktop/document/recovery.h"
#include "desktop/panels/library_scan.h"
#include "desktop/window/workbench.h"

#include <QMainWindow>
#include <QTimer>

namespace tessera {

class BackendMenu;
class FileMenu;
class ModelPanel;
class RunMenu;
class ViewMenu;

/// One tab: a document with its canvas, menus, bars and docks.
class Workspace final : public QMainWindow {
    Q_OBJECT

public:
    explicit Workspace(std::function<void()> pauseEveryTab);
    ~Workspace() override;

    const Workbench& workbench() const { return bench_; }
    const Recovery& recovery() const { return recovery_; }
    /// The window's menu bar shows them while this is the current tab.
    const QList<QMenu*>& menus() const { return menus_; }
    BackendMenu& backendMenu() const { return *backendMenu_; }
    /// All tabs share one library, which the current one holds.
    void holdLibrary(QWidget* library);

    // For the parts that kinds of model add. See kinds/kind_part.h.

    FileMenu& fileMenu() const { return *fileMenu_; }
    QMenu& editMenu() const { return *editMenu_; }
    ViewMenu& viewMenu() const { return *viewMenu_; }
    RunMenu& runMenu() const { return *runMenu_; }
    ModelPanel& modelPanel() const { return *modelPanel_; }
    /// Adds a widget beside the tools' own settings. The returned action shows and hides it.
    QAction* addToolOption(QWidget* widget);
    /// A dock that is there only while a model of this kind is open, and a command that raises it.
    void addKindDock(const Kind& kind, const QString& name, const QString& title,
                     const QString& command, QWidget* panel);
    /// Shows the editor, and gives it the keyboard.
    void editText();
    /// Shows the docks that suit the model.
    void restoreLayout(const QByteArray& layout);

signals:
    /// For the docks that are shown only with one kind of model.
    void modelKindMayDiffer();
    /// The user wants to place one of the library's patterns on the grid.
    void stampRequested(const LibraryEntry& entry);
    /// The user wants to open something, and to keep this tab as it is.
    void newTabWanted(const tessera::Document::Opening& opening);

private:
    QWidget* makeCentre();
    void addToolBars(const QMenu& toolsMenu);
    void addDocks();
    void addTextDocks();
    void addStudies();
    QDockWidget* addDock(const QString& name, const QString& title, QWidget* panel);
    void focusPanels();
    void labelAutosave();
    void fitMainBar();
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;

    Recovery recovery_;
    Document document_;
    Storyboard storyboard_;
    Canvas* canvas_;
    Toolbox* tools_;
    Workbench bench_;
    FileMenu* fileMenu_;
    QMenu* editMenu_;
    ViewMenu* viewMenu_;
    RunMenu* runMenu_;
    BackendMenu* backendMenu_;
    QList<QMenu*> menus_;
    QToolBar* mainBar_ = nullptr;
    QToolBar* toolOptions_;
    ModelPanel* modelPanel_ = nullptr;
    QDockWidget* timingDock_ = nullptr;
    QDockWidget* libraryDock_ = nullptr;
    QDockWidget* textDock_ = nullptr;
    /// Made when it is first asked for.
    QDockWidget* searchDock_ = nullptr;
    /// Limits the writing of the autosave's label to once a second while the user types.
    QTimer labelTimer_;
};

} // namespace tessera
