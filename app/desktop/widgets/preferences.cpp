#include "desktop/widgets/preferences.h"

#include <QSettings>

namespace tessera {
namespace {

constexpr auto kUsualKeysProperty = "usual-keys";

QString keysSettingOf(const QAction& command) {
    return "keys/" + command.objectName();
}

} // namespace

Preferences& Preferences::instance() {
    static Preferences preferences;
    return preferences;
}

QVariant Preferences::value(const QString& key, const QVariant& usual) {
    return QSettings().value(key, usual);
}

void Preferences::set(const QString& key, const QVariant& value) {
    if (Preferences::value(key) != value) {
        value.isValid() ? QSettings().setValue(key, value) : QSettings().remove(key);
        emit instance().changed(key);
    }
}

void Preferences::bind(QAction& command, const QList<QKeySequence>& usual) {
    command.setProperty(kUsualKeysProperty, QVariant::fromValue(usual));
    const auto follow = [&command, usual](const QString& key) {
        if (key != keysSettingOf(command)) {
            return;
        }
        const QVariant chosen = value(key);
        command.setShortcuts(chosen.isValid() ? QKeySequence::listFromString(chosen.toString())
                                              : usual);
        const QString keys = command.shortcut().toString(QKeySequence::NativeText);
        command.setToolTip(keys.isEmpty() ? QString()
                                          : QString("%1 (%2)").arg(command.iconText(), keys));
    };
    follow(keysSettingOf(command));
    connect(&instance(), &Preferences::changed, &command, follow);
}

QList<QKeySequence> Preferences::usualKeysOf(const QAction& command) {
    return command.property(kUsualKeysProperty).value<QList<QKeySequence>>();
}

void Preferences::setKeys(const QAction& command, const QList<QKeySequence>& keys) {
    set(keysSettingOf(command),
        keys == usualKeysOf(command) ? QVariant() : QKeySequence::listToString(keys));
}

} // namespace tessera
