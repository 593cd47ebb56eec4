#pragma once

#include "desktop/panels/look_controls.h"

class QCheckBox;
class QFormLayout;
class QSlider;

namespace tessera {

/// Which field or array is shown, in which colours, and in 3-D which part of it.
class ViewControls final : public QWidget {
public:
    ViewControls(Document& document, const Canvas& canvas);

private:
    void addRangeRow();
    void addSliceRow();
    void showLayer(int layer);
    void chooseSlice(int choice);
    void setRangeEnd(double ValueRange::*end, double value);
    void listLayers();
    /// The number of slices in the layer that a view shows. Unset unless that is 3-D.
    std::optional<Index> slicesOf(const FieldView& view) const;
    void refresh();

    Document& document_;
    const Canvas& canvas_;
    QFormLayout* form_;
    QComboBox* layer_;
    QComboBox* colours_;
    QCheckBox* automatic_;
    NumberField* least_;
    NumberField* most_;
    QComboBox* slice_;
    QSlider* position_;
    QLabel* positionText_;
    QLayout* sliceRow_ = nullptr;
    LookControls* looks_ = nullptr;
};

} // namespace tessera
