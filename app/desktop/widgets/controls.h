#pragma once

#include <QAction>
#include <QComboBox>
#include <QLabel>
#include <QMenu>
#include <QMessageBox>

#include "base/region.h"
#include <QLineEdit>
#include <array>
#include <functional>
#include <optional>

namespace tessera {

/// The names of the arrow keys, and where they point.
inline constexpr std::array<std::pair<const char*, Point>, 4> kArrowKeys{
    {{"Left", {-1, 0}}, {"Up", {0, -1}}, {"Right", {1, 0}}, {"Down", {0, 1}}}};

inline QString qt(std::string_view text) {
    return QString::fromUtf8(text.data(), std::ssize(text));
}

/// Gives a message a capital letter, as the engine's messages start without one.
QString sentence(std::string_view message);

/// Shows its text as it is, whatever a file or a user put in it.
QLabel* plainLabel(const QString& name, const QString& text = {});
/// A `plainLabel` in a quieter colour.
QLabel* faintLabel(const QString& name, const QString& text = {});
/// In a toolbar, fills what room is left and never pushes anything out.
void takeSpareRoom(QLabel& label);
QString plainToolTip(const QString& text);
/// A field for any finite number, which it passes to `entered` once that has been typed.
class NumberField final : public QLineEdit {
public:
    NumberField(const QString& name, std::function<void(double)> entered);

    /// Shows a value, unless the user is typing in the field.
    void showValue(double value);

private:
    /// The value that is shown. The field is blank until there is one.
    std::optional<double> value_;
};

/// Offers the items, but takes any text.
QComboBox* editableChoice(const QStringList& items, const QString& text);

/// `name` is the action's object name and, if there is such an icon, its icon's. `keys` are as
/// QKeySequence::listFromString reads them, and the user may choose others.
QAction* addCommand(QMenu& menu, const QString& name, const QString& text, const QString& keys,
                    std::function<void()> run);
QAction* addToggle(QMenu& menu, const QString& name, const QString& text, const QString& keys,
                   bool on, std::function<void(bool)> toggled);

/// Runs `add`, and moves what it has added to the menu to before the action of this name.
void insertBefore(QMenu& menu, const QString& name, const std::function<void()>& add);

enum class KeptKeys {
    /// For an editor.
    All,
    /// For a line of text. While it is empty, Space and Return still step and play.
    Words,
    /// For a number. Space always steps, and Return plays unless a number has been typed.
    Number
};

/// While the widget has the focus, keys without Ctrl or Alt go to it and not to the menus.
void keepPlainKeys(QWidget& widget, KeptKeys kept);

/// Asks, and returns the index of the chosen answer. The first is the default, and the last is
/// what Escape gives.
int askUser(QWidget* parent, const QString& question, const QString& detail,
            const QStringList& answers);
/// Empty if the user cancels. `filter` is like "RLE patterns (*.rle)", and gives the extension.
QString askWhereToSave(QWidget* parent, const QString& title, const QString& suggestion,
                       const QString& filter);

/// The whole notches that a wheel has turned. Touchpads send fractions, which gather in `rest`.
int takeNotches(const QWheelEvent& event, int& rest);

} // namespace tessera
