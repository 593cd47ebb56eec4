#include "desktop/tools/toolbox.h"

#include "desktop/tools/select_tool.h"
#include "desktop/tools/shape_tool.h"
#include "desktop/tools/stroke_tool.h"
#include "desktop/view/overlay.h"
#include "desktop/widgets/controls.h"

#include <QMouseEvent>
#include <QPainter>

namespace tessera {

Toolbox::Toolbox(Document& document, Canvas& canvas)
    : context_{document, canvas, settings_}, orbit_(context_) {
    const auto stroke = [&](StrokeTool::Kind kind) {
        return std::make_unique<StrokeTool>(context_, kind);
    };
    const auto shape = [&](ShapeTool::Kind kind) {
        return std::make_unique<ShapeTool>(context_, kind);
    };
    const auto always = [](const Model&) { return true; };
    const auto picked = [this](State state) { chooseState(state); };
    const QString drawing = "Drag to draw; the right button erases";
    const QString box = "Drag out the shape; Shift makes its sides equal";
    entries_.push_back({"pencil", "Pencil", "F2",
                        "Drag to draw, or to erase if you start on a drawn cell",
                        stroke(StrokeTool::Kind::Pencil)});
    entries_.push_back(
        {"eraser", "Eraser", "E", "Drag to erase", stroke(StrokeTool::Kind::Eraser), true});
    entries_.push_back({"brush", "Brush", "B", drawing, stroke(StrokeTool::Kind::Brush), true});
    entries_.push_back(
        {"spray", "Spray", "S", "Drag to scatter cells", stroke(StrokeTool::Kind::Spray), true});
    entries_.push_back({"line", "Line", "I", "Drag out a line; Shift keeps it straight",
                        shape(ShapeTool::Kind::Line)});
    entries_.push_back(
        {"rectangle", "Rectangle", "R", box, shape(ShapeTool::Kind::Rectangle), false, true});
    entries_.push_back(
        {"ellipse", "Ellipse", "O", box, shape(ShapeTool::Kind::Ellipse), false, true});
    entries_.push_back({"pick", "Pick State", "F3", "Click a cell to draw with its state",
                        std::make_unique<PickTool>(context_, picked), false, false, always});
    entries_.push_back(
        {"select", "Select", "F4", "Drag to select; drag the selection to move its cells",
         std::make_unique<SelectTool>(context_, [this] { return selector(); }), false, false,
         [this](const Model& model) { return selectors_.contains(&model.kind()); }});
    entries_.push_back({"pan", "Pan", "F5",
                        "Drag to move the view, as the middle button always does",
                        std::make_unique<PanTool>(context_), false, false, always});
    entries_.push_back({"zoom-in", "Zoom In", "F6", "Click to zoom in, as the wheel always does",
                        std::make_unique<ZoomTool>(context_, 2), false, false, always});
    entries_.push_back({"zoom-out", "Zoom Out", "F7", "Click to zoom out, as the wheel always does",
                        std::make_unique<ZoomTool>(context_, -2), false, false, always});
    choose("pencil");

    connect(&document, &Document::modelReplaced, this, &Toolbox::followModel);
    connect(&document, &Document::viewChanged, this, &Toolbox::refresh);
    canvas.installEventFilter(this);
    canvas.addOverlay([this](QPainter& painter, const Frame&) {
        active().paintPreview(painter, hoveredCell());
        paintAids(painter);
    });
    connect(&canvas, &Canvas::cameraMoved, this, &Toolbox::hovered);
    connect(&canvas, &Canvas::appearanceChanged, this, [this] { chooseState(settings_.state); });
}

const Toolbox::Entry& Toolbox::find(const QString& name) const {
    const auto found = std::ranges::find(entries_, name, &Entry::name);
    return found != entries_.end() ? *found : throw Error("there is no tool " + name.toStdString());
}

void Toolbox::add(Entry entry, const QString& before) {
    entries_.insert(std::ranges::find(entries_, before, &Entry::name), std::move(entry));
}

Selector* Toolbox::selector() const {
    const auto found = selectors_.find(&context_.document.model().kind());
    return found != selectors_.end() ? found->second : nullptr;
}

QString Toolbox::hint() const {
    const auto picking = pickHints_.find(&context_.document.model().kind());
    if (carrying()) {
        return carrierHint_;
    }
    if (context_.document.view().orbit) {
        return "Drag to turn it; choose a flat picture to paint";
    }
    return chosen_->name == "pick" && picking != pickHints_.end()
               ? picking->second + "; the wheel zooms, and the middle button pans"
               : chosen_->hint;
}

void Toolbox::choose(const QString& name) {
    chosen_ = &find(name);
    cancel();
}

void Toolbox::adjust(const std::function<void(ToolSettings&)>& change) {
    change(settings_);
    refresh();
    emit changed();
}

void Toolbox::chooseState(int state) {
    const bool exists = state < std::ssize(context_.document.status().model->states());
    adjust(
        [&](ToolSettings& settings) { settings.state = exists ? static_cast<State>(state) : 1; });
}

void Toolbox::carry(Tool& tool, const QString& hint) {
    cancel();
    carrier_ = &tool;
    carrierHint_ = hint;
    context_.canvas.setFocus();
    refresh();
    emit changed();
}

bool Toolbox::cancel() {
    const bool busy = carrying() || dragging_ != nullptr;
    if (dragging_ != nullptr) {
        std::exchange(dragging_, nullptr)->cancel();
    }
    carrier_ = nullptr;
    refresh();
    emit changed();
    return busy;
}

std::optional<Point> Toolbox::hoveredCell() const {
    if (keyedCell_) {
        return keyedCell_;
    }
    return hoveredPixel_ ? std::optional(context_.canvas.camera().cellAt(*hoveredPixel_))
                         : std::nullopt;
}

Point Toolbox::zoomAnchor() const {
    if (keyedCell_) {
        const QPoint middle =
            context_.canvas.camera().pixelsOf(Region::at(*keyedCell_, {1, 1})).center().toPoint();
        return {middle.x(), middle.y()};
    }
    return hoveredPixel_.value_or(Region::at({}, context_.canvas.camera().viewSize()).centre());
}

Tool& Toolbox::active() {
    if (Tool* tool = dragging_) {
        return *tool;
    }
    if (context_.document.view().orbit) {
        return orbit_;
    }
    return carrying() ? *carrier_ : *chosen_->tool;
}

void Toolbox::followModel() {
    const Model& model = *context_.document.status().model;
    if (std::exchange(kind_, &model.kind()) != &model.kind()) {
        cancel();
    }
    const Entry* const wanted = displaced_ != nullptr ? displaced_ : chosen_;
    // A single cell of a field soon spreads out to nothing.
    if (model.hasStates() && displaced_ != nullptr && displaced_->suits(model)) {
        choose(std::exchange(displaced_, nullptr)->name);
    } else if (!chosen_->suits(model) ||
               (!model.hasStates() && (chosen_->name == "pencil" || carrying() ||
                                       (displaced_ != nullptr && chosen_->name == "pick")))) {
        displaced_ = wanted;
        choose(find("brush").suits(model) ? "brush" : "pick");
    }
    emit changed();
}

void Toolbox::refresh() {
    context_.canvas.setCursor(active().cursorAt(hoveredCell().value_or(Point{})));
    context_.canvas.update();
}

bool Toolbox::eventFilter(QObject* /*watched*/, QEvent* event) {
    const bool left = event->type() == QEvent::Leave;
    if (auto* key = dynamic_cast<QKeyEvent*>(event)) {
        return handleKey(*key);
    }

    if (const auto* mouse = dynamic_cast<QMouseEvent*>(event)) {
        handleMouse(*mouse);
    } else if (const auto* wheel = dynamic_cast<QWheelEvent*>(event)) {
        handleWheel(*wheel);
    } else if (left) {
        hoveredPixel_.reset();
    } else {
        return false;
    }
    refresh();
    emit hovered();
    return true;
}

void Toolbox::handleMouse(const QMouseEvent& event) {
    const Point pixel = context_.canvas.pixelAt(event.position());
    if (std::exchange(hoveredPixel_, pixel) != pixel) {
        keyedCell_.reset();
    }
    const bool begins =
        event.isBeginEvent() && dragging_ == nullptr &&
        (event.button() & (Qt::LeftButton | Qt::RightButton | Qt::MiddleButton)) != 0;
    if (begins) {
        button_ = event.button();
        dragging_ = button_ == Qt::MiddleButton ? find("pan").tool.get() : &active();
    }
    if (dragging_ == nullptr) {
        return;
    }
    const bool ends = event.isEndEvent() && event.button() == button_;
    pass(begins ? Gesture::Press : (ends ? Gesture::Release : Gesture::Drag),
         {hoveredCell().value(), pixel, button_ == Qt::RightButton,
          event.modifiers().testFlag(Qt::ShiftModifier)});
}

void Toolbox::pass(Gesture gesture, const Pointer& pointer) {
    try {
        if (gesture == Gesture::Press) {
            dragging_->press(pointer);
        } else if (gesture == Gesture::Release) {
            std::exchange(dragging_, nullptr)->release(pointer);
            emit changed();
        } else {
            dragging_->drag(pointer);
        }
    } catch (const InputError& error) {
        cancel();
        context_.document.notify(Notice::Kind::Failure, error.what());
    }
}

void Toolbox::handleWheel(const QWheelEvent& event) {
    const int notches = takeNotches(event, wheelRemainder_);
    const Point pixel = context_.canvas.pixelAt(event.position());
    hoveredPixel_ = pixel;
    if (notches != 0) {
        context_.canvas.moveCamera([&](Camera& camera) { camera.zoom(notches, pixel); });
    }
}

bool Toolbox::handleKey(QKeyEvent& event) {

    const bool isArrow = event.key() >= Qt::Key_Left && event.key() <= Qt::Key_Down;
    const bool places = event.key() == Qt::Key_Return || event.key() == Qt::Key_Enter;
    if (!carrying() || (event.modifiers() & ~Qt::KeypadModifier) != 0 || (!isArrow && !places)) {
        return false;
    }
    if (event.type() == QEvent::KeyPress) {
        isArrow ? movePointer(kArrowKeys.at(event.key() - Qt::Key_Left).second) : click();
    }
    event.accept();
    return true;
}

Pointer Toolbox::keyedPointer() {
    const Region seen = context_.canvas.camera().viewport().cells();
    const std::optional<Point> hovered = hoveredCell();
    keyedCell_ = hovered && seen.grown(1).contains(*hovered) ? *hovered : seen.centre();
    return {*keyedCell_, zoomAnchor()};
}

void Toolbox::movePointer(Point steps) {
    Canvas& canvas = context_.canvas;
    const Index stride = canvas.camera().cellsPerPixel();
    const Point cell = keyedPointer().cell + Point{steps.x * stride, steps.y * stride};
    keyedCell_ = cell;
    if (!canvas.camera().viewport().cells().grown(-stride).contains(cell)) {
        canvas.moveCamera([&](Camera& camera) { camera.centreOn(cell); });
    }
    if (dragging_ != nullptr) {
        pass(Gesture::Drag, keyedPointer());
    }
    refresh();
    emit hovered();
}

void Toolbox::toggleButton() {
    const Pointer pointer = keyedPointer();
    if (dragging_ != nullptr) {
        pass(Gesture::Release, pointer);
    } else {
        button_ = Qt::LeftButton;
        dragging_ = &active();
        pass(Gesture::Press, pointer);
    }
    refresh();
}

void Toolbox::click() {
    toggleButton();
    if (dragging_ != nullptr) {
        toggleButton();
    }
}

void Toolbox::paintAids(QPainter& painter) const {
    const Camera& camera = context_.canvas.camera();
    if (settings_.symmetry != Symmetry::Kind::None &&
        context_.document.model().as<Paintable>() != nullptr) {
        paintSymmetry(painter, camera, context_.symmetry(), context_.accent(150));
    }
    if (keyedCell_ && !carrying()) {
        painter.setPen(QPen(context_.accent(), 2));
        painter.setBrush(dragging_ != nullptr ? context_.accent(120) : Qt::transparent);
        painter.drawRect(camera.pixelsOf(Region::at(*keyedCell_, {1, 1})).adjusted(-3, -3, 3, 3));
    }
}

} // namespace tessera
