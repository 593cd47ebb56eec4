#include "desktop/panels/program_controls.h"

#include "desktop/widgets/controls.h"
#include "kinds/arrays/array_scenario.h"

#include <QApplication>
#include <QFileDialog>
#include <QFormLayout>
#include <QPushButton>

namespace tessera {

ProgramControls::ProgramControls(Document& document) : document_(document) {
    auto* form = new QFormLayout(this);
    form->setContentsMargins({});
    form->addRow("Call", makeFunctionChoice());
    for (const array::Signature::Input& input : document.arrays()->signature().inputs) {
        QWidget* field = input.sizes.empty() ? makeNumberInput(input) : makeArrayInput(input);
        field->setToolTip(plainToolTip(qt(input.about.empty() ? nameOf(input.type) : input.about)));
        form->addRow(qt(input.name), field);
    }
}

QWidget* ProgramControls::makeFunctionChoice() {
    const ArrayModel& model = *document_.arrays();
    auto* choice = new QComboBox;
    choice->setObjectName("called-function");
    choice->setFocusPolicy(Qt::NoFocus);
    choice->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    for (const array::Signature& signature : model.program()->signatures) {
        choice->addItem(qt(signature.name));
    }
    choice->setCurrentText(qt(model.name()));
    choice->setToolTip(plainToolTip(qt(model.signature().about)));
    connect(choice, &QComboBox::textActivated, this, [this](const QString& name) {
        document_.changeProgram("call the function",
                                [call = name.toStdString()](const ArrayModel& old) {
                                    return old.edited(old.definition(), call)->recipe();
                                });
    });
    return choice;
}

QWidget* ProgramControls::makeNumberInput(const array::Signature::Input& input) {
    auto* field =
        new NumberField(qt("input-" + input.name), [this, name = input.name](double value) {
            document_.changeProgram("set the input", [=](const ArrayModel& old) {
                array::Recipe recipe = old.recipe();
                recipe.settings[name] = value;
                return recipe;
            });
        });
    const std::optional<array::Cell> given = document_.arrays()->valueOf(input);
    if (const std::optional<array::Cell> shown = given ? given : input.usual) {
        field->showValue(input.type == array::Type::Real ? shown->real
                                                         : static_cast<double>(shown->whole));
    } else {
        field->setPlaceholderText(input.hasDefault ? "Its default" : "Needs a value");
    }
    return field;
}

QWidget* ProgramControls::makeArrayInput(const array::Signature::Input& input) {
    const auto& starts = document_.arrays()->recipe().starts;
    const auto start = starts.find(input.name);
    auto* button = new QPushButton(
        start != starts.end() ? qt(formatSides(start->second->shape) + " from a file…") : "Load…");
    button->setObjectName(qt("input-" + input.name));
    button->setFocusPolicy(Qt::NoFocus);
    // The dialog may outlive these controls.
    connect(
        button, &QPushButton::clicked, &document_,
        [&document = document_, name = input.name] {
            const QString path =
                QFileDialog::getOpenFileName(QApplication::activeWindow(), qt("Load into " + name),
                                             {}, "Arrays and images (*.npy *.png);;All files (*)");
            if (!path.isEmpty()) {
                document.changeProgram("load the input", [name, path](const ArrayModel& old) {
                    array::Recipe recipe = old.recipe();
                    recipe.starts[name] = readTable(path.toStdString());
                    return recipe;
                });
            }
        },
        Qt::QueuedConnection);
    return button;
}

} // namespace tessera
