#include "desktop/kinds/automata/grid_fields.h"

#include "base/text.h"
#include "desktop/widgets/controls.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QSpinBox>

namespace tessera {
namespace {

/// What an empty open grid shows at first.
constexpr Size kFirstOpenView{64, 48};

/// One way in which the sides of a grid can differ.
struct Sides {
    Edges edges;
    const char* title;
    /// The direction of the shift.
    Point shift;
    Axis twisted = Axis::Y;
    Axis endless = Axis::None;
};

constexpr auto kSides = std::to_array<Sides>({
    {Edges::Torus, "Joined straight"},
    {Edges::Torus, "Top and bottom shifted", {1, 0}},
    {Edges::Torus, "Left and right shifted", {0, 1}},
    {Edges::Torus, "Endless to the left and right", {}, Axis::Y, Axis::X},
    {Edges::Torus, "Endless up and down", {}, Axis::Y, Axis::Y},
    {Edges::Plane, "All four are walls"},
    {Edges::Plane, "Endless to the left and right", {}, Axis::Y, Axis::X},
    {Edges::Plane, "Endless up and down", {}, Axis::Y, Axis::Y},
    {Edges::Open, "All four are endless"},
    {Edges::Klein, "Left and right twisted"},
    {Edges::Klein, "Left and right twisted, and shifted by 1", {0, 1}},
    {Edges::Klein, "Top and bottom twisted", {}, Axis::X},
    {Edges::Klein, "Top and bottom twisted, and shifted by 1", {1, 0}, Axis::X},
    {Edges::CrossSurface, "All four are twisted"},
    {Edges::Sphere, "Top joins left, bottom joins right"},
});

bool describes(const Sides& sides, const Grid& grid) {
    return sides.edges == grid.edges && sides.endless == grid.endless &&
           sides.shift == Point{grid.shift.x != 0 ? 1 : 0, grid.shift.y != 0 ? 1 : 0} &&
           (grid.edges != Edges::Klein || sides.twisted == grid.twisted);
}

} // namespace

GridFields::GridFields(QFormLayout& form, bool forSoup)
    : QObject(&form), forSoup_(forSoup), edges_(new QComboBox), sides_(new QComboBox),
      shift_(new QSpinBox),
      size_(
          editableChoice({"256x256", "1024x1024", "4096x4096", "16384x16384", "65536x65536"}, {})) {
    edges_->setObjectName("edges");
    edges_->addItems({"Torus: opposite edges join", "Plane: all beyond is dead",
                      "Open: the grid grows with the pattern",
                      "Klein bottle: one pair of edges joins with a twist",
                      "Cross-surface: both pairs join with a twist",
                      "Sphere: neighbouring edges join"});
    sides_->setObjectName("sides");
    shift_->setObjectName("shift");
    shift_->setPrefix("by ");
    shift_->setRange(-999'999, 999'999);
    shift_->setValue(1);
    size_->setObjectName("size");
    auto* sidesRow = new QHBoxLayout;
    sidesRow->addWidget(sides_, 1);
    sidesRow->addWidget(shift_);
    form.addRow("&Edges", edges_);
    form.addRow("Sides", sidesRow);
    form.addRow("&Size", size_);

    connect(edges_, &QComboBox::currentIndexChanged, this, &GridFields::listSides);
    connect(sides_, &QComboBox::currentIndexChanged, this, &GridFields::refresh);
    connect(shift_, &QSpinBox::valueChanged, this, &GridFields::changed);
    connect(size_, &QComboBox::currentTextChanged, this, &GridFields::changed);
    listSides();
}

Edges GridFields::edges() const {
    return kEdges.at(edges_->currentIndex());
}

void GridFields::listSides() {
    {
        const QSignalBlocker blocker(sides_);
        sides_->clear();
        for (int index = 0; index < std::ssize(kSides); ++index) {
            if (kSides.at(index).edges == edges()) {
                sides_->addItem(kSides.at(index).title, index);
            }
        }
    }
    refresh();
}

void GridFields::refresh() {
    edges_->setEnabled(!locked_);
    sides_->setEnabled(!locked_ && sides_->count() > 1);
    shift_->setEnabled(!locked_);
    shift_->setVisible(edges() == Edges::Torus &&
                       kSides.at(sides_->currentData().toInt()).shift != Point{});
    size_->setEnabled(!locked_ && (forSoup_ || edges() != Edges::Open));
    emit changed();
}

void GridFields::show(const Grid& grid) {
    edges_->setCurrentIndex(static_cast<int>(grid.edges));
    for (int row = 0; row < sides_->count(); ++row) {
        if (describes(kSides.at(sides_->itemData(row).toInt()), grid)) {
            sides_->setCurrentIndex(row);
        }
    }
    if (grid.shift != Point{}) {
        shift_->setValue(static_cast<int>(grid.shift.x + grid.shift.y));
    }
    const QString size = qt(formatSize(grid.extent.size()));
    size_->setCurrentIndex(size_->findText(size));
    size_->setEditText(size);
}

void GridFields::setLocked(bool locked) {
    locked_ = locked;
    refresh();
}

Grid GridFields::grid() const {
    const Sides& sides = kSides.at(sides_->currentData().toInt());
    const Index shift = edges() == Edges::Torus ? shift_->value() : 1;
    const bool sized = forSoup_ || edges() != Edges::Open;
    return {.extent = Region::centred(sized ? parseSize(size_->currentText().toStdString())
                                            : kFirstOpenView),
            .edges = edges(),
            .shift = {sides.shift.x * shift, sides.shift.y * shift},
            .twisted = sides.twisted,
            .endless = sides.endless};
}

} // namespace tessera
