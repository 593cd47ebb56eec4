#include "desktop/widgets/code_editor.h"

#include "desktop/widgets/controls.h"

#include <QFontDatabase>
#include <QPainter>
#include <QRegularExpression>
#include <QSyntaxHighlighter>
#include <QTextBlock>

namespace tessera {
namespace {

class CodeHighlighter final : public QSyntaxHighlighter {
public:
    CodeHighlighter(QTextDocument* text, const QStringList& keywords, const QString& commentStart)
        : QSyntaxHighlighter(text),
          tokens_(QString(R"((%1.*)|("[^"]*"?)|\b(%2)\b|\b(\d+(?:\.\d+)?(?:[eE][-+]?\d+)?))")
                      .arg(QRegularExpression::escape(commentStart), keywords.join('|'))) {}

private:
    void highlightBlock(const QString& line) override {
        // For comments, texts, keywords and numbers. Each reads well on both themes.
        constexpr std::array kTokenColours{0x7F8A99, 0x3E9F5B, 0x4A8FE7, 0xC9772B};
        for (const QRegularExpressionMatch& match : tokens_.globalMatch(line)) {
            setFormat(static_cast<int>(match.capturedStart()),
                      static_cast<int>(match.capturedLength()),
                      QColor(kTokenColours.at(match.lastCapturedIndex() - 1)));
        }
    }

    QRegularExpression tokens_;
};

} // namespace

CodeEditor::CodeEditor() : margin_(new QWidget(this)) {
    QFont fixed = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    fixed.setStyleHint(QFont::Monospace);
    setFont(fixed);
    setLineWrapMode(NoWrap);
    keepPlainKeys(*this, KeptKeys::All);
    margin_->installEventFilter(this);
    connect(this, &QPlainTextEdit::blockCountChanged, this, &CodeEditor::fitMargin);
    connect(this, &QPlainTextEdit::updateRequest, margin_, qOverload<>(&QWidget::update));
}

void CodeEditor::setLanguage(const QStringList& keywords, const QString& commentStart) {
    // Its colours are no edit.
    const QSignalBlocker blocker(this);
    delete document()->findChild<QSyntaxHighlighter*>();
    (new CodeHighlighter(document(), keywords, commentStart))->rehighlight();
}

void CodeEditor::markError(std::optional<std::size_t> place) {
    QList<QTextEdit::ExtraSelection> marks;
    if (place) {
        const QString before =
            QString::fromUtf8(toPlainText().toUtf8().left(static_cast<qsizetype>(*place)));
        const QColor red = palette().color(QPalette::BrightText);
        QTextEdit::ExtraSelection line{QTextCursor(document()), {}};
        line.cursor.setPosition(static_cast<int>(before.size()));
        QTextEdit::ExtraSelection word = line;
        line.format.setBackground(QColor(red.red(), red.green(), red.blue(), 40));
        line.format.setProperty(QTextFormat::FullWidthSelection, true);
        word.cursor.movePosition(QTextCursor::EndOfWord, QTextCursor::KeepAnchor);
        word.format.setForeground(red);
        word.format.setUnderlineColor(red);
        word.format.setUnderlineStyle(QTextCharFormat::WaveUnderline);
        marks = {line, word};
    }
    setExtraSelections(marks);
}

void CodeEditor::keyPressEvent(QKeyEvent* event) {
    if (!isReadOnly() && event->key() == Qt::Key_Tab) {
        insertPlainText("  ");
    } else {
        QPlainTextEdit::keyPressEvent(event);
    }
}

bool CodeEditor::eventFilter(QObject* watched, QEvent* event) {
    if (watched == margin_ && event->type() == QEvent::Paint) {
        paintMargin();
        return true;
    }
    return QPlainTextEdit::eventFilter(watched, event);
}

void CodeEditor::resizeEvent(QResizeEvent* event) {
    QPlainTextEdit::resizeEvent(event);
    fitMargin();
}

void CodeEditor::fitMargin() {
    const int width =
        fontMetrics().horizontalAdvance(QString::number(std::max(10, blockCount()))) + 10;
    setViewportMargins(width, 0, 0, 0);
    margin_->setGeometry(contentsRect().left(), contentsRect().top(), width, viewport()->height());
}

void CodeEditor::paintMargin() {
    QPainter painter(margin_);
    painter.setPen(palette().color(QPalette::PlaceholderText));
    for (QTextBlock block = firstVisibleBlock(); block.isValid(); block = block.next()) {
        const double top = blockBoundingGeometry(block).translated(contentOffset()).top();
        if (top > margin_->height()) {
            break;
        }
        painter.drawText(QRectF(0, top, margin_->width() - 5, fontMetrics().height()),
                         Qt::AlignRight, QString::number(block.blockNumber() + 1));
    }
}

} // namespace tessera
