#pragma once

#include "desktop/document/document.h"

#include <QTimer>
#include <QWidget>

class QComboBox;
class QLabel;
class QPushButton;
class QStackedWidget;

namespace tessera {

class CodeEditor;

/// Edits a model's text while it runs, and shows the kernels that are generated from it.
class TextPanel final : public QWidget {
public:
    explicit TextPanel(Document& document);

private:
    QLayout* makeButtons();
    /// Notes the text that is running. The editor's own is left alone, whatever becomes of the
    /// model.
    void follow();
    void revert();
    void noteDraft();
    void submit(bool onlyCheck);
    void showProblem(const std::optional<Document::TextProblem>& problem);
    void showPage();
    void saveText();
    /// The editor's text, with the values that the sliders have.
    std::string textToSave() const;

    Document& document_;
    QComboBox* page_;
    QStackedWidget* pages_;
    CodeEditor* editor_;
    CodeEditor* kernel_;
    QLabel* message_;
    QPushButton* apply_;
    QPushButton* revert_;
    /// The running model's text, and the one that was last saved to a file.
    QString running_;
    QString saved_;
    SourceCode::Language language_{};
    QTimer checkTimer_;
};

} // namespace tessera
