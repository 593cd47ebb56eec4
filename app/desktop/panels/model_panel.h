#pragma once

#include "desktop/view/canvas.h"

#include <QScrollArea>
#include <QTimer>

class QHBoxLayout;
class QLabel;
class QPushButton;
class QVBoxLayout;

namespace tessera {

class Plot;

/// A model that has a text: what is shown of it, its parameters, and a chart of
/// each report.
class ModelPanel final : public QScrollArea {
    Q_OBJECT

public:
    ModelPanel(Document& document, const Canvas& canvas);

    /// For a kind of model: what makes its controls anew for each such model, and a button that is
    /// there only for those.
    void addControls(const Kind& kind, std::function<QWidget*()> make) {
        makers_[&kind] = std::move(make);
    }
    void addButton(const Kind& kind, QPushButton* button);

signals:
    void textWanted();

private:
    struct Chart {
        QLabel* label;
        Plot* plot;
    };

    void rebuild();
    void record();
    void redraw();

    Document& document_;
    QLabel* about_;
    QVBoxLayout* parameters_;
    QHBoxLayout* buttons_;
    QVBoxLayout* reports_;
    std::map<const Kind*, std::function<QWidget*()>> makers_;
    /// Both by the reports' names.
    std::map<std::string, QList<QPointF>> traces_;
    std::map<std::string, Chart> charts_;
    QTimer redrawTimer_;
};

} // namespace tessera
