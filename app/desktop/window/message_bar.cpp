#include "desktop/window/message_bar.h"

#include "desktop/widgets/controls.h"

#include <QBoxLayout>
#include <QPushButton>
#include <QToolButton>

namespace tessera {

MessageBar::MessageBar(const Document& document, QWidget& canvas)
    : text_(plainLabel("message")), button_(new QPushButton) {
    constexpr int kFadeMilliseconds = 8000;
    constexpr double kSecondsToRead = 3;
    setFrameShape(QFrame::StyledPanel);
    setAutoFillBackground(true);
    setCursor(Qt::ArrowCursor);
    // Clicks on it must not draw on the grid beneath.
    setAttribute(Qt::WA_NoMousePropagation);
    text_->setWordWrap(true);
    text_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* close = new QToolButton;
    close->setText("×");
    close->setToolTip("Dismiss");
    close->setAutoRaise(true);
    close->setFocusPolicy(Qt::TabFocus);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(10, 4, 4, 4);
    row->addWidget(text_, 1);
    button_->setObjectName("offer");
    button_->setFocusPolicy(Qt::TabFocus);
    row->addWidget(button_, 0, Qt::AlignTop);
    row->addWidget(close, 0, Qt::AlignTop);

    auto* overCanvas = new QVBoxLayout(&canvas);
    overCanvas->addWidget(this);
    overCanvas->addStretch();
    hide();

    fade_.setSingleShot(true);
    fade_.setInterval(kFadeMilliseconds);
    connect(&fade_, &QTimer::timeout, this, &MessageBar::dismiss);
    connect(close, &QToolButton::clicked, this, &MessageBar::dismiss);
    connect(button_, &QPushButton::clicked, this, [this] {
        offer_.clear();
        refresh();
        std::exchange(accept_, {})();
    });
    connect(&document, &Document::noticed, this, &MessageBar::add);
    connect(&document, &Document::offered, this, &MessageBar::offer);
    connect(&document, &Document::updated, this, [this, &document] {
        dropOlderThan(document.status().opening);
        const auto edits = std::ranges::count_if(
            document.status().chronicle->moments,
            [](const Chronicle::Moment& moment) { return !moment.label.empty(); });
        if (std::exchange(edits_, edits) < edits && isVisible() &&
            shownFor_.seconds() > kSecondsToRead) {
            std::erase_if(notices_, [](const Notice& notice) {
                return notice.kind == Notice::Kind::Failure;
            });
            refresh();
        }
    });
}

void MessageBar::add(const Notice& notice) {
    constexpr std::size_t kMostLines = 3;
    std::erase_if(notices_, [&](const Notice& old) { return old.text == notice.text; });
    notices_.push_back(notice);
    shownFor_.restart();
    if (notices_.size() > kMostLines) {
        notices_.erase(notices_.begin());
    }
    refresh();
}

void MessageBar::offer(const QString& text, const QString& button,
                       const std::function<void()>& accept) {
    offer_ = text;
    accept_ = accept;
    button_->setText(QString(button).replace('&', "&&"));
    refresh();
}

void MessageBar::dropOlderThan(Index opening) {
    if (std::exchange(opening_, opening) != opening) {
        std::erase_if(notices_, [&](const Notice& notice) { return notice.opening < opening; });
        offer_.clear();
        refresh();
    }
}

void MessageBar::refresh() {
    QStringList lines;
    for (const Notice& notice : notices_) {
        lines << sentence(notice.text);
    }
    if (!offer_.isEmpty()) {
        lines << offer_;
    }
    const bool failed = std::ranges::count(notices_, Notice::Kind::Failure, &Notice::kind) > 0;
    text_->setForegroundRole(failed ? QPalette::BrightText : QPalette::WindowText);
    text_->setText(lines.join('\n'));
    button_->setVisible(!offer_.isEmpty());
    setVisible(!lines.isEmpty());
    if (failed) {
        fade_.stop();
    } else {
        fade_.start();
    }
}

void MessageBar::dismiss() {
    notices_.clear();
    offer_.clear();
    hide();
}

} // namespace tessera
