#pragma once

#include "desktop/document/recovery.h"
#include "desktop/window/workbench.h"
#include "options/command_line.h"

#include <QMainWindow>
#include <QTimer>

namespace tessera {

class BackendMenu;
class EditMenu;
class FileMenu;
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
    MainWindow(const MainWindow&) = delete;
    MainWindow& operator=(const MainWindow&) = delete;
    ~MainWindow() override;

    const Workbench& workbench() const { return bench_; }
    void offerRecovery();

signals:
    /// For the docks that are shown only with one kind of model.
    void modelKindMayDiffer();

private:
    void addToolBars(const QMenu& toolsMenu);
    void addDocks(QMenu& viewMenu);
    void addFieldDocks(QMenu& viewMenu, QDockWidget& beside);
    void addMembraneDock(QMenu& viewMenu, QDockWidget& beside);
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
    EditMenu* editMenu_;
    RunMenu* runMenu_;
    BackendMenu* backendMenu_;
    QTimer trimTimer_;
    /// Gathers typing into a write a second.
    QTimer labelTimer_;
    bool mayClose_ = false;
};

} // namespace tessera
