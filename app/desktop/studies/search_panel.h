#pragma once

#include "desktop/studies/study_thread.h"
#include "desktop/window/workspace.h"
#include "study/many/census.h"

#include <QIcon>

class QComboBox;
class QLabel;
class QLineEdit;
class QListWidget;
class QPushButton;

namespace tessera {

/// A census of soups in the open pattern's rule, or of that pattern, with its rarest objects first.
class SearchPanel final : public QWidget {
public:
    explicit SearchPanel(Workspace& window);

private:
    struct Found {
        std::string code;
        ObjectCount count;
        /// Null for growth, which has no shape.
        QImage picture;
    };

    void startOrStop();
    void countPattern();
    /// Off the window's thread. It draws those that it has not yet.
    std::vector<Found> illustrated(const ObjectCounts& objects);
    void showFound(std::vector<Found> found, const QString& summary);
    void showEnd(const QString& failure);
    void refresh();
    /// Its first soup, if that is wanted or it has no shape.
    void openCurrent(bool asSoup);

    Workspace& window_;
    QLineEdit* root_;
    QComboBox* symmetry_;
    QPushButton* search_;
    QPushButton* pattern_;
    QPushButton* soup_;
    QListWidget* list_;
    QLabel* summary_;

    /// What the list is of. There is no census if that is a pattern.
    std::string rule_;
    std::shared_ptr<SoupCensus> census_;
    std::vector<Found> found_;
    /// By code. Only jobs use it.
    std::map<std::string, QImage> pictures_;
    StudyThread thread_;
};

} // namespace tessera
