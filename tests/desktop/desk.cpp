#include "desk.h"

#include "desktop/kinds/automata/cell_pictures.h"
#include "desktop/widgets/preferences.h"

#include <QAbstractButton>
#include <QAbstractItemView>
#include <QApplication>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPointer>
#include <QSettings>
#include <QTimer>
#include <QToolButton>
#include <QTreeWidget>

namespace tessera::test {

void Desk::init() {
    QSettings().clear();
    emit Preferences::instance().changed(Preferences::kDark);
    folder_ = std::make_unique<QTemporaryDir>();
}

void Desk::cleanup() {
    window_.reset();
}

void Desk::launch(const ModelOptions& model, Backend backend, const Execution& settings) {
    start({model, {backend, settings}});
    settle();
}

void Desk::start(const Launch& asked) {
    window_.reset();
    window_ = std::make_unique<MainWindow>(asked, asked.load());
    window_->show();
    waitFor(
        [this] { return window_->windowHandle()->isExposed() && !document().title().isEmpty(); });
}

QString Desk::textOf(const QString& label) const {
    return find<QLabel>(label).text();
}

void Desk::waitFor(const std::function<bool()>& condition, int line) {
    if (!QTest::qWaitFor(condition, kPatience)) {
        throw Error("gave up waiting at line " + std::to_string(line));
    }
}

void Desk::settle() {
    // Twice, as the answer to one job may post another.
    for (int round = 0; round < 2; ++round) {
        const auto answered = std::make_shared<bool>(false);
        document().ask(
            "settle", [](Session&, const Progress&) { return true; },
            [answered](bool) { *answered = true; });
        waitFor([&] { return *answered && status().settled; });
    }
    canvas().repaint();
}

Bitmap Desk::cells() {
    settle();
    const auto result = std::make_shared<std::optional<Bitmap>>();
    readCells(document(), "read", document().whole(), [result](const Clipping& read) {
        Bitmap cells(read.box());
        for (const Bitmap& piece : read.pieces()) {
            addLiveCells(cells, piece);
        }
        *result = std::move(cells);
    });
    waitFor([&] { return result->has_value(); });
    return result->value_or(Bitmap());
}

Bitmap Desk::liveCells() {
    const Bitmap all = cells();
    return all.cropped(all.liveBounds());
}

void Desk::openLibrary() {
    press("Ctrl+L");
    waitFor([&] { return find<QTreeWidget>("library-list").topLevelItemCount() > 0; });
}

void Desk::pressEach(const QString& keys) {
    for (const QString& key : keys.split(' ')) {
        press(key);
    }
}

void Desk::press(const QString& keys) {
    // There is no window manager to hand the focus back after a dialog.
    if (!window_->isActiveWindow()) {
        window_->activateWindow();
        waitFor([this] { return window_->isActiveWindow(); });
    }
    QTest::keySequence(window_->windowHandle(), QKeySequence(keys));
}

void Desk::clickAction(const QString& name) {
    for (QToolButton* button : window_->findChildren<QToolButton*>()) {
        if (button->defaultAction() == &find<QAction>(name) && button->isVisible()) {
            QTest::mouseClick(button, Qt::LeftButton);
            return;
        }
    }
    throw Error("no button shows " + name.toStdString());
}

void Desk::clickButton(QWidget& parent, const QString& text) {
    for (QAbstractButton* button : parent.findChildren<QAbstractButton*>()) {
        if (button->text().remove('&') == text) {
            QTest::mouseClick(button, Qt::LeftButton, {}, QPoint(8, button->height() / 2));
            return;
        }
    }
    throw Error("no button says " + text.toStdString());
}

void Desk::retype(QWidget& field, const QString& text) {
    QTest::keyClick(&field, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClicks(&field, text);
}

void Desk::choose(const QString& list, const QString& item) {
    auto& box = find<QComboBox>(list);
    const QModelIndex wanted = box.model()->index(box.findText(item), 0);
    if (!wanted.isValid()) {
        throw Error("no item says " + item.toStdString());
    }
    box.showPopup();
    QTest::mouseClick(box.view()->viewport(), Qt::LeftButton, {},
                      box.view()->visualRect(wanted).center());
    settle();
}

QPoint Desk::positionOf(Point cell) const {
    const QPointF middle = canvas().camera().pixelsOf(Region::at(cell, {1, 1})).center() /
                           canvas().devicePixelRatioF();
    return {qFloor(middle.x()), qFloor(middle.y())};
}

void Desk::hover(Point cell) {
    QTest::mouseMove(window_->windowHandle(), canvas().mapTo(window_.get(), positionOf(cell)));
}

void Desk::drag(const std::vector<Point>& path, Qt::MouseButton button,
                Qt::KeyboardModifiers modifiers) {
    std::vector<QPoint> positions;
    positions.reserve(path.size());
    for (const Point cell : path) {
        positions.push_back(canvas().mapTo(window_.get(), positionOf(cell)));
    }
    QWindow* handle = window_->windowHandle();
    QTest::mousePress(handle, button, modifiers, positions.front());
    for (const QPoint position : positions) {
        QTest::mouseMove(handle, position);
    }
    QTest::mouseRelease(handle, button, modifiers, positions.back());
}

void Desk::inDialog(const std::function<void()>& cause,
                    const std::function<void(QDialog&)>& answer) {
    const QWidget* before = QApplication::activeModalWidget();
    bool answered = false;
    std::exception_ptr failure;
    QTimer watcher;
    connect(&watcher, &QTimer::timeout, this, [&] {
        const QPointer dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
        if (dialog == nullptr || dialog == before) {
            return;
        }
        watcher.stop();
        try {
            answer(*dialog);
        } catch (const Error&) {
            failure = std::current_exception();
        }
        if (dialog != nullptr && (failure || QTest::currentTestFailed())) {
            dialog->reject();
        }
        answered = true;
    });
    watcher.start(10);
    cause();
    waitFor([&] { return answered; });
    if (failure) {
        std::rethrow_exception(failure);
    }
}

void Desk::inDialog(const QString& keys, const std::function<void(QDialog&)>& answer) {
    inDialog([&] { press(keys); }, answer);
}

std::function<void(QDialog&)> Desk::choosingFile(const QString& path) {
    return [path](QDialog& dialog) {
        auto* name = dialog.findChild<QLineEdit*>("fileNameEdit");
        name->setText(path);
        QTest::keyClick(name, Qt::Key_Return);
    };
}

std::function<void(QDialog&)> Desk::clicking(const QString& button) {
    return [button](QDialog& dialog) { clickButton(dialog, button); };
}

void Desk::hideMinimap() {
    Appearance appearance = canvas().appearance();
    appearance.minimap = false;
    canvas().setAppearance(appearance);
}

} // namespace tessera::test
