#include "desktop/panels/view_controls.h"

#include <QCheckBox>
#include <QFormLayout>
#include <QSlider>

namespace tessera {

ViewControls::ViewControls(Document& document, const Canvas& canvas)
    : document_(document), canvas_(canvas), form_(new QFormLayout(this)), layer_(new QComboBox),
      colours_(new QComboBox), automatic_(new QCheckBox("Auto")),
      least_(new NumberField("range-least",
                             [this](double value) { setRangeEnd(&ValueRange::least, value); })),
      most_(new NumberField("range-most",
                            [this](double value) { setRangeEnd(&ValueRange::most, value); })),
      slice_(new QComboBox), position_(new QSlider(Qt::Horizontal)),
      positionText_(plainLabel("slice-text")) {
    form_->setContentsMargins({});
    layer_->setObjectName("shown-field");
    layer_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    colours_->setObjectName("colour-map");
    for (const ColourMap map : kColourMaps) {
        colours_->addItem(sentence(nameOf(map)));
    }
    auto* row = new QHBoxLayout;
    row->addWidget(layer_, 1);
    row->addWidget(colours_, 1);
    form_->addRow("Show", row);
    addRangeRow();
    addSliceRow();
    looks_ = new LookControls(*form_, document, canvas);
    for (QWidget* widget :
         std::initializer_list<QWidget*>{layer_, colours_, automatic_, slice_, position_}) {
        widget->setFocusPolicy(Qt::TabFocus);
    }

    connect(layer_, &QComboBox::activated, this, &ViewControls::showLayer);
    connect(colours_, &QComboBox::activated, this, [this](int index) {
        document_.changeView([&](FieldView& view) { view.colours = kColourMaps.at(index); });
    });
    connect(&document, &Document::modelReplaced, this, &ViewControls::listLayers);
    connect(&document, &Document::viewChanged, this, &ViewControls::refresh);
    connect(&document, &Document::updated, this, [this] {
        if (document_.status().settled) {
            refresh();
        }
    });
    connect(&canvas, &Canvas::painted, this, &ViewControls::refresh);
}

void ViewControls::addRangeRow() {
    automatic_->setObjectName("automatic-range");
    automatic_->setToolTip("Follow the least and the greatest value of the field");
    connect(automatic_, &QCheckBox::clicked, this, [this](bool on) {
        document_.changeView(
            [&](FieldView& view) { view.range = on ? std::nullopt : canvas_.shownRange(); });
    });
    auto* row = new QHBoxLayout;
    row->addWidget(least_);
    row->addWidget(most_);
    row->addWidget(automatic_, 1);
    form_->addRow("Range", row);
}

void ViewControls::addSliceRow() {
    slice_->setObjectName("slice");
    slice_->addItems({"Across x", "Across y", "Across z", "Volume"});
    position_->setObjectName("slice-position");
    positionText_->setMinimumWidth(fontMetrics().horizontalAdvance("0000"));
    connect(slice_, &QComboBox::activated, this, &ViewControls::chooseSlice);
    connect(position_, &QSlider::valueChanged, this, [this](int position) {
        document_.changeView([&](FieldView& view) { view.position = position; });
    });
    auto* row = new QHBoxLayout;
    row->addWidget(slice_);
    row->addWidget(position_, 1);
    row->addWidget(positionText_);
    form_->addRow("Slice", row);
    sliceRow_ = row;
}

void ViewControls::showLayer(int layer) {
    const auto& layered = document_.model().expect<Layered>();
    document_.changeView([&](FieldView& view) {
        view.layer = layer;
        view.range = layered.viewFor({layered.layerNames().at(layer)}).range;
        view.level.reset();
        view.position = std::min(view.position, slicesOf(view).value_or(1) - 1);
    });
    if (const auto* paintable = document_.model().as<Paintable>()) {
        document_.setBrush(paintable->brushFor(layer));
    }
}

void ViewControls::chooseSlice(int choice) {
    document_.changeView([&](FieldView& view) {
        if (view.look != Look::Plain && (choice == kAxes) != (view.look == Look::Isosurface)) {
            view.look = Look::Plain;
        }
        view.orbit = choice == kAxes ? std::optional(view.orbit.value_or(Orbit{})) : std::nullopt;
        if (choice < kAxes && choice != view.axis) {
            view.axis = choice;
            view.position = slicesOf(view).value_or(0) / 2;
        }
    });
}

void ViewControls::setRangeEnd(double ValueRange::*end, double value) {
    ValueRange range = document_.view().range.value_or(canvas_.shownRange().value_or(ValueRange{}));
    range.*end = value;
    if (range.least < range.most) {
        document_.changeView([&](FieldView& view) { view.range = range; });
    } else {
        document_.notify(Notice::Kind::Failure, "The range to show must rise");
        refresh();
    }
}

void ViewControls::listLayers() {
    layer_->clear();
    if (const auto* layered = document_.model().as<Layered>()) {
        for (const std::string& name : layered->layerNames()) {
            layer_->addItem(qt(name));
        }
        looks_->listChoices();
    }
    refresh();
}

std::optional<Index> ViewControls::slicesOf(const FieldView& view) const {
    const std::vector<std::vector<Index>>& shapes = document_.status().summary.shapes;
    return view.layer < std::ssize(shapes) && shapes[view.layer].size() == kAxes
               ? std::optional(shapes[view.layer].at(view.axis))
               : std::nullopt;
}

void ViewControls::refresh() {
    const auto* layered = document_.model().as<Layered>();
    if (layered == nullptr) {
        return;
    }
    const FieldView view = layered->suited(document_.view());
    layer_->setCurrentIndex(static_cast<int>(view.layer));
    colours_->setCurrentIndex(static_cast<int>(view.colours));
    automatic_->setChecked(!view.range);
    const ValueRange range = view.range.value_or(canvas_.shownRange().value_or(ValueRange{}));
    least_->showValue(range.least);
    most_->showValue(range.most);

    looks_->refresh(view);
    const bool isWhole = view.orbit && view.look != Look::Surface;
    const std::optional<Index> slices = slicesOf(view);
    form_->setRowVisible(sliceRow_, slices.has_value());
    slice_->setEnabled(layered->suited({.axis = 0}).axis == 0);
    const QSignalBlocker blocker(position_);
    slice_->setCurrentIndex(isWhole ? kAxes : view.axis);
    position_->setEnabled(!isWhole);
    position_->setMaximum(
        static_cast<int>(std::min<Index>(slices.value_or(1) - 1, std::numeric_limits<int>::max())));
    position_->setValue(static_cast<int>(view.position));
    positionText_->setText(isWhole ? QString()
                                   : QString::number(view.position + layered->firstSubscript()));
}

} // namespace tessera
