#include "desktop/window/application.h"

#include "desktop/view/canvas.h"
#include "desktop/widgets/preferences.h"
#include "desktop/widgets/theme.h"
#include "device/gpu.h"

#include <QAbstractButton>
#include <QAbstractItemView>
#include <QComboBox>
#include <QDockWidget>
#include <QKeyEvent>

namespace tessera {
namespace {

/// Whether a key works the control that has the focus, and so is no shortcut there. A click leaves
/// the focus off buttons and lists of choices, so Space is theirs only if Tab led to them.
bool operates(const QObject* control, const QKeyEvent& event) {
    const int key = event.key();
    if (qobject_cast<const GridSurface*>(control) != nullptr ||
        control != QApplication::focusWidget() ||
        (event.modifiers() & (Qt::ControlModifier | Qt::AltModifier)) != 0) {
        return false;
    }
    const bool isPressed = qobject_cast<const QAbstractButton*>(control) != nullptr ||
                           qobject_cast<const QComboBox*>(control) != nullptr;
    const auto* list = qobject_cast<const QAbstractItemView*>(control);
    return key == Qt::Key_Tab || key == Qt::Key_Backtab ||
           (key >= Qt::Key_Home && key <= Qt::Key_PageDown) ||
           (key == Qt::Key_Space && isPressed) ||
           ((key == Qt::Key_Return || key == Qt::Key_Enter) && list != nullptr);
}

} // namespace

Application::Application(int& argc, char** argv) : QApplication(prepare(argc), argv) {
    setOrganizationName("tessera");
    setApplicationName("tessera");
    setDesktopFileName("tessera");
    installStyle();
    const auto followTheme = [] {
        applyTheme(Preferences::value(Preferences::kDark, true).toBool());
    };
    followTheme();
    connect(&Preferences::instance(), &Preferences::changed, this,
            [followTheme](const QString& key) {
                if (key == Preferences::kDark) {
                    followTheme();
                }
            });
    // Tab also reaches the panels that lie behind others.
    connect(this, &QApplication::focusChanged, this, [](QWidget*, QWidget* focused) {
        for (; focused != nullptr; focused = focused->parentWidget()) {
            if (qobject_cast<QDockWidget*>(focused) != nullptr) {
                focused->raise();
            }
        }
    });
}

bool Application::notify(QObject* receiver, QEvent* event) {
    // An open drop-down list needs the arrows and Return, which are also the window's shortcuts.
    const bool asks = event->type() == QEvent::ShortcutOverride;
    const QWidget* popup = asks ? activePopupWidget() : nullptr;
    const bool isKept =
        (popup != nullptr && qobject_cast<QComboBox*>(popup->parent()) != nullptr) ||
        (asks && operates(receiver, *dynamic_cast<QKeyEvent*>(event)));
    const bool handled = QApplication::notify(receiver, event);
    if (isKept) {
        event->accept();
    }
    return handled || isKept;
}

int& Application::prepare(int& argc) {
    GridSurface::chooseOpenGl();
    sleepWhileWaitingForGpu();
    return argc;
}

} // namespace tessera
