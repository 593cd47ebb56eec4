#pragma once

#include "desktop/tools/click_tools.h"
#include "desktop/tools/paste_tool.h"

class QMouseEvent;
class QWheelEvent;

namespace tessera {

/// Owns the tools, and hands the canvas's mouse to the right one. Whatever the tool, the wheel
/// zooms and the middle button pans.
class Toolbox : public QObject {
    Q_OBJECT

public:
    /// Of the model, for a tool to work on it.
    enum class Needs { Nothing, AnyGrid, States };

    struct Entry {
        /// Also its icon's.
        QString name;
        QString title;
        QString key;
        QString hint;
        std::unique_ptr<Tool> tool;
        bool usesDiameter = false;
        bool usesFilled = false;
        Needs needs = Needs::AnyGrid;

        bool suits(const Model& model) const {
            return needs == Needs::Nothing || model.hasStates() ||
                   (needs == Needs::AnyGrid && model.fields() != nullptr);
        }
    };

    Toolbox(Document& document, Canvas& canvas);

    const std::vector<Entry>& entries() const { return entries_; }
    const Entry& chosen() const { return *chosen_; }
    void choose(const QString& name);

    const ToolSettings& settings() const { return settings_; }
    void adjust(const std::function<void(ToolSettings&)>& change);
    /// A state that the rule lacks gives state 1.
    void chooseState(int state);

    bool pasting() const { return paste_.carrying(); }
    void beginPaste(const Bitmap& cells);
    void transformPaste(Transform transform);
    /// Abandons a paste or a drag. False if there was neither.
    bool cancel();

    /// The cell under the mouse, if that is on the canvas.
    std::optional<Point> hoveredCell() const;
    /// Under the mouse, or else the middle of the view.
    Point zoomAnchor() const;

signals:
    /// The tool, its settings, or whether a paste is under way.
    void changed();
    void hovered();

private:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void handleMouse(const QMouseEvent& event);
    void handleWheel(const QWheelEvent& event);
    const Entry& find(const QString& name) const;
    Tool& active();
    void followModel();
    void refresh();

    ToolSettings settings_;
    ToolContext context_;
    std::vector<Entry> entries_;
    PasteTool paste_;
    OrbitTool orbit_;
    const Entry* chosen_ = nullptr;
    /// What was chosen before a model that it does not suit.
    const Entry* displaced_ = nullptr;
    /// The tool that has the mouse, from a press to its release.
    Tool* dragging_ = nullptr;
    Qt::MouseButton button_ = Qt::NoButton;
    std::optional<Point> hoveredPixel_;
    int wheelRemainder_ = 0;
};

} // namespace tessera
