#include "desktop/window/application.h"

#include "desktop/view/canvas.h"
#include "desktop/widgets/theme.h"
#include "device/gpu.h"

#include <QComboBox>

namespace tessera {

Application::Application(int& argc, char** argv) : QApplication(prepare(argc), argv) {
    setOrganizationName("tessera");
    setApplicationName("tessera");
    setDesktopFileName("tessera");
    installStyle();
}

bool Application::notify(QObject* receiver, QEvent* event) {
    // An open drop-down list needs the arrows and Return, which are also the window's shortcuts.
    const QWidget* popup =
        event->type() == QEvent::ShortcutOverride ? activePopupWidget() : nullptr;
    const bool inList = popup != nullptr && qobject_cast<QComboBox*>(popup->parent()) != nullptr;
    const bool handled = QApplication::notify(receiver, event);
    if (inList) {
        event->accept();
    }
    return handled || inList;
}

int& Application::prepare(int& argc) {
    Canvas::chooseOpenGl();
    sleepWhileWaitingForGpu();
    return argc;
}

} // namespace tessera
