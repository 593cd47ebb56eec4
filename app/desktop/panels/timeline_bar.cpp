#include "desktop/panels/timeline_bar.h"

#include "desktop/widgets/controls.h"
#include "desktop/widgets/theme.h"

#include <QHelpEvent>
#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

namespace tessera {
namespace {

constexpr int kRepaintMilliseconds = 100;

} // namespace

TimelineBar::TimelineBar(Document& document, Storyboard& storyboard)
    : document_(document), storyboard_(storyboard),
      redrawTimer_(document, kRepaintMilliseconds, [this] { update(); }) {
    setObjectName("timeline");
    setAccessibleName("Timeline");
    setFocusPolicy(Qt::TabFocus);
    setFixedHeight(fontMetrics().height() + 12);
    setCursor(Qt::PointingHandCursor);
    connect(&storyboard, &Storyboard::changed, this, qOverload<>(&QWidget::update));
    connect(&document, &Document::updated, this,
            [this] { document_.status().playing ? redrawTimer_.request() : update(); });
}

BigCount TimelineBar::last() const {
    const std::vector<Keyframe>& keyframes = storyboard_.keyframes();
    return std::max({first(), document_.status().lastGeneration,
                     keyframes.empty() ? first() : keyframes.back().generation});
}

QRectF TimelineBar::band() const {
    const double label = fontMetrics().horizontalAdvance("000,000") + 14;
    return {label / 2, height() / 2.0 - 2, width() - 1.5 * label, 8};
}

double TimelineBar::positionOf(const BigCount& generation) const {
    return band().left() +
           band().width() *
               (last() > first()
                    ? std::clamp(shareOf(generation - first(), last() - first()), 0.0, 1.0)
                    : 0);
}

BigCount TimelineBar::generationAt(double position) const {
    constexpr Index kFineness = 1 << 20;
    const Index share =
        std::llround(kFineness * std::clamp((position - band().left()) / band().width(), 0.0, 1.0));
    return first() + BigCount(((last() - first()) * share + kFineness / 2).number() / kFineness);
}

void TimelineBar::paintMoments(QPainter& painter) const {
    const QRectF strip = band();
    const double end = positionOf(document_.status().lastGeneration);
    double lastMark = -9;
    for (const Chronicle::Moment& moment : document_.status().chronicle->moments) {
        const double x = positionOf(moment.generation);
        if (moment.label.empty()) {
            painter.fillRect(QRectF(x, strip.top(), end - x, strip.height()),
                             backendColour(moment.backend));
        } else if (x - lastMark >= 2) {
            painter.setBrush(palette().text());
            painter.drawPolygon(QPolygonF{
                {x - 3.5, strip.top() - 8}, {x + 3.5, strip.top() - 8}, {x, strip.top() - 1}});
            lastMark = x;
        }
    }
    painter.setBrush(palette().brightText());
    for (const Keyframe& keyframe : storyboard_.keyframes()) {
        const QPointF at(positionOf(keyframe.generation), strip.bottom() + 3);
        painter.drawPolygon(QPolygonF{at + QPointF(-5, 0), at + QPointF(0, -5), at + QPointF(5, 0),
                                      at + QPointF(0, 5)});
    }
}

void TimelineBar::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const QRectF strip = band();
    const auto label = [](const BigCount& generation) {
        const double size = generation.nearestDouble();
        return size < 1e6 ? qt(formatCount(generation))
                          : (size < 1e15 ? qt(formatRate(size))
                                         : QString("2^%1").arg(generation.bits() - 1));
    };
    painter.setPen(palette().color(QPalette::PlaceholderText));
    painter.drawText(QRectF(0, 0, strip.left() - 9, height()), Qt::AlignRight | Qt::AlignVCenter,
                     first() < 1000 ? label(first()) : "…");
    painter.drawText(QRectF(strip.right() + 9, 0, width(), height()), Qt::AlignVCenter,
                     label(last()));
    painter.setPen(Qt::NoPen);
    if (const auto& stretch = storyboard_.stretch()) {
        const double left = positionOf(stretch->first);
        painter.fillRect(QRectF(left, 1, positionOf(stretch->second) - left, height() - 2),
                         palette().highlight());
    }
    painter.fillRect(strip, palette().mid());
    paintMoments(painter);
    painter.setPen(QPen(palette().color(hasFocus() ? QPalette::Highlight : QPalette::Window), 2));
    painter.setBrush(palette().text());
    painter.drawEllipse(
        QPointF(positionOf(wanted_.value_or(document_.status().generation)), strip.center().y()), 7,
        7);
}

void TimelineBar::scrubTo(const BigCount& generation) {
    update();
    if (std::exchange(wanted_, generation)) {
        return;
    }
    const auto goOn = [this, generation](const auto& /*outcome*/) {
        if (const BigCount latest = std::exchange(wanted_, std::nullopt).value();
            latest != generation) {
            scrubTo(latest);
        }
        update();
    };
    document_.runner().pause();
    document_.ask(
        "go to the generation",
        [generation](Session& session, const Progress& progress) {
            session.alter().scrubTo(generation, progress);
            return true;
        },
        goOn, goOn);
}

void TimelineBar::mousePressEvent(QMouseEvent* event) {
    const bool marks =
        event->button() == Qt::RightButton || event->modifiers().testFlag(Qt::ShiftModifier);
    markedFrom_ = marks ? std::optional(generationAt(event->position().x())) : std::nullopt;
    mouseMoveEvent(event);
}

void TimelineBar::mouseMoveEvent(QMouseEvent* event) {
    const BigCount generation = generationAt(event->position().x());
    if (!markedFrom_) {
        return scrubTo(generation);
    }
    storyboard_.setStretch(generation != *markedFrom_ ? std::optional(Storyboard::Stretch(
                                                            std::minmax(*markedFrom_, generation)))
                                                      : std::nullopt);
}

void TimelineBar::keyPressEvent(QKeyEvent* event) {
    const BigCount step = std::max<BigCount>(1, BigCount((last() - first()).number() / 100));
    const BigCount now = wanted_.value_or(document_.status().generation);
    const std::map<int, BigCount> targets{{Qt::Key_Left, now - step},
                                          {Qt::Key_Right, now + step},
                                          {Qt::Key_Home, first()},
                                          {Qt::Key_End, last()}};
    if (targets.contains(event->key())) {
        scrubTo(std::clamp(targets.at(event->key()), first(), last()));
    } else {
        QWidget::keyPressEvent(event);
    }
}

QString TimelineBar::describe(double position) const {
    constexpr qsizetype kMostLines = 8;
    QStringList lines;
    for (const auto& [generation, label, backend] : document_.status().chronicle->moments) {
        if (std::abs(positionOf(generation) - position) < 5 && lines.size() < kMostLines) {
            lines << (label.empty() ? "On " + backendTitle(backend) + " from "
                                    : qt(label) + " at ") +
                         qt(formatCount(generation));
        }
    }
    return !lines.isEmpty() ? lines.join("; ")
                            : qt("Generation " + formatCount(generationAt(position))) +
                                  ". Drag to scrub; Shift+drag marks a stretch to export.";
}

bool TimelineBar::event(QEvent* event) {
    if (const auto* help = dynamic_cast<QHelpEvent*>(event);
        help != nullptr && event->type() == QEvent::ToolTip) {
        QToolTip::showText(help->globalPos(), plainToolTip(describe(help->x())), this);
        return true;
    }
    return QWidget::event(event);
}

} // namespace tessera
