#pragma once

#include "desktop/document/document.h"
#include "desktop/panels/timing_log.h"

#include <QWidget>

class QLabel;
class QTreeWidget;

namespace tessera {

/// A table with a row for each backend that has been used. Switching backend starts a sprint.
class TimingTable final : public QWidget {
public:
    TimingTable(Document& document, TimingLog& log);

    void redraw();

private:
    /// Starts a sprint. The first of `chosen` is the execution that is running.
    void sprint(const std::vector<Execution>& chosen);
    QString caption() const;

    Document& document_;
    TimingLog& log_;
    QTreeWidget* rows_;
    QLabel* caption_;
    bool sprinting_ = false;
};

} // namespace tessera
