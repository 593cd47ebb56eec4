#pragma once

#include "desktop/tools/click_tools.h"
#include "desktop/tools/selector.h"

class QKeyEvent;
class QMouseEvent;
class QWheelEvent;

#include <list>
#include <map>

namespace tessera {

/// Owns the tools, and hands the canvas's mouse to the right one. Whatever the tool, the wheel
/// zooms and the middle button pans.
class Toolbox : public QObject {
    Q_OBJECT

public:
    struct Entry {
        /// The tool's name, which is also the name of its icon.
        QString name;
        QString title;
        QString key;
        QString hint;
        std::unique_ptr<Tool> tool;
        bool usesDiameter = false;
        bool usesFilled = false;
        /// Whether it works on a model. By default, on any that can be painted.
        std::function<bool(const Model&)> suits = [](const Model& model) {
            return model.as<Paintable>() != nullptr;
        };
    };

    Toolbox(Document& document, Canvas& canvas);

    const ToolContext& context() const { return context_; }
    const std::list<Entry>& entries() const { return entries_; }
    /// A kind of model may add a tool, before the one named `before`, and a hint for picking.
    void add(Entry entry, const QString& before);
    void describePicking(const Kind& kind, const QString& hint) { pickHints_[&kind] = hint; }
    /// Gives a kind of model a selection. `selector` is that of the present one, or null.
    void setSelector(const Kind& kind, Selector& selector) { selectors_[&kind] = &selector; }
    Selector* selector() const;

    /// How to use the mouse just now.
    QString hint() const;
    const Entry& chosen() const { return *chosen_; }
    void choose(const QString& name);

    const ToolSettings& settings() const { return settings_; }
    void adjust(const std::function<void(ToolSettings&)>& change);
    /// A state that the rule lacks gives state 1.
    void chooseState(int state);

    /// Gives the mouse to a tool that carries something, such as a paste, until `cancel`.
    void carry(Tool& tool, const QString& hint);
    bool carrying() const { return carrier_ != nullptr; }
    /// Abandons a paste or a drag. False if there was neither.
    bool cancel();

    /// The keyboard can stand in for the mouse. It has the pointer until the mouse next moves.
    void movePointer(Point steps);
    /// Presses the left button, or releases it if it is down.
    void toggleButton();
    void click();

    /// The cell under the pointer, if that is on the canvas.
    std::optional<Point> hoveredCell() const;
    /// Under the mouse, or else the middle of the view.
    Point zoomAnchor() const;

signals:
    /// The tool or its settings have changed, or a paste has begun or ended.
    void changed();
    void hovered();

private:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void handleMouse(const QMouseEvent& event);
    /// While something is carried, the arrows move it and Return puts it down. False for other
    /// keys.
    bool handleKey(QKeyEvent& event);
    enum class Gesture { Press, Drag, Release };
    void pass(Gesture gesture, const Pointer& pointer);
    Pointer keyedPointer();
    void paintAids(QPainter& painter) const;
    void handleWheel(const QWheelEvent& event);
    const Entry& find(const QString& name) const;
    Tool& active();
    void followModel();
    void refresh();

    ToolSettings settings_;
    ToolContext context_;
    std::list<Entry> entries_;
    std::map<const Kind*, QString> pickHints_;
    std::map<const Kind*, Selector*> selectors_;
    const Kind* kind_ = nullptr;
    Tool* carrier_ = nullptr;
    QString carrierHint_;
    OrbitTool orbit_;
    const Entry* chosen_ = nullptr;
    /// The tool that was chosen until a model that it does not suit was opened.
    const Entry* displaced_ = nullptr;
    /// The tool that has the mouse, from a press to its release.
    Tool* dragging_ = nullptr;
    Qt::MouseButton button_ = Qt::NoButton;
    std::optional<Point> hoveredPixel_;
    std::optional<Point> keyedCell_;
    int wheelRemainder_ = 0;
};

} // namespace tessera
