#include "desktop/window/main_window.h"

#include "desktop/dialogs/sharing_dialogs.h"
#include "desktop/kinds/kind_part.h"
#include "desktop/panels/library_panel.h"
#include "desktop/panels/model_panel.h"
#include "desktop/panels/text_panel.h"
#include "desktop/panels/timing_panel.h"
#include "desktop/view/minimap.h"
#include "desktop/widgets/controls.h"
#include "desktop/widgets/icons.h"
#include "desktop/window/backend_menu.h"
#include "desktop/window/file_menu.h"
#include "desktop/window/message_bar.h"
#include "desktop/window/run_menu.h"
#include "desktop/window/status_line.h"
#include "desktop/window/view_menu.h"
#include "device/host/processor.h"

#include <QCloseEvent>
#include <QDockWidget>
#include <QLayout>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QToolButton>

#include <malloc.h>

namespace tessera {
namespace {

constexpr QSize kFirstSize(1280, 720);
/// A smaller grid starts on the CPU, so that the first picture need not wait for the CUDA driver.
constexpr double kWorthWaitingForCuda = 1e8;
constexpr int kTrimMilliseconds = 500;
constexpr int kLabelMilliseconds = 1000;

void reveal(QDockWidget* dock) {
    dock->show();
    dock->raise();
}

void raiseIfShown(QDockWidget* dock) {
    if (!dock->isHidden()) {
        // The dock's tab exists only once the window has been laid out.
        dock->parentWidget()->layout()->activate();
        dock->raise();
    }
}

void fixToolBar(QMainWindow& window, QToolBar* bar, const QString& name, Qt::ToolBarArea area) {
    bar->setObjectName(name);
    bar->setMovable(false);
    bar->setIconSize({20, 20});
    bar->toggleViewAction()->setVisible(false);
    window.addToolBar(area, bar);
}

} // namespace

MainWindow::MainWindow(const Launch& launch, const Scenario& scenario)
    : document_(recovery_.autosavePath()), canvas_(new Canvas(document_)),
      tools_(new Toolbox(document_, *canvas_)), bench_{this, document_, *canvas_, *tools_},
      fileMenu_(new FileMenu(bench_)), editMenu_(makeEditMenu(bench_)),
      viewMenu_(new ViewMenu(bench_)), runMenu_(new RunMenu(bench_)),
      backendMenu_(new BackendMenu(bench_)), toolOptions_(makeToolOptions(bench_)) {
    setWindowIcon(themedIcon("tessera"));
    setAcceptDrops(true);
    setCentralWidget(canvas_);
    new Minimap(document_, *canvas_);
    new MessageBar(document_, *canvas_);

    addDocks();
    for (const KindPart& part : kindParts()) {
        part.install(*this);
    }
    QMenu* toolsMenu = makeToolsMenu(bench_);
    for (QMenu* menu : std::initializer_list<QMenu*>{fileMenu_, editMenu_, toolsMenu, viewMenu_,
                                                     runMenu_, backendMenu_, makeRecordMenu(bench_),
                                                     makeHelpMenu(this, *menuBar())}) {
        menuBar()->addMenu(menu);
    }
    addToolBars(*toolsMenu);
    auto* statusLine = new StatusLine(bench_);
    setStatusBar(statusLine);

    connect(backendMenu_, &BackendMenu::cudaUnavailable, statusLine, &StatusLine::showCudaProblem);
    connect(&document_, &Document::renamed, this, &MainWindow::refreshTitle);
    connect(&document_, &Document::updated, this, &MainWindow::refreshTitle);

    labelTimer_.setSingleShot(true);
    labelTimer_.callOnTimeout(this, &MainWindow::labelAutosave);
    connect(&document_, &Document::renamed, this, [this] { labelTimer_.start(0); });
    connect(&document_, &Document::draftChanged, this, [this] {
        if (!labelTimer_.isActive()) {
            labelTimer_.start(kLabelMilliseconds);
        }
    });
    trimTimer_.setSingleShot(true);
    trimTimer_.callOnTimeout([] { malloc_trim(0); });

    const QSettings settings;
    if (!restoreGeometry(settings.value("window/geometry").toByteArray())) {
        resize(kFirstSize.boundedTo(screen()->availableSize()));
    }
    restoreState(settings.value("window/layout").toByteArray());
    connect(&document_, &Document::modelReplaced, this, &MainWindow::modelKindMayDiffer);
    emit modelKindMayDiffer();
    canvas_->setFocus();
    start(launch, scenario);
}

MainWindow::~MainWindow() {
    // The widgets refer to the document, and the canvas to its frames, so they go first.
    delete tools_;
    while (auto* child = findChild<QWidget*>(QString(), Qt::FindDirectChildrenOnly)) {
        delete child;
    }
}

void MainWindow::addToolBars(const QMenu& toolsMenu) {
    auto* bar = new QToolBar(this);
    const auto addGroup = [&](const QStringList& names) {
        if (!bar->actions().isEmpty()) {
            bar->addSeparator();
        }
        for (const QString& name : names) {
            bar->addAction(findChild<QAction*>(name));
        }
    };
    addGroup({"new", "random", "open", "save"});
    addGroup({"undo", "redo", "rule", "fit"});
    addGroup({"reset", "step-back", "play", "step", "record"});
    bar->addWidget(runMenu_->speedControl());
    bar->addSeparator();
    for (QAction* action : backendMenu_->switches()) {
        bar->addAction(action);
        qobject_cast<QToolButton*>(bar->widgetForAction(action))
            ->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    }
    bar->addWidget(backendMenu_->algorithmControl());
    bar->addAction(findChild<QAction*>("compare"));
    fixToolBar(*this, bar, "main-bar", Qt::TopToolBarArea);
    addToolBarBreak();
    toolOptions_->addWidget(makeSpeedReadout(document_));
    fixToolBar(*this, toolOptions_, "options-bar", Qt::TopToolBarArea);

    auto* strip = new QToolBar(this);
    strip->addActions(toolsMenu.actions());
    fixToolBar(*this, strip, "tools-bar", Qt::LeftToolBarArea);
}

QDockWidget* MainWindow::addDock(const QString& name, const QString& title, QWidget* panel) {
    auto* dock = new QDockWidget(title, this);
    dock->setObjectName(name);
    dock->setWidget(panel);
    dock->setAllowedAreas(Qt::LeftDockWidgetArea | Qt::RightDockWidgetArea);
    addDockWidget(Qt::RightDockWidgetArea, dock);
    if (timingDock_ != nullptr) {
        tabifyDockWidget(timingDock_, dock);
        timingDock_->raise();
    }
    return dock;
}

void MainWindow::addDocks() {
    library_ = new LibraryPanel;
    timingDock_ = addDock("timing-dock", "Timing", new TimingPanel(document_, *canvas_));
    QDockWidget* libraryDock = addDock("library-dock", "Library", library_);
    resizeDocks({timingDock_}, {340}, Qt::Horizontal);
    viewMenu_->addSeparator();
    addCommand(*viewMenu_, "timing", "Timing &Panel", "Ctrl+T", [this] {
        reveal(timingDock_);
    })->setIcon(themedIcon("chart"));
    addCommand(*viewMenu_, "library", "Pattern Li&brary", "Ctrl+L", [this, libraryDock] {
        reveal(libraryDock);
        library_->focusSearch();
    });
    connect(library_, &LibraryPanel::openRequested, fileMenu_, &FileMenu::openSource);
    addTextDocks();
}

void MainWindow::addTextDocks() {
    modelPanel_ = new ModelPanel(document_, *canvas_);
    QDockWidget* modelDock = addDock("model-dock", "Model", modelPanel_);
    textDock_ = addDock("text-dock", "Text", new TextPanel(document_));
    const QList<QAction*> actions{
        addCommand(*viewMenu_, "model", "Mod&el Panel", "Ctrl+P", [=] { reveal(modelDock); }),
        addCommand(*viewMenu_, "text", "Model Te&xt", "Ctrl+E", [this] { editText(); })};
    connect(modelPanel_, &ModelPanel::textWanted, this, &MainWindow::editText);
    connect(this, &MainWindow::modelKindMayDiffer, modelDock, [=, this] {
        const bool hasText = document_.model().as<SourceCode>() != nullptr;
        if (hasText && actions.first()->isEnabled()) {
            return;
        }
        for (QAction* action : actions) {
            action->setEnabled(hasText);
        }
        textDock_->setVisible(hasText);
        modelDock->setVisible(hasText);
        raiseIfShown(modelDock);
    });
}

void MainWindow::editText() {
    constexpr int kTextWidth = 620;
    reveal(textDock_);
    resizeDocks({textDock_}, {std::max(textDock_->width(), std::min(kTextWidth, width() / 2))},
                Qt::Horizontal);
    textDock_->widget()->setFocus();
}

void MainWindow::addKindDock(const Kind& kind, const QString& name, const QString& title,
                             const QString& command, QWidget* panel) {
    QDockWidget* dock = addDock(name + "-dock", title, panel);
    QAction* action = addCommand(*viewMenu_, name, command, "", [=] { reveal(dock); });
    connect(this, &MainWindow::modelKindMayDiffer, dock, [=, this, &kind] {
        action->setEnabled(&document_.model().kind() == &kind);
        dock->setVisible(action->isEnabled());
        raiseIfShown(dock);
    });
}

QAction* MainWindow::addToolOption(QWidget* widget) {
    // The hint is last.
    return toolOptions_->insertWidget(toolOptions_->actions().last(), widget);
}

void MainWindow::start(const Launch& launch, const Scenario& scenario) {
    ExecutionOptions options = launch.execution;
    if (options.settings.threads == 0) {
        // OpenMP's threads spin while they wait, so the window needs a core to itself.
        options.settings.threads = std::max(1, coreCount() - 1);
    }
    if (options.settings.cluster == Cluster{}) {
        options.settings.cluster = rememberedCluster();
    }
    const bool upgradeLater = !options.backend && scenario.model->hasStates() &&
                              scenario.model->extentOf({}, {}).size().area() < kWorthWaitingForCuda;
    if (upgradeLater) {
        options.backend = Backend::OpenMp;
        options.settings.automatic = true;
    }
    Document::Opening opening = openingOf(launch.model);
    opening.load = [scenario](const Progress&) { return scenario; };
    opening.execution = [options] { return options.execution(); };
    document_.open(opening);
    if (!launch.model.source && !launch.model.size) {
        // A first visit starts close enough to see single cells, and to draw them.
        const auto lookCloser = [this] { canvas_->fit(Region::centred({200, 140})); };
        connect(&document_, &Document::opened, this, lookCloser, Qt::SingleShotConnection);
    }
    if (launch.play) {
        document_.runner().play();
    }
    backendMenu_->findCuda(upgradeLater, options.settings);
}

void MainWindow::offerRecovery() {
    fileMenu_->offerRecovery(recovery_);
}

void MainWindow::labelAutosave() try {
    recovery_.label({document_.title(), document_.path(), document_.draft().value_or("")});
} catch (const Error& error) {
    if (document_.draft()) {
        document_.notify(Notice::Kind::Information, QString("autosave failed: ") + error.what());
    }
}

void MainWindow::refreshTitle() {
    // Qt takes a lone [*] for its own mark of unsaved changes.
    const QString name = document_.title().isEmpty()
                             ? "Untitled"
                             : QString(document_.title()).replace("[*]", "[*][*]");
    setWindowTitle(name + " [*]— Tessera");
    setWindowModified(document_.status().modified);
}

/// Each new size leaves window-sized holes in the heap, which the allocator would keep for ever.
void MainWindow::resizeEvent(QResizeEvent* event) {
    QMainWindow::resizeEvent(event);
    trimTimer_.start(kTrimMilliseconds);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    event->setAccepted(mayClose_);
    if (mayClose_) {
        QSettings settings;
        settings.setValue("window/geometry", saveGeometry());
        settings.setValue("window/layout", saveState());
        return;
    }
    if (document_.status().task && !document_.saving()) {
        document_.runner().cancel();
    }
    fileMenu_->whenSafeToLeave([this] {
        mayClose_ = true;
        close();
    });
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    const QMimeData& dragged = *event->mimeData();
    event->setDropAction(Qt::CopyAction);
    event->setAccepted(dragged.hasUrls() ? dragged.urls().value(0).isLocalFile()
                                         : dragged.hasText());
}

void MainWindow::dropEvent(QDropEvent* event) {
    const QMimeData& dropped = *event->mimeData();
    if (dropped.hasUrls()) {
        fileMenu_->openSource(dropped.urls().value(0).toLocalFile());
    } else {
        fileMenu_->openText(dropped.text());
    }
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

} // namespace tessera
