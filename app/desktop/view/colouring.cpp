#include "desktop/view/colouring.h"

#include "base/cell_words.h"
#include "picture/afterglow.h"

#include <QSettings>
#include <QUrl>

namespace tessera {
namespace {

/// A slash in a key would open a group.
QString coloursKeyOf(const std::string& rule) {
    return "state-colours/" + QUrl::toPercentEncoding(QString::fromStdString(rule));
}

} // namespace

Colour toColour(const QColor& colour) {
    return {static_cast<std::uint8_t>(colour.red()), static_cast<std::uint8_t>(colour.green()),
            static_cast<std::uint8_t>(colour.blue())};
}

ChosenColours rememberedColours(const std::string& rule) {
    ChosenColours colours;
    for (const QString& item : QSettings().value(coloursKeyOf(rule)).toStringList()) {
        if (const QColor colour(item.section(' ', 1)); colour.isValid()) {
            colours[item.section(' ', 0, 0).toInt()] = toColour(colour);
        }
    }
    return colours;
}

void rememberColours(const std::string& rule, const ChosenColours& colours) {
    QStringList items;
    for (const auto& [state, colour] : colours) {
        items << QString("%1 %2").arg(state).arg(toQColor(colour).name());
    }
    if (items.isEmpty()) {
        QSettings().remove(coloursKeyOf(rule));
    } else {
        QSettings().setValue(coloursKeyOf(rule), items);
    }
}

Colouring::Colouring(const Palette& theme, std::vector<StateStyle> states,
                     const ChosenColours& chosen)
    : styles_(std::move(states)) {
    for (int state = 0; state < stateCount(); ++state) {
        if (chosen.contains(state)) {
            styles_[state].colour = chosen.at(state);
        }
    }
    palette_ = adapted(theme, styles_);
    colours_ = stateColours(theme, styles_);
    for (const bool holdsStates : {false, true}) {
        QList<QRgb>& table = tables_.at(holdsStates ? 1 : 0);
        for (const std::vector<Colour>& row :
             {sampleColours(theme, styles_, holdsStates), glowColours(palette_)}) {
            for (const Colour colour : row) {
                table << toQColor(colour).rgb();
            }
        }
        table.resize(qsizetype{2} * kStateLimit);
    }
}

QColor Colouring::colourOf(int state) const {
    return toQColor(colours_.at(std::min(state, stateCount() - 1)));
}

QString Colouring::titleOf(int state) const {
    const QString name =
        state < stateCount() ? QString::fromStdString(styles_[state].name) : QString();
    return name.isEmpty() ? QString("State %1").arg(state) : QString::number(state) + ' ' + name;
}

QList<QRgb> Colouring::liveTable() const {
    QList<QRgb> table = shaderTable(true).first(kStateLimit);
    table.first() = qRgba(0, 0, 0, 0);
    return table;
}

} // namespace tessera
