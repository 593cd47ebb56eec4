#include "desktop/panels/library_panel.h"

#include "desktop/view/colouring.h"
#include "desktop/widgets/controls.h"
#include "desktop/widgets/icons.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QPainter>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSettings>
#include <QSplitter>
#include <QTreeWidget>

namespace tessera {
namespace {

constexpr auto kFoldersKey = "library/folders";

} // namespace

LibraryPanel::LibraryPanel()
    : collections_(new QComboBox), remove_(new QPushButton("Remove")), search_(new QLineEdit),
      list_(new QTreeWidget), description_(new QPlainTextEdit),
      open_(new QPushButton(themedIcon("open"), "Open")),
      stamp_(new QPushButton(themedIcon("paste"), "Place on Grid")) {
    search_->setObjectName("library-search");
    search_->setPlaceholderText("Search files, folders and comments");
    search_->setClearButtonEnabled(true);
    list_->setObjectName("library-list");
    list_->setIconSize({36, 36});
    list_->setHeaderHidden(true);
    list_->setIndentation(14);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    keepPlainKeys(*search_, KeptKeys::Words);
    description_->setObjectName("library-description");
    description_->setReadOnly(true);
    description_->setMinimumHeight(3 * fontMetrics().height());
    description_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    stamp_->setObjectName("library-stamp");
    for (QWidget* widget :
         std::initializer_list<QWidget*>{collections_, remove_, description_, open_, stamp_}) {
        widget->setFocusPolicy(Qt::TabFocus);
    }

    auto* buttons = new QHBoxLayout;
    buttons->addWidget(open_);
    buttons->addWidget(stamp_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 6, 6, 4);
    layout->addLayout(makeCollectionRow());
    layout->addWidget(search_);
    auto* halves = new QSplitter(Qt::Vertical);
    halves->addWidget(list_);
    halves->addWidget(description_);
    halves->setSizes({300, 100});
    layout->addWidget(halves, 1);
    layout->addLayout(buttons);

    connect(search_, &QLineEdit::textChanged, this, &LibraryPanel::filter);
    connect(search_, &QLineEdit::returnPressed, open_, &QPushButton::click);
    connect(list_, &QTreeWidget::currentItemChanged, this, &LibraryPanel::describeCurrent);
    connect(list_, &QTreeWidget::itemActivated, open_, &QPushButton::click);
    connect(open_, &QPushButton::clicked, this, [this] { emit openRequested(*current()); });
    connect(stamp_, &QPushButton::clicked, this, [this] { emit stampRequested(*current()); });
    describeCurrent();
}

QLayout* LibraryPanel::makeCollectionRow() {
    auto* add = new QPushButton(themedIcon("folder"), "Add…");
    add->setToolTip("Add a folder of your own patterns");
    add->setFocusPolicy(Qt::TabFocus);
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

QTreeWidgetItem* LibraryPanel::folderItem(const QString& path,
                                          QHash<QString, QTreeWidgetItem*>& made) {
    if (path.isEmpty()) {
        return list_->invisibleRootItem();
    }
    if (!made.contains(path)) {
        auto* item = new QTreeWidgetItem(folderItem(path.section('/', 0, -2), made),
                                         {path.section('/', -1)});
        item->setIcon(0, themedIcon("folder").pixmap(18));
        made[path] = item;
    }
    return made[path];
}

void LibraryPanel::fillList(std::vector<LibraryEntry> entries) {
    items_.clear();
    list_->clear();
    entries_ = std::move(entries);
    QHash<QString, QTreeWidgetItem*> folders;
    for (const LibraryEntry& entry : entries_) {
        const QString below =
            entry.thumbnail.isNull() && !entry.isModel ? "No preview" : entry.credit;
        items_ << new QTreeWidgetItem(folderItem(entry.folder, folders),
                                      {below.isEmpty() ? entry.title : entry.title + '\n' + below});
        items_.last()->setIcon(0, iconOf(entry));
    }
    filter();
}

void LibraryPanel::filter() {
    const QStringList words = search_->text().split(' ', Qt::SkipEmptyParts);
    const auto holdsAll = [&](const QString& text) {
        return std::ranges::all_of(
            words, [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
    };
    list_->collapseAll();
    for (QTreeWidgetItemIterator item(list_); *item != nullptr; ++item) {
        (*item)->setHidden(true);
    }
    QTreeWidgetItem* best = nullptr;
    int bestScore = 0;
    for (qsizetype index = 0; index < items_.size(); ++index) {
        const LibraryEntry& entry = entries_[index];
        const QString name = entry.title + ' ' + QFileInfo(entry.source).fileName();
        const bool matches =
            holdsAll(name + ' ' + entry.folder + ' ' + entry.credit + ' ' + entry.description);
        for (QTreeWidgetItem* item = items_[index]; matches && item != nullptr;
             item = item->parent()) {
            item->setHidden(false);
            item->setExpanded(!words.isEmpty());
        }
        const int score =
            static_cast<int>(matches) + static_cast<int>(holdsAll(name)) +
            static_cast<int>(entry.title.compare(words.join(' '), Qt::CaseInsensitive) == 0);
        if (score > bestScore) {
            best = items_[index];
            bestScore = score;
        }
    }
    // Without a search, only the shipped patterns open by themselves.
    list_->setCurrentItem(!words.isEmpty() || collections_->currentIndex() == 0 ? best : nullptr);
    describeCurrent();
}

const LibraryEntry* LibraryPanel::current() const {
    const qsizetype index = items_.indexOf(list_->currentItem());
    return index >= 0 ? &entries_[index] : nullptr;
}

void LibraryPanel::describeCurrent() {
    const LibraryEntry* entry = current();
    description_->setPlainText(entry != nullptr
                                   ? entry->description
                                   : (std::ranges::all_of(items_, &QTreeWidgetItem::isHidden)
                                          ? "No patterns were found."
                                          : ""));
    open_->setEnabled(entry != nullptr);
    stamp_->setEnabled(entry != nullptr && !entry->thumbnail.isNull() &&
                       entry->placesOn != nullptr);
}

} // namespace tessera
