#include "desktop/window/file_menu.h"

#include "base/text.h"
#include "desktop/panels/library_scan.h"
#include "desktop/widgets/controls.h"
#include "kinds/automata/formats/pattern_reader.h"
#include "kinds/automata/formats/pattern_writer.h"
#include "kinds/stencils/field_scenario.h"
#include "kinds/stencils/field_writers.h"
#include "kinds/stencils/stencil_model.h"

#include "base/files.h"
#include "kinds/arrays/array_scenario.h"
#include <QDateTime>
#include <QFileDialog>
#include <QScopedValueRollback>
#include <QSettings>

namespace tessera {
namespace {

constexpr auto kRecentKey = "files/recent";
constexpr qsizetype kRecentFiles = 10;

constexpr auto kNewModel = R"(model "A hot spot cools"
grid 256, 256
edges noflux

param rate = 0.2 in 0 .. 0.25

field t: f32 = if abs(x - 128) < 20 and abs(y - 128) < 20 then 100 else 0

step { t = t + rate * laplacian(t) }

report hottest = max(t)

show t with inferno
paint t = 100
)";

QStringList recentFiles() {
    return QSettings().value(kRecentKey).toStringList();
}

QDir lastFolder() {
    return recentFiles().isEmpty() ? QDir::current() : QFileInfo(recentFiles().first()).dir();
}

bool holdsStatesOf(const PatternFormat& format, const Document& document) {
    return !document.hasStates()
               ? format.extension == ".tessera"
               : std::ssize(document.status().model->states()) <= format.mostStates;
}

QString howToSave(const Document& document) {
    if (document.arrays() != nullptr) {
        return "A running program is saved as .tessera. Export Array writes .npy, and the text "
               "panel .mo.";
    }
    return document.fields() != nullptr
               ? "Fields are saved as .tessera. Export Fields writes .npy and .vti, and the text "
                 "panel .stencil."
               : "A membrane system is saved as .tessera. Its panel exports the carpet and .pli.";
}

} // namespace

FileMenu::FileMenu(const Workbench& bench) : QMenu("&File", bench.window), bench_(bench) {
    addCommand(*this, "new", "&New Empty Grid…", "Ctrl+N",
               [this] { askForGrid(GridDialog::Purpose::Empty); });
    addCommand(*this, "random", "New Random &Soup…", "Ctrl+Shift+N",
               [this] { askForGrid(GridDialog::Purpose::Soup); });
    addCommand(*this, "new-model", "New Stencil &Model", "", [this] { newModel(); });
    addSeparator();
    addCommand(*this, "open", "&Open…", "Ctrl+O", [this] { browse(); });
    recent_ = addMenu("Open &Recent");
    recent_->setObjectName("recent");
    addSeparator();
    addCommand(*this, "save", "Sa&ve", "Ctrl+S", [this] { save(); });
    addCommand(*this, "save-as", "Save &As…", "Ctrl+Shift+S", [this] { saveAs(); });
    QAction* loading =
        addCommand(*this, "load-field", "&Load into Field…", "", [this] { loadField(); });
    QAction* exporting =
        addCommand(*this, "export-fields", "&Export Fields…", "", [this] { exportShownFields(); });
    const auto enable = [=, &document = bench.document] {
        loading->setEnabled(document.fields() != nullptr);
        exporting->setEnabled(loading->isEnabled() || document.arrays() != nullptr);
        exporting->setText(document.arrays() != nullptr ? "&Export Array…" : "&Export Fields…");
    };
    enable();
    connect(&bench.document, &Document::modelReplaced, this, enable);
    addSeparator();
    addCommand(*this, "quit", "&Quit", "Ctrl+Q", [this] { bench_.window->close(); });

    connect(
        &bench.document, &Document::modelReplaced, this,
        [this] {
            if (textIsWanted_->exchange(false)) {
                emit textWanted();
            }
        },
        Qt::QueuedConnection);
    connect(&bench.document, &Document::renamed, this, &FileMenu::rememberFile);
    listRecentFiles();
}

void FileMenu::openSource(const QString& source) {
    open(openingOf({.source = source.toStdString()}));
}

void FileMenu::openText(const QString& rle) {
    open({.load = [text = rle.toStdString()](
                      const Progress&) { return scenarioOf(readPattern(text, "text"), {}); },
          .title = "Untitled"});
}

void FileMenu::open(const Document::Opening& opening) {
    whenSafeToLeave([this, opening] {
        bench_.document.open(opening);
        bench_.canvas.setFocus();
    });
}

