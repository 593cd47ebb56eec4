#pragma once

#include <QAction>
#include <QVariant>

namespace tessera {

/// The user's choices that last from one start to the next. Every tab follows them.
class Preferences final : public QObject {
    Q_OBJECT

public:
    static constexpr auto kColours = "view/colours";
    static constexpr auto kDark = "view/dark";
    /// A notch of the slider.
    static constexpr auto kSpeed = "run/speed";
    /// A backend's name, or nothing to let Tessera choose.
    static constexpr auto kBackend = "run/backend";
    static constexpr auto kHints = "welcome/hints";

    static Preferences& instance();

    static QVariant value(const QString& key, const QVariant& usual = {});
    static void set(const QString& key, const QVariant& value);

    /// Gives a command the user's keys, or else its usual ones, now and whenever they change.
    static void bind(QAction& command, const QList<QKeySequence>& usual);
    static QList<QKeySequence> usualKeysOf(const QAction& command);
    static void setKeys(const QAction& command, const QList<QKeySequence>& keys);

signals:
    void changed(const QString& key);
};

} // namespace tessera
