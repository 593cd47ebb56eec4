#pragma once

#include "desktop/view/canvas.h"

#include <QScrollArea>
#include <QTimer>

class QLabel;
class QVBoxLayout;

namespace tessera {

class Plot;

/// A model with fields, or an array program: what is shown of it, its parameters, and a chart of
/// each report.
class ModelPanel final : public QScrollArea {
    Q_OBJECT

public:
    ModelPanel(Document& document, const Canvas& canvas);

signals:
    void textWanted();

private:
    struct Chart {
        QLabel* label;
        Plot* plot;
    };

    QLayout* makeButtons();
    void rebuild();
    void record();
    void redraw();

    Document& document_;
    QLabel* about_;
    QVBoxLayout* parameters_;
    QVBoxLayout* reports_;
    /// Both by the reports' names.
    std::map<std::string, QList<QPointF>> traces_;
    std::map<std::string, Chart> charts_;
    QTimer redrawTimer_;
};

} // namespace tessera
