#include "desktop/widgets/theme.h"

#include "desktop/widgets/controls.h"
#include "distribute/backends.h"
#include "study/benchmark_charts.h"

#include <QApplication>
#include <QPainter>
#include <QProxyStyle>
#include <QStyleOption>
#include <QToolTip>

namespace tessera {

namespace {

class TesseraStyle final : public QProxyStyle {
public:
    TesseraStyle() : QProxyStyle("Fusion") {}

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* returned) const override {
        return hint == SH_DialogButtonBox_ButtonsHaveIcons
                   ? 0
                   : QProxyStyle::styleHint(hint, option, widget, returned);
    }

    /// Fusion's outlines are darker than the window, and vanish on a dark one.
    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override {
        QProxyStyle::drawPrimitive(element, option, painter, widget);
        if (element == PE_IndicatorCheckBox) {
            painter->save();
            painter->setPen(option->palette.color(QPalette::PlaceholderText));
            painter->setBrush(Qt::NoBrush);
            painter->drawRect(option->rect.adjusted(0, 0, -1, -1));
            painter->restore();
        }
    }

    void drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override {
        if (element != CE_ToolBar) {
            QProxyStyle::drawControl(element, option, painter, widget);
        }
    }
};

} // namespace

void installStyle() {
    QApplication::setStyle(new TesseraStyle);
}

void applyTheme(bool dark) {
    const auto pick = [dark](QRgb onDark, QRgb onLight) { return QColor(dark ? onDark : onLight); };
    const QColor text = pick(0xE3E7EE, 0x1F242C);
    const QColor faint = pick(0x8A93A3, 0x69707D);
    QPalette palette(pick(0x2E343F, 0xF1F3F6), pick(0x22262E, 0xF3F4F7));
    for (const auto role :
         {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, text);
        palette.setColor(QPalette::Disabled, role, pick(0x606878, 0xA6ACB6));
    }
    palette.setColor(QPalette::Base, pick(0x181B21, 0xFFFFFF));
    palette.setColor(QPalette::AlternateBase, pick(0x1F232A, 0xF6F7F9));
    palette.setColor(QPalette::ToolTipBase, pick(0x2E343F, 0xFFFFFF));
    palette.setColor(QPalette::Mid, pick(0x39404D, 0xD8DCE3));
    palette.setColor(QPalette::PlaceholderText, faint);
    // For errors.
    palette.setColor(QPalette::BrightText, pick(0xFF8A80, 0xB3261E));
    palette.setColor(QPalette::Highlight, pick(0x1F8577, 0x14806F));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::Disabled, QPalette::Light, palette.color(QPalette::Window));
    QApplication::setPalette(palette);
    QToolTip::setPalette(palette);
}

QColor backendColour(Backend backend) {
    return QColor::fromRgb(rowOf(backend).colour);
}

QString backendTitle(Backend backend) {
    return QString::fromUtf8(rowOf(backend).title);
}

QString executionTitle(const Execution& execution) {
    return QString::fromStdString(titleOf(execution));
}

QString skippedText(double share) {
    return QString("%1% skipped").arg(static_cast<int>(100 * share));
}

QString paletteTitle(const Palette& colours) {
    return sentence(colours.name) + (colours.aged ? ", by age" : "");
}

} // namespace tessera
