#include "desktop/window/workspace.h"

#include "desktop/kinds/kind_part.h"
#include "desktop/menus/backend_menu.h"
#include "desktop/menus/file_menu.h"
#include "desktop/menus/record_menu.h"
#include "desktop/menus/run_menu.h"
#include "desktop/menus/view_menu.h"
#include "desktop/panels/library_panel.h"
#include "desktop/panels/model_panel.h"
#include "desktop/panels/text_panel.h"
#include "desktop/panels/timeline_bar.h"
#include "desktop/panels/timing_panel.h"
#include "desktop/view/minimap.h"
#include "desktop/widgets/controls.h"
#include "desktop/widgets/icons.h"
#include "desktop/window/message_bar.h"
#include "desktop/window/status_line.h"

#include "desktop/studies/search_panel.h"
#include "desktop/studies/tuning_dialog.h"
#include <QDockWidget>
#include <QLayout>
#include <QScrollArea>
#include <QToolButton>
#include <QVBoxLayout>

namespace tessera {
namespace {

constexpr int kLabelMilliseconds = 1000;
constexpr int kRoomForAllButtons = 1180;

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

Workspace::Workspace(std::function<void()> pauseEveryTab)
    : document_(recovery_.autosavePath()), canvas_(new Canvas(document_)),
      tools_(new Toolbox(document_, *canvas_)), bench_{this,
                                                       document_,
                                                       storyboard_,
                                                       *canvas_,
                                                       *new Follower(document_, *canvas_),
                                                       *tools_,
                                                       std::move(pauseEveryTab)},
      fileMenu_(new FileMenu(bench_)), editMenu_(makeEditMenu(bench_)),
      viewMenu_(new ViewMenu(bench_)), runMenu_(new RunMenu(bench_)),
      backendMenu_(new BackendMenu(bench_)), toolOptions_(makeToolOptions(bench_)) {
    setWindowFlags(Qt::Widget);
    setFocusProxy(canvas_);
    auto* recordMenu = new RecordMenu(bench_);
    setCentralWidget(makeCentre());
    new Minimap(document_, *canvas_);
    new MessageBar(document_, *canvas_);

    addDocks();
    addStudies();
    for (const KindPart& part : kindParts()) {
        part.install(*this);
    }
    QMenu* toolsMenu = makeToolsMenu(bench_);
    menus_ = {fileMenu_, editMenu_, toolsMenu, viewMenu_, runMenu_, backendMenu_, recordMenu};
    addToolBars(*toolsMenu);
    auto* statusLine = new StatusLine(bench_);
    setStatusBar(statusLine);

    connect(backendMenu_, &BackendMenu::cudaUnavailable, statusLine, &StatusLine::showCudaProblem);
    connect(&document_, &Document::opened, &storyboard_, &Storyboard::clear);

    labelTimer_.setSingleShot(true);
    labelTimer_.callOnTimeout(this, &Workspace::labelAutosave);
    connect(&document_, &Document::renamed, this, [this] { labelTimer_.start(0); });
    connect(&document_, &Document::draftChanged, this, [this] {
        if (!labelTimer_.isActive()) {
            labelTimer_.start(kLabelMilliseconds);
        }
    });
    connect(&document_, &Document::modelReplaced, this, &Workspace::modelKindMayDiffer);
}

void Workspace::addStudies() {
    runMenu_->addSeparator();
    QAction* search = addCommand(*runMenu_, "search", "Searc&h Soups…", "", [this] {
        if (searchDock_ == nullptr) {
            searchDock_ = addDock("search-dock", "Search", new SearchPanel(*this));
        }
        searchDock_->show();
        raiseIfShown(searchDock_);
    });
    QAction* sweep = addCommand(*runMenu_, "sweep-parameters", "S&weep Parameters…", "",
                                [this] { makeSweepDialog(*this)->show(); });
    QAction* fit = addCommand(*runMenu_, "fit-parameters", "F&it Parameters…", "",
                              [this] { makeFitDialog(*this)->show(); });
    connect(this, &Workspace::modelKindMayDiffer, this, [=, this] {
        const auto* tunable = document_.model().as<Tunable>();
        search->setEnabled(document_.model().as<Searchable>() != nullptr);
        sweep->setEnabled(tunable != nullptr && !tunable->knobs().empty());
        fit->setEnabled(sweep->isEnabled());
    });
}

void Workspace::restoreLayout(const QByteArray& layout) {
    restoreState(layout);
    emit modelKindMayDiffer();
}

void Workspace::holdLibrary(QWidget* library) {
    libraryDock_->setWidget(library);
    library->show();
}

QWidget* Workspace::makeCentre() {
    auto* exporting = new QToolButton;
    exporting->setDefaultAction(findChild<QAction*>("film"));
    exporting->setAutoRaise(true);
    exporting->setFocusPolicy(Qt::NoFocus);
    auto* below = new QHBoxLayout;
    below->addWidget(new TimelineBar(document_, storyboard_), 1);
    below->addWidget(exporting);
    auto* centre = new QWidget;
    auto* layout = new QVBoxLayout(centre);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(canvas_, 1);
    layout->addLayout(below);
    return centre;
}

void Workspace::focusPanels() {
    for (QWidget* next = canvas_->nextInFocusChain(); next != canvas_;
         next = next->nextInFocusChain()) {
        if ((next->focusPolicy() & Qt::TabFocus) != 0 && next->isEnabled() && isAncestorOf(next) &&
            !next->visibleRegion().isEmpty()) {
            return next->setFocus(Qt::TabFocusReason);
        }
    }
}

Workspace::~Workspace() {
    // The widgets refer to the document, and the canvas to its frames, so they go first.
    delete tools_;
    while (auto* child = findChild<QWidget*>(QString(), Qt::FindDirectChildrenOnly)) {
        delete child;
    }
}

void Workspace::addToolBars(const QMenu& toolsMenu) {
    auto* bar = mainBar_ = new QToolBar(this);
    const auto addGroup = [&](const QStringList& names) {
        if (!bar->actions().isEmpty()) {
            bar->addSeparator();
        }
        for (const QString& name : names) {
            bar->addAction(findChild<QAction*>(name));
        }
    };
    addGroup({"gallery", "new", "random", "open", "save"});
    addGroup({"undo", "redo", "rule", "fit"});
    addGroup({"reset", "step-back", "play", "step", "record"});
    bar->addWidget(runMenu_->speedControl());
    bar->addSeparator();
    for (QAction* action : backendMenu_->switches()) {
        bar->addAction(action);
    }
    bar->addWidget(backendMenu_->algorithmControl());
    addGroup({"race", "compare"});
    fixToolBar(*this, bar, "main-bar", Qt::TopToolBarArea);
    addToolBarBreak();
    toolOptions_->addWidget(makeSpeedReadout(document_));
    fixToolBar(*this, toolOptions_, "options-bar", Qt::TopToolBarArea);

    auto* strip = new QToolBar(this);
    for (QAction* action : toolsMenu.actions()) {
        if (action->isCheckable()) {
            strip->addAction(action);
        }
    }
    fixToolBar(*this, strip, "tools-bar", Qt::LeftToolBarArea);
}

QDockWidget* Workspace::addDock(const QString& name, const QString& title, QWidget* panel) {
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

void Workspace::addDocks() {
    auto* timing = new QScrollArea;
    timing->setWidget(new TimingPanel(document_, *canvas_));
    timing->setWidgetResizable(true);
    timing->setFrameShape(QFrame::NoFrame);
    timing->setFocusPolicy(Qt::NoFocus);
    timing->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    timing->setMinimumWidth(timing->widget()->minimumSizeHint().width() +
                            style()->pixelMetric(QStyle::PM_ScrollBarExtent));
    timingDock_ = addDock("timing-dock", "Timing", timing);
    libraryDock_ = addDock("library-dock", "Library", nullptr);
    resizeDocks({timingDock_}, {340}, Qt::Horizontal);
    viewMenu_->addSeparator();
    addCommand(*viewMenu_, "timing", "Timing &Panel", "Ctrl+Shift+T", [this] {
        reveal(timingDock_);
    })->setIcon(themedIcon("chart"));
    addCommand(*viewMenu_, "library", "Pattern Li&brary", "Ctrl+L", [this] {
        reveal(libraryDock_);
        qobject_cast<LibraryPanel*>(libraryDock_->widget())->focusSearch();
    });
    addTextDocks();
    addCommand(*viewMenu_, "focus-panels", "&Keyboard to the Controls", "F8",
               [this] { focusPanels(); });
}

void Workspace::addTextDocks() {
    modelPanel_ = new ModelPanel(document_, *canvas_);
    QDockWidget* modelDock = addDock("model-dock", "Model", modelPanel_);
    textDock_ = addDock("text-dock", "Text", new TextPanel(document_));
    const QList<QAction*> actions{
        addCommand(*viewMenu_, "model", "Mod&el Panel", "Ctrl+P", [=] { reveal(modelDock); }),
        addCommand(*viewMenu_, "text", "Model Te&xt", "Ctrl+E", [this] { editText(); })};
    connect(modelPanel_, &ModelPanel::textWanted, this, &Workspace::editText);
    connect(this, &Workspace::modelKindMayDiffer, modelDock, [=, this] {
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

void Workspace::editText() {
    constexpr int kTextWidth = 620;
    reveal(textDock_);
    resizeDocks({textDock_}, {std::max(textDock_->width(), std::min(kTextWidth, width() / 2))},
                Qt::Horizontal);
    textDock_->widget()->setFocus();
}

void Workspace::addKindDock(const Kind& kind, const QString& name, const QString& title,
                            const QString& command, QWidget* panel) {
    QDockWidget* dock = addDock(name + "-dock", title, panel);
    QAction* action = addCommand(*viewMenu_, name, command, "", [=] { reveal(dock); });
    connect(this, &Workspace::modelKindMayDiffer, dock, [=, this, &kind] {
        action->setEnabled(&document_.model().kind() == &kind);
        dock->setVisible(action->isEnabled());
        raiseIfShown(dock);
    });
}

QAction* Workspace::addToolOption(QWidget* widget) {
    // The hint is last.
    return toolOptions_->insertWidget(toolOptions_->actions().last(), widget);
}

void Workspace::labelAutosave() try {
    recovery_.label({document_.title(), document_.path(), document_.draft().value_or("")});
} catch (const Error& error) {
    if (document_.draft()) {
        document_.notify(Notice::Kind::Information, QString("autosave failed: ") + error.what());
    }
}

/// A narrow window names only the usual backends, and drops the buttons that are least used.
void Workspace::resizeEvent(QResizeEvent* event) {
    QMainWindow::resizeEvent(event);
    fitMainBar();
}

void Workspace::showEvent(QShowEvent* event) {
    QMainWindow::showEvent(event);
    // Until now, the bar could not tell how wide it is.
    fitMainBar();
}

void Workspace::fitMainBar() {
    for (const char* name : {"new", "random", "save", "redo", "rule", "compare"}) {
        auto* action = findChild<QAction*>(name);
        mainBar_->widgetForAction(action)->setMaximumWidth(
            width() < kRoomForAllButtons ? 0 : QWIDGETSIZE_MAX);
    }

    const QList<QAction*>& backends = backendMenu_->switches();
    for (const bool isNarrow : {false, true}) {
        for (const Backend backend : kBackends) {
            const bool isNamed =
                !isNarrow || (rowOf(backend).isDevice && backend != Backend::Reference);
            qobject_cast<QToolButton*>(
                mainBar_->widgetForAction(backends.at(static_cast<qsizetype>(backend))))
                ->setToolButtonStyle(isNamed ? Qt::ToolButtonTextBesideIcon
                                             : Qt::ToolButtonIconOnly);
        }
        if (mainBar_->sizeHint().width() <= width()) {
            break;
        }
    }
}

} // namespace tessera
