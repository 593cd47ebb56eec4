#include "desktop/panels/look_controls.h"

#include <QFormLayout>
#include <QSlider>

#include <cmath>

namespace tessera {
namespace {

/// The opacity's slider has this many notches for each factor of ten.
constexpr int kNotchesInDecade = 20;

QComboBox* narrowChoice(const QString& name) {
    auto* choice = new QComboBox;
    choice->setObjectName(name);
    choice->setFocusPolicy(Qt::TabFocus);
    choice->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    return choice;
}

/// The layers that people usually call a velocity, or else the first ones.
std::array<Index, kAxes> likelyFlowAmong(const std::vector<std::string>& names) {
    const auto numberOf = [&](const std::string& name) {
        return std::ranges::find(names, name) - names.begin();
    };
    const Index last = std::ssize(names) - 1;
    for (const auto& [x, y, z] :
         {std::tuple("ux", "uy", "uz"), {"vx", "vy", "vz"}, {"u", "v", "w"}}) {
        if (std::max(numberOf(x), numberOf(y)) <= last) {
            return {numberOf(x), numberOf(y), std::min(numberOf(z), last)};
        }
    }
    return {0, std::min<Index>(1, last), std::min<Index>(2, last)};
}

} // namespace

LookControls::LookControls(QFormLayout& form, Document& document, const Canvas& canvas)
    : QObject(&form), form_(form), document_(document), canvas_(canvas),
      look_(narrowChoice("look")), opacity_(new QSlider(Qt::Horizontal)),
      level_(new NumberField("level",
                             [this](double level) {
                                 document_.changeView([&](FieldView& view) { view.level = level; });
                             })),
      marks_(narrowChoice("flow")) {
    connect(look_, &QComboBox::activated, this, [this] {
        document_.changeView([&](FieldView& view) {
            view.look = static_cast<Look>(look_->currentData().toInt());
            view.orbit.reset();
        });
    });
    opacity_->setObjectName("opacity");
    opacity_->setFocusPolicy(Qt::TabFocus);
    opacity_->setRange(-2 * kNotchesInDecade, 2 * kNotchesInDecade);
    connect(opacity_, &QSlider::valueChanged, this, [this](int notch) {
        document_.changeView([&](FieldView& view) {
            view.opacity = std::pow(10, shareOf(notch, kNotchesInDecade));
        });
    });
    form.addRow("Look", look_);
    form.addRow("Opacity", opacity_);
    form.addRow("Level", level_);
    addFlowRow();
}

void LookControls::addFlowRow() {
    marks_->addItems({"None", "Arrows", "Streamlines"});
    connect(marks_, &QComboBox::activated, this, &LookControls::chooseFlow);
    form_.addRow("Flow", marks_);
    partsRow_ = new QHBoxLayout;
    for (int axis = 0; axis < kAxes; ++axis) {
        QComboBox* part = parts_.at(axis) = narrowChoice(QString("flow-") + "xyz"[axis]);
        part->setToolTip(QString("The flow along ") + "xyz"[axis]);
        connect(part, &QComboBox::activated, this, &LookControls::chooseFlow);
        partsRow_->addWidget(part);
    }
    form_.addRow("Of", partsRow_);
}

void LookControls::chooseFlow() {
    Flow flow{marks_->currentIndex() == 1 ? Flow::Marks::Arrows : Flow::Marks::Streamlines};
    std::ranges::transform(parts_, flow.layers.begin(), &QComboBox::currentIndex);
    const bool isWanted = marks_->currentIndex() > 0;
    document_.changeView(
        [&](FieldView& view) { view.flow = isWanted ? std::optional(flow) : std::nullopt; });
    if (isWanted && !document_.view().flow) {
        document_.notify(Notice::Kind::Failure,
                         "A flow needs fields that have all the grid's axes");
    }
}

void LookControls::listChoices() {
    constexpr std::array kTitles{"Plain", "Contours", "Lit surface", "Isosurface",
                                 "Space and time"};
    const auto& layered = document_.model().expect<Layered>();
    look_->clear();
    for (const Look look : kLooks) {
        if (layered.suited({.look = look}).look == look) {
            look_->addItem(kTitles.at(static_cast<std::size_t>(look)), static_cast<int>(look));
        }
    }
    const std::vector<std::string> names = layered.layerNames();
    for (int axis = 0; axis < kAxes; ++axis) {
        parts_.at(axis)->clear();
        for (const std::string& name : names) {
            parts_.at(axis)->addItem(qt(name));
        }
        parts_.at(axis)->setCurrentIndex(static_cast<int>(likelyFlowAmong(names).at(axis)));
    }
}

void LookControls::refresh(const FieldView& view) {
    const auto offers = [&](Look look) { return look_->findData(static_cast<int>(look)) >= 0; };
    form_.setRowVisible(look_, look_->count() > 1);
    form_.setRowVisible(opacity_, view.orbit && view.look == Look::Plain);
    form_.setRowVisible(level_, view.look == Look::Isosurface);
    form_.setRowVisible(marks_,
                        offers(Look::Contours) && !view.orbit && parts_.front()->count() > 1);
    if (form_.isRowVisible(partsRow_) != view.flow.has_value()) {
        form_.setRowVisible(partsRow_, view.flow.has_value());
    }
    parts_.back()->setVisible(view.flow && offers(Look::Isosurface));

    look_->setCurrentIndex(look_->findData(static_cast<int>(view.look)));
    const QSignalBlocker blocker(opacity_);
    opacity_->setValue(qRound(kNotchesInDecade * std::log10(view.opacity)));
    level_->showValue(view.levelIn(canvas_.shownRange().value_or(ValueRange{})));
    marks_->setCurrentIndex(view.flow ? 1 + static_cast<int>(view.flow->marks) : 0);
    for (int axis = 0; axis < kAxes && view.flow; ++axis) {
        parts_.at(axis)->setCurrentIndex(static_cast<int>(view.flow->layers.at(axis)));
    }
}

} // namespace tessera
