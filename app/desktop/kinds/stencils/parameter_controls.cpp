#include "desktop/kinds/stencils/parameter_controls.h"

#include "kinds/stencils/stencil_model.h"

#include <QFormLayout>
#include <QSlider>

#include <cmath>

namespace tessera {
namespace {

constexpr int kSliderSteps = 1000;

} // namespace

ParameterControls::ParameterControls(Document& document)
    : document_(document), model_(document.status().model) {
    const FieldSchema& schema = model_->expect<StencilModel>().schema();
    auto* form = new QFormLayout(this);
    form->setContentsMargins({});
    if (!schema.presets.empty()) {
        form->addRow("Preset", makePresets());
    }
    for (const auto& [name, value, range] : schema.parameters) {
        const Row row{new NumberField(qt("value-of-" + name),
                                      [this, name = name](double typed) {
                                          set("Set " + name, {{name, typed}});
                                      }),
                      range && range->least < range->most ? makeSlider(name, *range) : nullptr};
        auto* line = new QHBoxLayout;
        if (row.slider != nullptr) {
            line->addWidget(row.slider, 1);
        } else {
            line->addStretch(1);
        }
        line->addWidget(row.number);
        form->addRow(fontMetrics().elidedText(qt(name), Qt::ElideMiddle, 100), line);
        rows_.push_back(row);
    }
    connect(&document, &Document::updated, this, [this] {
        const std::shared_ptr<const Model>& latest = document_.status().model;
        if (latest != model_ && latest->runsLike(*model_)) {
            model_ = latest;
            refresh();
        }
    });
    refresh();
}

void ParameterControls::set(const std::string& label,
                            std::vector<std::pair<std::string, double>> values, Index stroke) {
    const auto change = [values = std::move(values)](const Model& model) {
        const auto& old = model.expect<StencilModel>();
        const std::shared_ptr<const StencilModel> changed = old.withParameters(values);
        return changed->settings() != old.settings() ? changed : nullptr;
    };
    document_.changeModel(label, change, stroke);
}

QComboBox* ParameterControls::makePresets() {
    presets_ = new QComboBox;
    presets_->setObjectName("presets");
    presets_->setFocusPolicy(Qt::TabFocus);
    presets_->setPlaceholderText("None");
    presets_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    for (const Preset& preset : model_->expect<StencilModel>().schema().presets) {
        presets_->addItem(qt(preset.name));
    }
    connect(presets_, &QComboBox::activated, this, [this](int index) {
        const FieldSchema& schema = model_->expect<StencilModel>().schema();
        std::vector<std::pair<std::string, double>> values;
        for (const auto& [parameter, value] : schema.presets.at(index).values) {
            values.emplace_back(schema.parameters[parameter].name, value);
        }
        set("Preset", std::move(values));
    });
    return presets_;
}

QSlider* ParameterControls::makeSlider(const std::string& name, const ValueRange& range) {
    auto* slider = new QSlider(Qt::Horizontal);
    slider->setObjectName(qt("slider-of-" + name));
    slider->setFocusPolicy(Qt::TabFocus);
    slider->setRange(0, kSliderSteps);
    // A whole drag is undone at once.
    connect(slider, &QSlider::sliderPressed, this, [this] { stroke_ = document_.newStroke(); });
    connect(slider, &QSlider::valueChanged, this, [this, slider, name, range](int notch) {
        // Rounded to what is shown, so that typing that gives the same run.
        const double value =
            QString::number(std::lerp(range.least, range.most, shareOf(notch, kSliderSteps)), 'g',
                            6)
                .toDouble();
        set("Set " + name, {{name, value}}, slider->isSliderDown() ? stroke_ : 0);
    });
    return slider;
}

void ParameterControls::refresh() {
    const FieldSchema& schema = model_->expect<StencilModel>().schema();
    const std::vector<double>& values = model_->expect<StencilModel>().settings().parameters;
    for (std::size_t index = 0; index < rows_.size(); ++index) {
        const auto [number, slider] = rows_[index];
        number->showValue(values[index]);
        if (const auto range = schema.parameters[index].range;
            range && slider != nullptr && !slider->isSliderDown()) {
            const QSignalBlocker blocker(slider);
            const double share =
                (values[index] / 2 - range->least / 2) / (range->most / 2 - range->least / 2);
            slider->setValue(qRound(kSliderSteps * std::clamp(share, 0.0, 1.0)));
        }
    }
    if (presets_ != nullptr) {
        const auto holds = std::ranges::find_if(schema.presets, [&](const Preset& preset) {
            return std::ranges::all_of(
                preset.values, [&](const auto& set) { return values[set.first] == set.second; });
        });
        presets_->setCurrentIndex(
            holds != schema.presets.end() ? static_cast<int>(holds - schema.presets.begin()) : -1);
    }
}

} // namespace tessera
