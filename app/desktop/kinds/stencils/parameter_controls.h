#pragma once

#include "desktop/document/document.h"
#include "desktop/widgets/controls.h"

class QSlider;

namespace tessera {

/// The presets of the document's present model, and a number and a slider for each parameter.
class ParameterControls final : public QWidget {
public:
    explicit ParameterControls(Document& document);

private:
    struct Row {
        NumberField* number;
        /// Null if the parameter has no range.
        QSlider* slider;
    };

    QComboBox* makePresets();
    QSlider* makeSlider(const std::string& name, const ValueRange& range);
    void set(const std::string& label, std::vector<std::pair<std::string, double>> values,
             Index stroke = 0);
    void refresh();

    Document& document_;
    /// As it was last shown.
    std::shared_ptr<const Model> model_;
    QComboBox* presets_ = nullptr;
    std::vector<Row> rows_;
    Index stroke_ = 0;
};

} // namespace tessera
