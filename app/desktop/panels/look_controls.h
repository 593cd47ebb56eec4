#pragma once

#include "desktop/view/canvas.h"
#include "desktop/widgets/controls.h"

class QFormLayout;
class QSlider;

namespace tessera {

/// The rows of a form that say how a field is drawn: its look, a volume's opacity, an isosurface's
/// level, and any flow. Each is there only while it applies.
class LookControls final : public QObject {
public:
    LookControls(QFormLayout& form, Document& document, const Canvas& canvas);

    /// For a model that has layers.
    void listChoices();
    void refresh(const FieldView& view);

private:
    void addFlowRow();
    void chooseFlow();

    QFormLayout& form_;
    Document& document_;
    const Canvas& canvas_;
    QComboBox* look_;
    QSlider* opacity_;
    NumberField* level_;
    QComboBox* marks_;
    /// The flow's parts along each axis.
    std::array<QComboBox*, kAxes> parts_{};
    QLayout* partsRow_ = nullptr;
};

} // namespace tessera
