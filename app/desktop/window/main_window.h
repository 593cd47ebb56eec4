#pragma once

#include "desktop/document/recovery.h"
#include "desktop/window/workbench.h"
#include "options/command_line.h"

#include <QMainWindow>
#include <QTimer>

class QToolBar;

namespace tessera {

class BackendMenu;
class FileMenu;
class LibraryPanel;
class ModelPanel;
class RunMenu;

/// What the command line asked for.
struct Launch {
    ModelOptions model;
    ExecutionOptions execution;
    bool play = false;
};

/// Lays out the canvas, menus, bars and docks, and remembers the layout.
class MainWindow final : public QMainWindow {
    Q_OBJECT

public:
    /// `scenario` is the launch's, already loaded.
    MainWindow(const Launch& launch, const Scenario& scenario);
    ~MainWindow() override;

    const Workbench& workbench() const { return bench_; }
    void offerRecovery();

    // For the parts that kinds of model add. See kinds/kind_part.h.
    FileMenu& fileMenu() const { return *fileMenu_; }
    QMenu& editMenu() const { return *editMenu_; }
    LibraryPanel& library() const { return *library_; }
    ModelPanel& modelPanel() const { return *modelPanel_; }
    /// Adds a widget beside the tools' own settings. The returned action shows and hides it.
    QAction* addToolOption(QWidget* widget);
    /// A dock that is there only while a model of this kind is open, and a command that raises it.
    void addKindDock(const Kind& kind, const QString& name, const QString& title,
                     const QString& command, QWidget* panel);
    /// Shows the editor, and gives it the keyboard.
    void editText();

signals:
    /// For the docks that are shown only with one kind of model.
    void modelKindMayDiffer();

private:
    void addToolBars(const QMenu& toolsMenu);
    void addDocks();
    void addTextDocks();
    QDockWidget* addDock(const QString& name, const QString& title, QWidget* panel);
    void start(const Launch& launch, const Scenario& scenario);
    void refreshTitle();
    void labelAutosave();

    void resizeEvent(QResizeEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

    Recovery recovery_;
    Document document_;
    Canvas* canvas_;
    Toolbox* tools_;
    Workbench bench_;
    FileMenu* fileMenu_;
    QMenu* editMenu_;
    QMenu* viewMenu_;
    RunMenu* runMenu_;
    BackendMenu* backendMenu_;
    QToolBar* toolOptions_;
    LibraryPanel* library_ = nullptr;
    ModelPanel* modelPanel_ = nullptr;
    QDockWidget* timingDock_ = nullptr;
    QDockWidget* textDock_ = nullptr;
    QTimer trimTimer_;
    /// Limits the writing of the autosave's label to once a second while the user types.
    QTimer labelTimer_;
    bool mayClose_ = false;
};

} // namespace tessera
