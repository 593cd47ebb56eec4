#pragma once

#include "picture/palette.h"

#include <QColor>
#include <QList>

#include <map>

namespace tessera {

inline QColor toQColor(Colour colour, int alpha = 255) {
    return {colour.red, colour.green, colour.blue, alpha};
}
Colour toColour(const QColor& colour);

/// The colours that the user has given to some states of a rule.
using ChosenColours = std::map<int, Colour>;

ChosenColours rememberedColours(const std::string& rule);
void rememberColours(const std::string& rule, const ChosenColours& colours);

/// How the states of one rule look under one theme.
class Colouring {
public:
    Colouring() : Colouring(palettes().front(), {{}, {}}, {}) {}
    Colouring(const Palette& theme, std::vector<StateStyle> states, const ChosenColours& chosen);

    /// The theme, adapted to the rule's background.
    const Palette& palette() const { return palette_; }
    /// With the chosen colours in place.
    const std::vector<StateStyle>& styles() const { return styles_; }
    int stateCount() const { return static_cast<int>(styles_.size()); }
    /// A state that the rule lacks looks like its highest.
    QColor colourOf(int state) const;
    /// "2 Tail", or "State 2" if it has no name.
    QString titleOf(int state) const;

    /// Two rows of 256 colours, one after the other: see `sampleColours` and `glowColours`.
    const QList<QRgb>& shaderTable(bool holdsStates) const {
        return tables_.at(holdsStates ? 1 : 0);
    }
    /// A colour for each of 256 states, with the dead left clear.
    QList<QRgb> liveTable() const;

private:
    std::vector<StateStyle> styles_;
    Palette palette_;
    std::vector<Colour> colours_;
    std::array<QList<QRgb>, 2> tables_;
};

struct Appearance {
    Palette palette = palettes().front();
    bool gridLines = true;
    bool trails = false;
    bool minimap = true;
    /// Whether to show who computes what.
    bool work = false;
};

} // namespace tessera
