#include "desktop/dialogs/gallery.h"

#include "desktop/dialogs/form_dialog.h"
#include "desktop/panels/library_scan.h"
#include "desktop/widgets/controls.h"

#include <QApplication>
#include <QGridLayout>
#include <QKeyEvent>
#include <QScrollArea>
#include <QToolButton>

namespace tessera {
namespace {

constexpr int kGalleryColumns = 7;
constexpr int kTileWidth = 124;

/// The description, without the lines that the tile says already or that are not for people.
QString summaryOf(const LibraryEntry& entry) {
    QStringList lines = entry.description.split('\n');
    lines.removeIf([&](const QString& line) {
        return line == entry.title || line == entry.credit || line.startsWith("[[");
    });
    return entry.title + ". " + lines.join(' ');
}

class GalleryTile final : public QToolButton {
public:
    GalleryTile(const LibraryEntry& entry, QLabel& description)
        : description_(description), about_(summaryOf(entry)) {
        setObjectName("tile-" + entry.source);
        setIcon(iconOf(entry));
        setIconSize({96, 96});
        setText(fontMetrics()
                    .elidedText(entry.title, Qt::ElideRight, kTileWidth - 10)
                    .replace('&', "&&"));
        setToolButtonStyle(Qt::ToolButtonTextUnderIcon);
        setAutoRaise(true);
        setFixedWidth(kTileWidth);
        setFocusPolicy(Qt::StrongFocus);
    }

private:
    bool event(QEvent* event) override {
        if (event->type() == QEvent::Enter || event->type() == QEvent::FocusIn) {
            description_.setText(about_);
        }
        if (const auto* key = dynamic_cast<QKeyEvent*>(event);
            event->type() == QEvent::KeyPress &&
            (key->key() == Qt::Key_Return || key->key() == Qt::Key_Enter)) {
            click();
            return true;
        }
        return QToolButton::event(event);
    }

    QLabel& description_;
    QString about_;
};

} // namespace

Gallery::Gallery(QWidget* parent, const std::function<void(const QString&)>& open)
    : QDialog(parent) {
    setWindowTitle("Gallery");
    QLabel* description = faintLabel("gallery-description");
    description->setWordWrap(true);
    description->setAlignment(Qt::AlignTop);
    description->setFixedHeight(2 * fontMetrics().height());
    auto* scroll = new QScrollArea;
    auto* page = new QWidget;
    auto* grid = new QGridLayout(page);
    grid->setSpacing(2);
    QString heading;
    int place = 0;
    for (const LibraryEntry& entry : scanLibrary({}, false)) {
        if (const QString kind = entry.folder.section('/', 0, 0);
            std::exchange(heading, kind) != kind) {
            place = static_cast<int>(ceilDiv(place, kGalleryColumns)) * kGalleryColumns;
            grid->addWidget(new QLabel("<h3>" + kind.toHtmlEscaped() + "</h3>"),
                            place / kGalleryColumns, 0, 1, kGalleryColumns);
            place += kGalleryColumns;
        }
        if (!entry.isFeatured) {
            continue;
        }
        auto* tile = new GalleryTile(entry, *description);
        grid->addWidget(tile, place / kGalleryColumns, place % kGalleryColumns);
        ++place;
        connect(tile, &QToolButton::clicked, this, [this, open, name = entry.source] {
            accept();
            open(name);
        });
    }
    scroll->setWidget(page);
    scroll->setFrameShape(QFrame::NoFrame);
    scroll->setFocusPolicy(Qt::NoFocus);
    connect(qApp, &QApplication::focusChanged, scroll, [scroll](QWidget*, QWidget* focused) {
        if (focused != nullptr) {
            scroll->ensureWidgetVisible(focused);
        }
    });
    auto* below = new QHBoxLayout;
    below->addWidget(description, 1);
    below->addWidget(closingButtons(*this));
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(scroll, 1);
    layout->addLayout(below);
    resizeWithin(*this, {page->width() + 42, 700});
}

} // namespace tessera
