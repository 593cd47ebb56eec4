#pragma once

#include "desktop/document/document.h"
#include "desktop/panels/timing_log.h"

#include <QWidget>

class QLabel;
class QTreeWidget;

namespace tessera {

/// A row for each backend that has been used. It has them raced whenever the user switches.
class TimingTable final : public QWidget {
public:
    TimingTable(Document& document, TimingLog& log);

    void redraw();

private:
    /// The first is the one that is running.
    void race(const std::vector<Execution>& chosen);
    QString caption() const;

    Document& document_;
    TimingLog& log_;
    QTreeWidget* rows_;
    QLabel* caption_;
    bool racing_ = false;
};

} // namespace tessera
