#pragma once

#include "desktop/document/redraw_timer.h"
#include "desktop/widgets/controls.h"

class QFormLayout;
class QPlainTextEdit;

namespace tessera {

class FileMenu;

/// A membrane system's pictures, its figures and output, and one of its membranes.
class MembranePanel : public QWidget {
    Q_OBJECT

public:
    explicit MembranePanel(Document& document, FileMenu& files);

private:
    QLayout* makeButtons(FileMenu& files);
    void rebuild();
    void refresh();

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
    RedrawTimer redrawTimer_;
};

} // namespace tessera
