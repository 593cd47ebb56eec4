#pragma once

#include <QPlainTextEdit>

namespace tessera {

/// Program text with line numbers and colours, in which one place can be marked as wrong.
class CodeEditor final : public QPlainTextEdit {
public:
    CodeEditor();

    void setLanguage(const QStringList& keywords, const QString& commentStart);
    /// Underlines the word that starts at this UTF-8 byte offset. An unset place clears the mark.
    void markError(std::optional<std::size_t> place);

private:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void fitMargin();
    void paintMargin();

    QWidget* margin_;
};

} // namespace tessera