void FileMenu::askForGrid(GridDialog::Purpose purpose) {
    openDialog(new GridDialog(
        bench_.window, bench_.document, bench_.canvas.appearance().palette, purpose,
        [this, purpose](const Scenario& scenario) {
            open({.load = [scenario](const Progress&) { return scenario; },
                  .title = purpose == GridDialog::Purpose::Soup ? "Random soup" : "Untitled"});
        }));
}

void FileMenu::newModel() {
    open({.load =
              [](const Progress&) {
                  return resizedScenario(
                      *stencil::StencilModel::of({"untitled.stencil", kNewModel}), {});
              },
          .title = "Untitled",
          .afterwards = [wanted = textIsWanted_](Session&) { *wanted = true; }});
}

void FileMenu::loadField() {
    const Index layer = bench_.document.brush().layer;
    const QString path = QFileDialog::getOpenFileName(
        bench_.window, qt("Load into " + bench_.document.fields()->schema().layers.at(layer).name),
        lastFolder().path(), "Arrays and images (*.npy *.png);;All files (*)");
    if (!path.isEmpty()) {
        bench_.document.editFields(
            "Load Field", [layer, file = path.toStdString()](const FieldSchema& schema) {
                return fileEdit(schema, {suitedTo(schema, {layer}).layer}, file);
            });
    }
}

void FileMenu::exportShownFields() {
    const bool ofProgram = bench_.document.arrays() != nullptr;
    const QString path = askWhereToSave(
        bench_.window, "Export", suggestedPath(".npy"),
        ofProgram ? "The shown array, for NumPy (*.npy)"
                  : "The shown field, for NumPy (*.npy);;All of its shape, for ParaView (*.vti)");
    if (path.isEmpty()) {
        return;
    }
    bench_.document.runner().post(
        "export", [view = bench_.document.view(), file = path.toStdString()](Session& session,
                                                                             const Progress&) {
            const ArraySimulation* arrays = session.simulation().arrays();
            if (arrays != nullptr ? !hasExtension(file, ".npy") : !isFieldExport(file)) {
                throw InputError(arrays != nullptr ? "the name must end in .npy"
                                                   : "the name must end in .npy or .vti");
            }
            if (arrays != nullptr) {
                exportArray(file, *arrays, view.layer);
            } else {
                const FieldSimulation& fields = fieldsOf(session.simulation());
                exportFields(file, fields, suitedTo(fields.schema(), view).layer);
            }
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
    const PatternFormat* format = findFormat(bench_.document.path().toStdString());
    if (format == nullptr || format->extension == ".png" ||
        !holdsStatesOf(*format, bench_.document)) {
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
    bench_.document.ask("save", job, [this, opening, then](Index generation) {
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
    const QString suggestion = suggestedPath(!bench_.document.hasStates() ? ".tessera" : ".rle");
    QStringList filters;
    for (const PatternFormat& format : patternFormats()) {
        if (holdsStatesOf(format, bench_.document)) {
            filters << QString("%1 (*%2)").arg(qt(format.name), qt(format.extension));
        }
    }
    const QString path = askWhereToSave(bench_.window, "Save As", suggestion, filters.join(";;"));
    if (!bench_.document.hasStates() && !path.isEmpty() &&
        !path.endsWith(".tessera", Qt::CaseInsensitive)) {
        bench_.document.notify(Notice::Kind::Failure, howToSave(bench_.document));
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

void FileMenu::offerRecovery(const Recovery& recovery) {
    for (const QString& orphan : recovery.orphans()) {
        const QString when =
            QLocale().toString(QFileInfo(orphan).lastModified(), QLocale::ShortFormat);
        const Recovery::Label label = Recovery::labelOf(orphan);
        const int answer = askUser(bench_.window, "Recover unsaved work?",
                                   "Tessera did not close properly. The work on " + label.title +
                                       " is from " + when + ".",
                                   {"&Recover", "&Discard", "Later"});
        if (answer == 1 && !QFile::remove(orphan)) {
            bench_.document.notify(Notice::Kind::Failure, "Cannot remove " + orphan);
        } else if (answer == 0) {
            const auto adopt = [from = orphan.toStdString(),
                                to = recovery.autosavePath().toStdString()](Session& session) {
                session.markModified();
                std::filesystem::rename(from, to);
            };
            bench_.document.open({.load = openingOf({.source = orphan.toStdString()}).load,
                                  .title = label.title,
                                  .path = label.path,
                                  .afterwards = adopt,
                                  .recoveredDraft = label.draft});
            return;
        }
    }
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
