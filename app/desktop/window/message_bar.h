#pragma once

#include "desktop/document/document.h"

#include <QFrame>
#include <QTimer>

class QLabel;
class QPushButton;

namespace tessera {

/// Shows notices over the top of the canvas, without taking the keyboard. Failures stay until they
/// are dismissed or their document is gone, and the rest fade.
class MessageBar final : public QFrame {
public:
    MessageBar(const Document& document, QWidget& canvas);

private:
    void add(const Notice& notice);
    void offer(const QString& text, const QString& button, const std::function<void()>& accept);
    void dropOlderThan(Index opening);
    void refresh();
    void dismiss();

    QLabel* text_;
    QPushButton* button_;
    std::vector<Notice> notices_;
    /// What the button offers, and does.
    QString offer_;
    std::function<void()> accept_;
    Index opening_ = 0;
    QTimer fade_;
};

} // namespace tessera
