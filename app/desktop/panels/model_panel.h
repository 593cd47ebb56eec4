#pragma once

#include "desktop/document/redraw_timer.h"
#include "desktop/view/canvas.h"
#include "desktop/widgets/chart_view.h"

#include <QScrollArea>

class QHBoxLayout;
class QLabel;
class QPushButton;
class QVBoxLayout;

namespace tessera {

/// The panel for a model that has a text: what is shown, its parameters, and a chart of each
/// report.
class ModelPanel final : public QScrollArea {
    Q_OBJECT

public:
    ModelPanel(Document& document, const Canvas& canvas);

    /// Lets a kind of model add to the panel. `make` builds its controls anew for each model of
    /// that kind, and a button is shown only for such models.
    void addControls(const Kind& kind, std::function<QWidget*()> make) {
        makers_[&kind] = std::move(make);
    }
    void addButton(const Kind& kind, QPushButton* button);

signals:
    void textWanted();

private:
    struct Report {
        std::string name;
        QLabel* label;
        ChartView* plot;
    };

    void rebuild();
    void record();
    /// Each with its label.
    std::vector<std::pair<QString, Chart>> chartsNow();
    void redraw();

    Document& document_;
    QLabel* about_;
    QVBoxLayout* parameters_;
    QHBoxLayout* buttons_;
    QVBoxLayout* reports_;
    std::map<const Kind*, std::function<QWidget*()>> makers_;
    /// By the names of reports and probes.
    std::map<std::string, std::vector<Chart::Sample>> traces_;
    std::vector<Report> charts_;
    RedrawTimer redrawTimer_;
};

} // namespace tessera
