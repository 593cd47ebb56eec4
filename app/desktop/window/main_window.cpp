#include "desktop/window/main_window.h"

#include "desktop/dialogs/form_dialog.h"
#include "desktop/dialogs/sharing_dialogs.h"
#include "desktop/menus/backend_menu.h"
#include "desktop/menus/file_menu.h"
#include "desktop/menus/help_menu.h"
#include "desktop/panels/library_panel.h"
#include "desktop/widgets/controls.h"
#include "desktop/widgets/icons.h"
#include "desktop/widgets/preferences.h"
#include "desktop/window/welcome_card.h"
#include "device/host/processor.h"
#include "session/state_copy.h"

#include <QCloseEvent>
#include <QFileInfo>
#include <QMimeData>
#include <QPointer>
#include <QRegularExpression>
#include <QScreen>
#include <QSettings>
#include <QStackedWidget>
#include <QTabBar>
#include <QVBoxLayout>
#include <malloc.h>

namespace tessera {
namespace {

constexpr QSize kFirstSize(1280, 720);
constexpr auto kWelcomePattern = "kaleidoscope";
/// A smaller grid starts on the CPU, so that the first picture need not wait for the CUDA driver.
constexpr double kWorthWaitingForCuda = 1e8;
constexpr int kTrimMilliseconds = 500;

QString titleOf(const Document& document) {
    return document.title().isEmpty() ? "Untitled" : document.title();
}

/// "glider 2", or the first such that no tab has.
QString titleOfCopy(const Document& original, const QWidget& window) {
    static const QRegularExpression kNumber(R"( \d+$)");
    const QString stem = QFileInfo(titleOf(original)).completeBaseName().remove(kNumber);
    const QList<Workspace*> tabs = window.findChildren<Workspace*>();
    for (int number = 2;; ++number) {
        QString title = stem + ' ' + QString::number(number);
        if (std::ranges::none_of(tabs, [&](const Workspace* tab) {
                return titleOf(tab->workbench().document) == title;
            })) {
            return title;
        }
    }
}

} // namespace

Scenario Launch::load() const {
    return welcomes ? loadScenario(shippedSource(kWelcomePattern).value(), {})
                    : loadScenario(model);
}

MainWindow::MainWindow(const Launch& launch, const Scenario& scenario)
    : tabs_(new QTabBar), pages_(new QStackedWidget), library_(new LibraryPanel),
      tabMenu_(makeTabMenu()), helpMenu_(makeHelpMenu(this, *menuBar())) {
    setWindowIcon(themedIcon("tessera"));
    setAcceptDrops(true);
    tabs_->setObjectName("tabs");
    tabs_->setAutoHide(true);
    tabs_->setDocumentMode(true);
    tabs_->setExpanding(false);
    tabs_->setMovable(true);
    tabs_->setTabsClosable(true);
    tabs_->setElideMode(Qt::ElideMiddle);
    tabs_->setFocusPolicy(Qt::NoFocus);
    setCentralWidget(new QWidget);
    auto* layout = new QVBoxLayout(centralWidget());
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(tabs_);
    layout->addWidget(pages_, 1);

    connect(tabs_, &QTabBar::currentChanged, this, &MainWindow::showTab);
    connect(tabs_, &QTabBar::tabCloseRequested, this,
            [this](int index) { closeTab(tabAt(index)); });
    connect(library_, &LibraryPanel::openRequested, this, [this](const LibraryEntry& entry) {
        Document::Opening opening = openingOf(entry.options());
        if (!entry.choice.empty()) {
            opening.title = entry.title;
        }
        workspace().fileMenu().open(opening);
    });
    connect(library_, &LibraryPanel::stampRequested, this,
            [this](const LibraryEntry& entry) { emit workspace().stampRequested(entry); });
    trimTimer_.setSingleShot(true);
    trimTimer_.callOnTimeout([] { malloc_trim(0); });
    if (!restoreGeometry(QSettings().value("window/geometry").toByteArray())) {
        resize(kFirstSize.boundedTo(screen()->availableSize()));
    }
    start(launch, scenario);
}

MainWindow::~MainWindow() {
    // The tabs tell this window of their changes, so they go while it is whole.
    tabs_->disconnect(this);
    delete centralWidget();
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
    const std::optional<Backend> remembered = options.backend ? std::nullopt : rememberedBackend();
    if (remembered && scenario.model->obstacleTo(options.settings.algorithm, *remembered).empty()) {
        options.backend = remembered;
    }
    const bool upgradeLater = !options.backend && scenario.model->hasStates() &&
                              scenario.model->extentOf({}, {}).size().area() < kWorthWaitingForCuda;
    if (upgradeLater) {
        options.backend = Backend::OpenMp;
        options.settings.automatic = true;
    }

    Workspace& tab = addTab();
    const Workbench& bench = tab.workbench();
    Document::Opening opening =
        launch.welcomes ? Document::Opening{.title = kWelcomePattern} : openingOf(launch.model);
    opening.load = [scenario](const Progress&) { return scenario; };
    opening.execution = [options] { return options.execution(); };
    bench.document.open(opening);
    if (launch.welcomes && Preferences::value(Preferences::kHints, true).toBool()) {
        new WelcomeCard(tab);
    } else if (!launch.welcomes && !launch.model.source && !launch.model.size) {
        // A soup starts close enough to see single cells, and to draw them.
        const auto lookCloser = [&canvas = bench.canvas] {
            canvas.fit(Region::centred({200, 140}));
        };
        connect(&bench.document, &Document::opened, this, lookCloser, Qt::SingleShotConnection);
    }
    if (launch.play) {
        bench.document.runner().play();
    }
    tab.backendMenu().findCuda(upgradeLater, options.settings);
}

QMenu* MainWindow::makeTabMenu() {
    auto* menu = new QMenu("T&abs", this);
    const auto showing = [this](int by) {
        return [this, by] {
            tabs_->setCurrentIndex((tabs_->currentIndex() + tabs_->count() + by) % tabs_->count());
        };
    };
    addCommand(*menu, "new-tab", "&New Tab", "Ctrl+T",
               [this] { openTab(openingOf({.size = "64x48", .edges = "open", .density = 0})); });
    addCommand(*menu, "duplicate-tab", "&Duplicate Tab", "Ctrl+D", [this] { duplicateTab(); });
    addCommand(*menu, "close-tab", "&Close Tab", "Ctrl+W", [this] { closeTab(workspace()); });
    addCommand(*menu, "next-tab", "Ne&xt Tab", "Ctrl+Tab", showing(1));
    addCommand(*menu, "previous-tab", "&Previous Tab", "Ctrl+Shift+Tab; Ctrl+Shift+Backtab",
               showing(-1));
    return menu;
}

Workspace& MainWindow::workspace() const {
    return *qobject_cast<Workspace*>(pages_->currentWidget());
}

Workspace& MainWindow::tabAt(int index) const {
    return *tabs_->tabData(index).value<Workspace*>();
}

Workspace& MainWindow::addTab() {
    auto* tab = new Workspace([this] {
        for (int index = 0; index < tabs_->count(); ++index) {
            tabAt(index).workbench().document.runner().pause();
        }
    });
    tab->restoreLayout(tabs_->count() > 0 ? workspace().saveState()
                                          : QSettings().value("window/layout").toByteArray());
    pages_->addWidget(tab);
    Document& document = tab->workbench().document;
    connect(&document, &Document::renamed, this, &MainWindow::refreshTitles);
    connect(&document, &Document::updated, this, &MainWindow::refreshTitles);
    connect(tab, &Workspace::newTabWanted, this,
            [this](const Document::Opening& opening) { openTab(opening); });
    {
        const QSignalBlocker blocker(tabs_);
        const int index = tabs_->addTab({});
        tabs_->setTabData(index, QVariant::fromValue(tab));
        tabs_->setCurrentIndex(index);
    }
    showTab();
    return *tab;
}

Workspace& MainWindow::openTab(Document::Opening opening) {
    Execution execution = workbench().document.status().execution;
    // Each tab would start workers of its own, and the algorithm may not suit another model.
    execution.backend = execution.backend == Backend::Mpi ? Backend::OpenMp : execution.backend;
    execution.algorithm = opening.resumes && !opening.recoveredDraft ? execution.algorithm : "";
    opening.execution = [execution] { return execution; };
    Workspace& tab = addTab();
    tab.workbench().document.open(opening);
    tab.backendMenu().findCuda(false, execution);
    return tab;
}

void MainWindow::duplicateTab() {
    const Workbench bench = workbench();
    const auto copy = [](Session& session, const Progress&) {
        Scenario state = takeSnapshot(session.timeline().model(), session.simulation()).value();
        state.comments = session.comments();
        return std::pair(state, session.modified());
    };
    bench.document.ask(
        "duplicate the tab", copy, [this, bench](const std::pair<Scenario, bool>& original) {
            const Workbench& twin =
                openTab({.load = [state = original.first](const Progress&) { return state; },
                         .title = titleOfCopy(bench.document, *this),
                         .afterwards =
                             [modified = original.second](Session& session) {
                                 if (modified) {
                                     session.markModified();
                                 }
                             },
                         .resumes = true})
                    .workbench();
            const auto lookAlike = [twin, camera = bench.canvas.camera(),
                                    lens = bench.document.lens(), view = bench.document.view(),
                                    appearance = bench.canvas.appearance()] {
                twin.document.changeView([&](FieldView& own) { own = view; });
                twin.document.setLens(lens);
                twin.canvas.setAppearance(appearance);
                twin.canvas.moveCamera([&](Camera& own) { own = camera; });
            };
            connect(&twin.document, &Document::textOpened, &twin.canvas, lookAlike,
                    Qt::SingleShotConnection);
        });
}

void MainWindow::showTab() {
    Workspace& tab = tabAt(tabs_->currentIndex());
    pages_->setCurrentWidget(&tab);
    tab.holdLibrary(library_);
    menuBar()->clear();
    for (QMenu* menu : tab.menus() + QList{tabMenu_, helpMenu_}) {
        menuBar()->addMenu(menu);
    }
    tab.setFocus();
    refreshTitles();
}

void MainWindow::closeTab(Workspace& tab) {
    const auto indexOf = [this](const Workspace* sought) {
        int index = 0;
        while (index < tabs_->count() && &tabAt(index) != sought) {
            ++index;
        }
        return index;
    };
    if (tabs_->count() == 1) {
        close();
        return;
    }
    tab.fileMenu().whenSafeToClose([this, indexOf, closed = &tab] {
        if (const int index = indexOf(closed); index < tabs_->count() && tabs_->count() > 1) {
            tabs_->removeTab(index);
            showTab();
            pages_->removeWidget(closed);
            closed->deleteLater();
        }
    });
}

void MainWindow::closeFrom(int index) {
    if (index >= tabs_->count()) {
        mayClose_ = true;
        close();
        return;
    }
    Workspace& tab = tabAt(index);
    // The user should see the work that the question is about.
    if (const Status& status = tab.workbench().document.status();
        status.modified || status.recordedFrames) {
        tabs_->setCurrentIndex(index);
    }
    tab.fileMenu().whenSafeToClose([this, index] { closeFrom(index + 1); });
}

void MainWindow::offerRecovery() {
    bool isTaken = false;
    for (const QString& orphan : workspace().recovery().orphans()) {
        if (workspace().fileMenu().askToRecover(orphan)) {
            Workspace& tab = std::exchange(isTaken, true)
                                 ? openTab(openingOf({.size = "64", .density = 0}))
                                 : workspace();
            tab.fileMenu().recover(orphan, tab.recovery());
        }
    }
}

void MainWindow::refreshTitles() {
    for (int index = 0; index < tabs_->count(); ++index) {
        const Document& document = tabAt(index).workbench().document;
        const QString text = (document.status().playing ? "▶ " : "") +
                             titleOf(document).replace('&', "&&") +
                             (document.status().modified ? "*" : "");
        if (tabs_->tabText(index) != text) {
            tabs_->setTabText(index, text);
        }
    }
    // Qt takes a lone [*] for its own mark of unsaved changes.
    setWindowTitle(titleOf(workbench().document).replace("[*]", "[*][*]") + " [*]— Tessera");
    setWindowModified(workbench().document.status().modified);
}

/// Each new size leaves window-sized holes in the heap, which the allocator would keep for ever.
void MainWindow::resizeEvent(QResizeEvent* event) {
    QMainWindow::resizeEvent(event);
    trimTimer_.start(kTrimMilliseconds);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    event->setAccepted(mayClose_);
    if (!mayClose_) {
        return closeFrom(0);
    }
    QSettings settings;
    settings.setValue("window/geometry", saveGeometry());
    settings.setValue("window/layout", workspace().saveState());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    const QMimeData& dragged = *event->mimeData();
    event->setDropAction(Qt::CopyAction);
    event->setAccepted(dragged.hasUrls() ? dragged.urls().value(0).isLocalFile()
                                         : dragged.hasText());
}

void MainWindow::dropEvent(QDropEvent* event) {
    const QMimeData& dropped = *event->mimeData();
    if (!dropped.hasUrls()) {
        workspace().fileMenu().openText(dropped.text());
    }
    // The first file takes this tab, and each of the others a new one.
    const QList<QUrl> files = dropped.urls();
    for (const QUrl& file : files) {
        if (&file == &files.first()) {
            workspace().fileMenu().openSource(file.toLocalFile());
        } else if (file.isLocalFile()) {
            openTab(openingOf({.source = file.toLocalFile().toStdString()}));
        }
    }
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

} // namespace tessera
