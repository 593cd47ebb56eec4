#pragma once

#include "desktop/window/workspace.h"
#include "options/command_line.h"

class QStackedWidget;
class QTabBar;

namespace tessera {

class LibraryPanel;

/// What the command line asked for.
struct Launch {
    ModelOptions model;
    ExecutionOptions execution;
    bool play = false;
    /// Whether nothing was asked for, so that the window opens on its own pattern, with hints.
    bool welcomes = false;

    /// Throws InputError.
    Scenario load() const;
};

/// Holds the tabs and what they share: the menu bar, the library, and the remembered layout.
class MainWindow final : public QMainWindow {
    Q_OBJECT

public:
    /// `scenario` is the launch's, already loaded.
    MainWindow(const Launch& launch, const Scenario& scenario);
    ~MainWindow() override;

    /// The current tab.
    Workspace& workspace() const;
    const Workbench& workbench() const { return workspace().workbench(); }
    void offerRecovery();

private:
    void start(const Launch& launch, const Scenario& scenario);
    QMenu* makeTabMenu();
    Workspace& tabAt(int index) const;
    /// It has the current tab's layout, and becomes the current one.
    Workspace& addTab();
    /// It runs as the current tab does.
    Workspace& openTab(Document::Opening opening);
    void duplicateTab();
    void showTab();
    void closeTab(Workspace& tab);
    /// Asks about each tab in turn, from this one on.
    void closeFrom(int index);
    void refreshTitles();

    void resizeEvent(QResizeEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

    QTabBar* tabs_;
    QStackedWidget* pages_;
    LibraryPanel* library_;
    QMenu* tabMenu_;
    QMenu* helpMenu_;
    QTimer trimTimer_;
    bool mayClose_ = false;
};

} // namespace tessera
