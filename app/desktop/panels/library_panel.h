#pragma once

#include "desktop/panels/library_scan.h"

#include <QWidget>

#include <future>

class QComboBox;
class QLineEdit;
class QTreeWidget;
class QTreeWidgetItem;
class QPlainTextEdit;
class QPushButton;

namespace tessera {

/// Browses the shipped patterns, Golly's and the user's own folders.
class LibraryPanel : public QWidget {
    Q_OBJECT

public:
    LibraryPanel();
    ~LibraryPanel() override { cancelled_ = true; }

    void addFolder(const QString& folder);
    void focusSearch();

signals:
    void openRequested(const LibraryEntry& entry);
    void stampRequested(const LibraryEntry& entry);

private:
    QLayout* makeCollectionRow();
    void listCollections();
    void removeFolder();
    void showEvent(QShowEvent* event) override;
    void scan();
    void fillList(std::vector<LibraryEntry> entries);
    /// Makes it, and those that it lies in, if need be.
    QTreeWidgetItem* folderItem(const QString& path, QHash<QString, QTreeWidgetItem*>& made);
    void filter();
    /// Null if none is chosen.
    const LibraryEntry* current() const;
    void describeCurrent();

    QComboBox* collections_;
    QPushButton* remove_;
    QLineEdit* search_;
    QTreeWidget* list_;
    QPlainTextEdit* description_;
    QPushButton* open_;
    QPushButton* stamp_;

    std::vector<LibraryEntry> entries_;
    /// One for each entry.
    QList<QTreeWidgetItem*> items_;
    int scans_ = 0;
    std::atomic<bool> cancelled_ = false;
    std::future<void> scanning_;
};

} // namespace tessera
