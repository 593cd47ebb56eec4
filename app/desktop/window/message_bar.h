#pragma once

#include "desktop/document/document.h"

#include <QFrame>
#include <QTimer>

class QLabel;
class QPushButton;

namespace tessera {

/// Shows notices over the top of the canvas, without taking the keyboard. Failures stay until they
/// are dismissed, or another edit succeeds, or their document is gone, and the rest fade.
class MessageBar final : public QFrame {
    Q_OBJECT

public:
    MessageBar(const Document& document, QWidget& canvas);

    void dismiss();

private:
    void add(const Notice& notice);
    void offer(const QString& text, const QString& button, const std::function<void()>& accept);
    void dropOlderThan(Index opening);
    void refresh();

    QLabel* text_;
    QPushButton* button_;
    std::vector<Notice> notices_;
    /// What the button offers, and does.
    QString offer_;
    std::function<void()> accept_;
    Index opening_ = 0;
    /// How many edits the chronicle had at the last status.
    std::ptrdiff_t edits_ = 0;
    Stopwatch shownFor_;
    QTimer fade_;
};

} // namespace tessera
