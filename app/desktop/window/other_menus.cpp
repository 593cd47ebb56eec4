#include "desktop/window/workbench.h"

#include "base/log.h"
#include "desktop/dialogs/capture_dialog.h"
#include "desktop/dialogs/shortcut_sheet.h"
#include "desktop/widgets/controls.h"
#include "desktop/widgets/icons.h"

#include <QDialogButtonBox>
#include <QPlainTextEdit>
#include <QVBoxLayout>

namespace tessera {
namespace {

QDialog* makeLogDialog(QWidget* window) {
    auto* dialog = new QDialog(window);
    dialog->setWindowTitle("Log");
    dialog->resize(760, 420);
    auto* text = new QPlainTextEdit(qt(recentLog()));
    text->setObjectName("log-text");
    text->setReadOnly(true);
    text->setPlaceholderText("Nothing has been logged yet.");
    text->moveCursor(QTextCursor::End);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    auto* layout = new QVBoxLayout(dialog);
    layout->addWidget(text);
    layout->addWidget(buttons);
    return dialog;
}

void escape(const Workbench& bench) {
    Document& document = bench.document;
    bench.canvas.setFocus();
    if (bench.tools.cancel()) {
        return;
    }
    if (document.status().task) {
        document.runner().cancel();
    } else if (document.status().playing) {
        document.runner().pause();
    } else {
        document.select({});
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

QMenu* makeRecordMenu(const Workbench& bench) {
    auto* menu = new QMenu("Rec&ord", bench.window);
    const auto ask = [bench](CaptureDialog::Purpose purpose) {
        openDialog(new CaptureDialog(bench.window, bench.document, bench.canvas, purpose));
    };
    QAction* record =
        addCommand(*menu, "record", "Start or Stop &Recording", "Ctrl+Shift+R", [bench, ask] {
            if (bench.document.status().recordedFrames) {
                bench.document.runner().post(
                    "finish the recording",
                    [](Session& session, const Progress&) { session.stopRecording(); });
            } else {
                ask(CaptureDialog::Purpose::Recording);
            }
        });
    addCommand(*menu, "image", "Save &Image…", "Ctrl+I",
               [ask] { ask(CaptureDialog::Purpose::Image); });

    const auto refresh = [bench, record] {
        const bool recording = bench.document.status().recordedFrames.has_value();
        if (const QString text = recording ? "Stop &Recording" : "Start &Recording…";
            record->text() != text) {
            record->setText(text);
            record->setIcon(themedIcon(recording ? "stop" : "record"));
        }
    };
    QObject::connect(&bench.document, &Document::updated, menu, refresh);
    refresh();
    return menu;
}

QMenu* makeHelpMenu(QWidget* window, const QMenuBar& menus) {
    auto* menu = new QMenu("&Help", window);
    addCommand(*menu, "keyboard", "&Keyboard Shortcuts", "F1; ?",
               [window, &menus] { openDialog(new ShortcutSheet(window, menus)); });
    addCommand(*menu, "log", "Show &Log", "", [window] { openDialog(makeLogDialog(window)); });
    addCommand(*menu, "about", "&About Tessera", "", [window] {
        QMessageBox::about(window, "About Tessera",
                           "<h3>Tessera " TESSERA_VERSION
                           "</h3><p>A desktop laboratory for grid simulations, "
                           "with the same answer on every backend.</p>");
    });
    return menu;
}

} // namespace tessera
