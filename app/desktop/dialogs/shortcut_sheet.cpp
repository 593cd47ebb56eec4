#include "desktop/dialogs/shortcut_sheet.h"
#include "desktop/dialogs/form_dialog.h"

#include <QBoxLayout>
#include <QLabel>
#include <QMenuBar>
#include <QScrollArea>

namespace tessera {
namespace {

QString sheetHeading(const QString& title) {
    return "<tr><td colspan=2 style='padding-top: 8px'><b>" + title.toHtmlEscaped() +
           "</b></td></tr>";
}

QString sheetRow(const QString& keys, const QString& meaning) {
    return "<tr><td style='padding-right: 10px'>" + meaning.toHtmlEscaped() + "</td><td><code>" +
           keys.toHtmlEscaped() + "</code></td></tr>";
}

QString sheetSection(const QMenu& menu) {
    QString rows = sheetHeading(menu.menuAction()->iconText());
    for (const QAction* action : menu.findChildren<QAction*>()) {
        if (!action->shortcut().isEmpty()) {
            rows += sheetRow(action->shortcut().toString(QKeySequence::NativeText),
                             action->toolTip().section(" (", 0, 0).remove("…"));
        }
    }
    return rows;
}

} // namespace

ShortcutSheet::ShortcutSheet(QWidget* parent, const QMenuBar& menus) : QDialog(parent) {
    constexpr qsizetype kRowsInColumn = 52;
    setWindowTitle("Keyboard Shortcuts");
    QStringList sections;
    for (const QAction* menu : menus.actions()) {
        sections << sheetSection(*menu->menu());
    }
    sections << sheetHeading("Mouse") + sheetRow("Wheel", "Zoom") + sheetRow("Middle drag", "Pan") +
                    sheetRow("Right drag", "Erase") + sheetRow("Shift+click", "Paste again");

    QStringList columns{QString()};
    for (const QString& section : sections) {
        if ((columns.last() + section).count("<tr>") > kRowsInColumn) {
            columns << QString();
        }
        columns.last() += section;
    }
    auto* sheet = new QWidget;
    auto* row = new QHBoxLayout(sheet);
    row->setSpacing(24);
    for (const QString& column : columns) {
        row->addWidget(new QLabel("<table cellspacing=0>" + column + "</table>"), 0, Qt::AlignTop);
    }
    auto* scroll = new QScrollArea;
    scroll->setWidget(sheet);
    scroll->setFrameShape(QFrame::NoFrame);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(scroll);
    layout->addWidget(closingButtons(*this));
    resizeWithin(*this, {sheet->width() + 48, 680});
}

} // namespace tessera
