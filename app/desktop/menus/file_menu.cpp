#include "desktop/menus/file_menu.h"

#include "desktop/dialogs/form_dialog.h"
#include "desktop/dialogs/gallery.h"
#include "desktop/dialogs/preferences_dialog.h"
#include "desktop/panels/library_scan.h"
#include "desktop/widgets/controls.h"
#include "model/saving.h"

#include <QClipboard>
#include <QDateTime>
#include <QFileDialog>
#include <QGuiApplication>
#include <QMainWindow>
#include <QScopedValueRollback>
#include <QSettings>

namespace tessera {
namespace {

constexpr auto kRecentKey = "files/recent";
constexpr qsizetype kRecentFiles = 10;

QStringList recentFiles() {
    return QSettings().value(kRecentKey).toStringList();
}

/// For a file dialog.
QString filtersFor(const Model& model, bool holdsState, std::string_view option = "--out") {
    QStringList filters;
    for (const Format& format : model.formats()) {
        if (format.holdsState == holdsState && format.option == option && format.obstacle.empty() &&
            !format.title.empty()) {
            filters << QString("%1 (*%2)").arg(qt(format.title), qt(format.extension));
        }
    }
    return filters.join(";;");
}

/// The extension of the model's first format that holds the state, or of its first export.
QString usualExtension(const Model& model, bool holdsState) {
    const std::vector<Format> formats = model.formats();
    const auto usual = std::ranges::find(formats, holdsState, &Format::holdsState);
    return usual != formats.end() ? qt(usual->extension) : QString();
}

} // namespace

FileMenu::FileMenu(const Workbench& bench) : QMenu("&File", bench.window), bench_(bench) {
    // Kinds of model put their commands for new documents before this.
    addSeparator()->setObjectName("after-new");
    addCommand(*this, "open", "&Open…", "Ctrl+O", [this] { browse(); });
    addCommand(*this, "open-clipboard", "Open &Clipboard", "Ctrl+Shift+O",
               [this] { openText(QGuiApplication::clipboard()->text()); });
    addCommand(*this, "gallery", "&Gallery…", "Ctrl+Shift+L", [this] {
        openDialog(new Gallery(bench_.window, [this](const QString& name) {
            open({.load =
                      [name](const Progress&) {
                          return loadScenario(shippedSource(name.toStdString()).value(), {});
                      },
                  .title = name,
                  .whenShown = [this] { bench_.document.runner().play(); }});
        }));
    });
    recent_ = addMenu("Open &Recent");
    recent_->setObjectName("recent");
    addSeparator();
    addCommand(*this, "save", "Sa&ve", "Ctrl+S", [this] { save(); });
    addCommand(*this, "save-as", "Save &As…", "Ctrl+Shift+S", [this] { saveAs(); });
    QAction* exporting = addCommand(*this, "export", "&Export…", "", [this] {
        exportAs("Export", usualExtension(bench_.document.model(), false));
    });
    const auto enable = [=, &document = bench.document] {
        exporting->setEnabled(!filtersFor(document.model(), false).isEmpty());
    };
    enable();
    connect(&bench.document, &Document::modelReplaced, this, enable);
    addSeparator();
    addCommand(*this, "comments", "Show Commen&ts", "Ctrl+Shift+I", [this] { showComments(); });
    addCommand(*this, "preferences", "&Preferences…", "Ctrl+,", [this] {
        openDialog(new PreferencesDialog(
            bench_.window, *qobject_cast<QMainWindow*>(bench_.window->window())->menuBar()));
    });
    addCommand(*this, "quit", "&Quit", "Ctrl+Q", [this] { bench_.window->window()->close(); });
    // Another tab may have opened a file.
    connect(this, &QMenu::aboutToShow, this, &FileMenu::listRecentFiles);

    connect(&bench.document, &Document::renamed, this, &FileMenu::rememberFile);
    listRecentFiles();
}

void FileMenu::openSource(const QString& source) {
    open(openingOf({.source = source.toStdString()}));
}

Document::Opening FileMenu::openingOfText(const QString& text) {
    return {.load = [source = Source("text", text.toStdString())](
                        const Progress&) { return loadScenario(source, {}); },
            .title = "Untitled"};
}

void FileMenu::openText(const QString& text) {
    open(openingOfText(text));
}

void FileMenu::showComments() const {
    const Document& document = bench_.document;
    const QString text = document.comments().empty() ? qt(document.model().about())
                                                     : proseOfComments(document.comments());
    openDialog(makeTextDialog(bench_.window, "Comments of " + document.title(), text,
                              "There are no comments."));
}

QDir FileMenu::lastFolder() {
    return recentFiles().isEmpty() ? QDir::current() : QFileInfo(recentFiles().first()).dir();
}

void FileMenu::open(const Document::Opening& opening) {
    whenSafeToLeave([this, opening] {
        bench_.document.open(opening);
        bench_.canvas.setFocus();
    });
}

void FileMenu::exportAs(const QString& title, const QString& ending, std::string_view option) {
    Document& document = bench_.document;
    const QString path = askWhereToSave(bench_.window, title, suggestedPath(ending),
                                        filtersFor(document.model(), false, option));
    if (path.isEmpty()) {
        return;
    }
    document.runner().post("export", [option, view = document.view(), file = path.toStdString()](
                                         Session& session, const Progress&) {
        requireFormat(*session.timeline().model(), file, option)
            .write(file, {.simulation = session.simulation(), .view = view});
        session.notify("saved " + file);
    });
}

QString FileMenu::suggestedPath(const QString& extension) const {
    return lastFolder().filePath(QFileInfo(bench_.document.title()).completeBaseName() + extension);
}

void FileMenu::browse() {
    const QString path = QFileDialog::getOpenFileName(
        bench_.window, "Open", lastFolder().path(),
        "Patterns and models (" + patternFileFilters().join(' ') + " *.png);;All files (*)");
    if (!path.isEmpty()) {
        openSource(path);
    }
}

void FileMenu::save(const std::function<void()>& then) {
    // A picture, or a file in a format that is only read, is not to be replaced unasked.
    const auto format = findFormat(bench_.document.model(), bench_.document.path().toStdString());
    if (!format || !format->holdsState || format->extension == ".png" ||
        !format->obstacle.empty()) {
        saveAs(then);
    } else {
        saveInPlace(then);
    }
}

void FileMenu::saveInPlace(const std::function<void()>& then) {
    const Index opening = bench_.document.opening();
    const auto job = [opening](Session& session, const Progress&) {
        requireStillOpen(session, opening);
        return session.simulation().generation();
    };
    // While playing, the generation will have moved on by the time that it is saved.
    bench_.document.ask("save", job, [this, opening, then](const BigCount& generation) {
        Document& document = bench_.document;
        const int answer =
            document.wouldReplaceStart(generation) ||
                    (document.status().playing && document.wouldReplaceStart(generation + 1))
                ? askUser(
                      bench_.window,
                      qt("Replace " + document.title().toStdString() + " with generation " +
                         formatCount(generation) + '?'),
                      "The file holds the state that this run started from, which would be lost.",
                      {"Save &As…", "&Replace", "Cancel"})
                : 1;
        if (document.opening() != opening) {
            return;
        }
        if (answer == 0) {
            saveAs(then);
        } else if (answer == 1) {
            document.save(document.path(), then);
        }
    });
}

void FileMenu::saveAs(const std::function<void()>& then) {
    const std::shared_ptr<const Model> model = bench_.document.status().model;
    const QString usual = usualExtension(*model, true);
    const QString path =
        askWhereToSave(bench_.window, "Save As", suggestedPath(usual), filtersFor(*model, true));
    // A name that a snapshot does not usually have is more likely meant for an export, or the text.
    if (usual == ".tessera" && !path.isEmpty() && !path.endsWith(usual, Qt::CaseInsensitive)) {
        bench_.document.notify(Notice::Kind::Failure,
                               sentence(model->kind().facts().noun) +
                                   " is saved as .tessera. Export writes other formats, and the "
                                   "text panel saves a text.");
    } else if (!path.isEmpty()) {
        bench_.document.save(path, then);
    }
}

void FileMenu::whenSafeToLeave(const std::function<void()>& then) {
    // The status may not yet show an edit that is on its way, so the session is asked.
    const auto inspect = [](Session& session, const Progress&) {
        return std::pair(session.modified(),
                         session.recorder() != nullptr ? session.recorder()->frames() : 0);
    };
    bench_.document.ask(
        "check for changes", inspect, [this, then](const std::pair<bool, Index>& state) {
            if (asking_) {
                return;
            }
            const QScopedValueRollback asking(asking_, true);
            const auto [modified, frames] = state;
            if (frames > 0) {
                askAboutRecording(frames, [this, then] { whenSafeToLeave(then); });
                return;
            }
            if (bench_.document.draft() &&
                askUser(bench_.window, "Discard the changes to the text?",
                        "They have been neither applied nor saved.", {"&Discard", "Cancel"}) != 0) {
                return;
            }
            const int answer =
                !modified
                    ? 1
                    : askUser(bench_.window, "Save the changes to " + bench_.document.title() + "?",
                              "They will be lost otherwise.", {"&Save", "&Discard", "Cancel"});
            if (answer == 0) {
                save(then);
            } else if (answer == 1) {
                then();
            }
        });
}

void FileMenu::whenSafeToClose(const std::function<void()>& then) {
    if (bench_.document.status().task && !bench_.document.saving()) {
        bench_.document.runner().cancel();
    }
    whenSafeToLeave(then);
}

void FileMenu::askAboutRecording(Index frames, const std::function<void()>& then) {
    const QString detail =
        qt("It has " + formatCount(frames, "frame") + " so far, which will be kept.");
    if (askUser(bench_.window, "Finish the recording?", detail, {"&Finish", "Cancel"}) != 0) {
        return;
    }
    const auto finish = [](Session& session, const Progress&) {
        session.stopRecording();
        return true;
    };
    bench_.document.ask("finish the recording", finish, [then](bool) { then(); });
}

bool FileMenu::askToRecover(const QString& orphan) {
    const QString when = QLocale().toString(QFileInfo(orphan).lastModified(), QLocale::ShortFormat);
    const int answer = askUser(bench_.window, "Recover unsaved work?",
                               "Tessera did not close properly. The work on " +
                                   Recovery::labelOf(orphan).title + " is from " + when + ".",
                               {"&Recover", "&Discard", "Later"});
    if (answer == 1 && !QFile::remove(orphan)) {
        bench_.document.notify(Notice::Kind::Failure, "Cannot remove " + orphan);
    }
    return answer == 0;
}

void FileMenu::recover(const QString& orphan, const Recovery& recovery) {
    const Recovery::Label label = Recovery::labelOf(orphan);
    const auto adopt = [from = orphan.toStdString(),
                        to = recovery.autosavePath().toStdString()](Session& session) {
        session.markModified();
        std::filesystem::rename(from, to);
    };
    bench_.document.open({.load = openingOf({.source = orphan.toStdString()}).load,
                          .title = label.title,
                          .path = label.path,
                          .afterwards = adopt,
                          .recoveredDraft = label.draft,
                          .resumes = true});
}

void FileMenu::rememberFile() {
    if (const QString& path = bench_.document.path(); !path.isEmpty()) {
        QStringList files = recentFiles();
        files.removeAll(path);
        files.prepend(path);
        QSettings().setValue(kRecentKey, files.mid(0, kRecentFiles));
        listRecentFiles();
    }
}

void FileMenu::listRecentFiles() {
    recent_->clear();
    for (const QString& path : recentFiles()) {
        recent_->addAction(QString(path).replace('&', "&&"), this,
                           [this, path] { openSource(path); });
    }
    recent_->setEnabled(!recent_->isEmpty());
}

} // namespace tessera
