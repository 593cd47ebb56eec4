#pragma once

#include "desktop/window/main_window.h"
#include "support/checks.h"

#include <QDialog>
#include <QTemporaryDir>

namespace tessera::test {

/// A base for suites that sit at a window as a user would, with mouse and keys.
class Desk : public QObject {
    Q_OBJECT

protected:
    static constexpr int kPatience = 60'000;

    void launch(const ModelOptions& model, Backend backend = Backend::Serial,
                const Execution& settings = {});
    /// It may be playing afterwards.
    void start(const Launch& asked);
    void launchEmpty() { launch({.size = "60x40", .density = 0}); }
    MainWindow& window() const { return *window_; }
    Document& document() const { return window_->workbench().document; }
    Canvas& canvas() const { return window_->workbench().canvas; }
    const Status& status() const { return document().status(); }
    Index population() const { return std::get<Index>(status().summary.values.at("population")); }
    QString pathOf(const QString& name) const { return folder_->filePath(name); }

    /// In the current tab, or else anywhere in the window. Throws if there is none.
    template <class Widget> Widget& find(const QString& name = {}) const {
        auto* found = window_->workspace().findChild<Widget*>(name);
        found = found != nullptr ? found : window_->findChild<Widget*>(name);
        return found != nullptr ? *found
                                : throw Error("there is no widget named " + name.toStdString());
    }
    QString textOf(const QString& label) const;

    /// Throws if the condition does not come true.
    static void waitFor(const std::function<bool()>& condition, int line = __builtin_LINE());
    /// Until everything asked for has been done and shown. The simulation must not be playing.
    void settle();
    Bitmap cells();
    /// Cut down to the live ones.
    Bitmap liveCells();

    void openLibrary();
    /// The keys have blanks between them.
    void pressEach(const QString& keys);
    void press(const QString& keys);
    /// Through the button that shows the action.
    void clickAction(const QString& name);
    static void clickButton(QWidget& parent, const QString& text);
    static void retype(QWidget& field, const QString& text);
    /// Opens the list, and clicks the item.
    void choose(const QString& list, const QString& item);
    /// The middle of a cell, in the canvas.
    QPoint positionOf(Point cell) const;
    void hover(Point cell);
    void hideMinimap();
    /// Presses on the first cell, jumps through the rest and releases on the last.
    void drag(const std::vector<Point>& path, Qt::MouseButton button = Qt::LeftButton,
              Qt::KeyboardModifiers modifiers = {});

    /// Runs `cause`, and then `answer` in the next dialog that it opens, even if that one blocks.
    void inDialog(const std::function<void()>& cause, const std::function<void(QDialog&)>& answer);
    void inDialog(const QString& keys, const std::function<void(QDialog&)>& answer);
    /// Answers for `inDialog`.
    static std::function<void(QDialog&)> choosingFile(const QString& path);
    static std::function<void(QDialog&)> clicking(const QString& button);

private slots:
    void init();
    void cleanup();

private:
    std::unique_ptr<QTemporaryDir> folder_;
    std::unique_ptr<MainWindow> window_;
};

} // namespace tessera::test
