#include "desktop/panels/library_panel.h"

#include "desktop/view/colouring.h"
#include "desktop/widgets/controls.h"
#include "desktop/widgets/icons.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QListWidget>
#include <QPainter>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSettings>

namespace tessera {
namespace {

constexpr auto kFoldersKey = "library/folders";

QIcon tileOf(const LibraryEntry& entry) {
    const QImage& thumbnail = entry.thumbnail;
    if (thumbnail.isNull()) {
        return themedIcon("new");
    }
    if (entry.isModel) {
        return {QPixmap::fromImage(thumbnail)};
    }
    QImage tile = thumbnail;
    QPainter painter(&tile);
    painter.setCompositionMode(QPainter::CompositionMode_SourceIn);
    painter.fillRect(tile.rect(), toQColor(palettes().front().alive));
    painter.setCompositionMode(QPainter::CompositionMode_DestinationOver);
    painter.fillRect(tile.rect(), toQColor(palettes().front().dead));
    return {QPixmap::fromImage(tile)};
}

} // namespace

LibraryPanel::LibraryPanel()
    : collections_(new QComboBox), remove_(new QPushButton("Remove")), search_(new QLineEdit),
      list_(new QListWidget), description_(new QPlainTextEdit),
      open_(new QPushButton(themedIcon("open"), "Open")),
      stamp_(new QPushButton(themedIcon("paste"), "Place on Grid")) {
    search_->setObjectName("library-search");
    search_->setPlaceholderText("Search names, people and descriptions");
    search_->setClearButtonEnabled(true);
    list_->setObjectName("library-list");
    list_->setIconSize({48, 48});
    list_->setUniformItemSizes(true);
    list_->setSpacing(1);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    keepPlainKeys(*search_);
    keepPlainKeys(*list_);
    description_->setObjectName("library-description");
    description_->setReadOnly(true);
    description_->setFixedHeight(6 * fontMetrics().height());
    stamp_->setObjectName("library-stamp");
    for (QWidget* widget :
         std::initializer_list<QWidget*>{collections_, remove_, description_, open_, stamp_}) {
        widget->setFocusPolicy(Qt::NoFocus);
    }

    auto* buttons = new QHBoxLayout;
    buttons->addWidget(open_);
    buttons->addWidget(stamp_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 6, 6, 4);
    layout->addLayout(makeCollectionRow());
    layout->addWidget(search_);
    layout->addWidget(list_, 1);
    layout->addWidget(description_);
    layout->addLayout(buttons);

    connect(search_, &QLineEdit::textChanged, this, &LibraryPanel::filter);
    connect(search_, &QLineEdit::returnPressed, open_, &QPushButton::click);
    connect(list_, &QListWidget::currentRowChanged, this, &LibraryPanel::describeCurrent);
    connect(list_, &QListWidget::itemActivated, open_, &QPushButton::click);
    connect(open_, &QPushButton::clicked, this, [this] { emit openRequested(current()->source); });
    connect(stamp_, &QPushButton::clicked, this,
            [this] { emit stampRequested(current()->source); });
    describeCurrent();
}

QLayout* LibraryPanel::makeCollectionRow() {
    auto* add = new QPushButton(themedIcon("folder"), "Add…");
    add->setToolTip("Add a folder of your own patterns");
    add->setFocusPolicy(Qt::NoFocus);
    remove_->setToolTip("Take this folder off the list. Its files stay.");
    collections_->setObjectName("library-collections");
    collections_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    listCollections();
    connect(collections_, &QComboBox::activated, this, &LibraryPanel::scan);
    connect(remove_, &QPushButton::clicked, this, &LibraryPanel::removeFolder);
    connect(add, &QPushButton::clicked, this, [this] {
        if (const QString folder =
                QFileDialog::getExistingDirectory(this, "Add a Folder of Patterns");
            !folder.isEmpty()) {
            addFolder(folder);
        }
    });

    auto* row = new QHBoxLayout;
    row->addWidget(collections_, 1);
    row->addWidget(remove_);
    row->addWidget(add);
    return row;
}

void LibraryPanel::listCollections() {
    collections_->clear();
    collections_->addItem("Classics", QString());
    if (const QString golly = gollyPatternFolder(); !golly.isEmpty()) {
        collections_->addItem("Golly's collection", golly);
    }
    for (const QString& folder : QSettings().value(kFoldersKey).toStringList()) {
        collections_->addItem(QDir(folder).dirName(), folder);
    }
}

void LibraryPanel::addFolder(const QString& folder) {
    if (collections_->findData(folder) < 0) {
        QSettings settings;
        settings.setValue(kFoldersKey, settings.value(kFoldersKey).toStringList() << folder);
        listCollections();
    }
    collections_->setCurrentIndex(collections_->findData(folder));
    scan();
}

void LibraryPanel::removeFolder() {
    QSettings settings;
    QStringList folders = settings.value(kFoldersKey).toStringList();
    folders.removeAll(collections_->currentData().toString());
    settings.setValue(kFoldersKey, folders);
    listCollections();
    scan();
}

void LibraryPanel::focusSearch() {
    search_->setFocus();
    search_->selectAll();
}

void LibraryPanel::showEvent(QShowEvent* /*event*/) {
    if (scans_ == 0) {
        scan();
    }
}

void LibraryPanel::scan() {
    const QString folder = collections_->currentData().toString();
    remove_->setVisible(QSettings().value(kFoldersKey).toStringList().contains(folder));
    fillList({});
    description_->setPlainText("Reading…");

    cancelled_ = true;
    scanning_ = {};
    cancelled_ = false;
    scanning_ = std::async(std::launch::async, [this, folder, number = ++scans_] {
        const auto deliver = [this, number, entries = scanLibrary(folder, cancelled_)] {
            if (number == scans_) {
                fillList(entries);
            }
        };
        QMetaObject::invokeMethod(this, deliver, Qt::QueuedConnection);
    });
}

void LibraryPanel::fillList(std::vector<LibraryEntry> entries) {
    list_->clear();
    entries_ = std::move(entries);
    for (const LibraryEntry& entry : entries_) {
        const QString below =
            entry.thumbnail.isNull() && !entry.isModel ? "No preview" : entry.credit;
        list_->addItem(new QListWidgetItem(
            tileOf(entry), below.isEmpty() ? entry.title : entry.title + '\n' + below));
    }
    filter();
}

void LibraryPanel::filter() {
    const QStringList words = search_->text().split(' ', Qt::SkipEmptyParts);
    int best = -1;
    int bestScore = 0;
    for (int row = 0; row < list_->count(); ++row) {
        const LibraryEntry& entry = entries_[row];
        const auto holdsAll = [&](const QString& text) {
            return std::all_of(words.begin(), words.end(), [&](const QString& word) {
                return text.contains(word, Qt::CaseInsensitive);
            });
        };
        const bool matches = holdsAll(entry.title + ' ' + entry.credit + ' ' + entry.description);
        list_->setRowHidden(row, !matches);
        const int score =
            static_cast<int>(matches) + static_cast<int>(holdsAll(entry.title)) +
            static_cast<int>(entry.title.compare(words.join(' '), Qt::CaseInsensitive) == 0);
        if (score > bestScore) {
            best = row;
            bestScore = score;
        }
    }
    list_->setCurrentRow(best);
    describeCurrent();
}

const LibraryEntry* LibraryPanel::current() const {
    const int row = list_->currentRow();
    return row >= 0 && row < std::ssize(entries_) ? &entries_[row] : nullptr;
}

void LibraryPanel::describeCurrent() {
    const LibraryEntry* entry = current();
    description_->setPlainText(entry != nullptr ? entry->description : "No patterns were found.");
    open_->setEnabled(entry != nullptr);
    stamp_->setEnabled(entry != nullptr && !entry->thumbnail.isNull() && !entry->isModel);
}

} // namespace tessera
