#pragma once

#include "desktop/document/document.h"
#include "desktop/widgets/controls.h"

#include <QTimer>

class QFormLayout;
class QPlainTextEdit;

namespace tessera {

/// A membrane system's pictures, its figures and output, and one of its membranes.
class MembranePanel : public QWidget {
    Q_OBJECT

public:
    explicit MembranePanel(Document& document);

private:
    QLayout* makeButtons();
    void rebuild();
    void refresh();
    /// Asks where to, and has `write` make the file on the stepping thread.
    void exportAs(const QString& title, const QString& ending, const QString& filter,
                  const std::function<void(const std::string&, const Session&)>& write);

    Document& document_;
    QLabel* about_;
    QComboBox* picture_;
    QLabel* key_;
    QFormLayout* figures_;
    /// By the names of the values.
    std::map<std::string, QLabel*> figureLabels_;
    NumberField* number_;
    QLabel* title_;
    QPlainTextEdit* contents_;
    QTimer refreshTimer_;
};

} // namespace tessera
