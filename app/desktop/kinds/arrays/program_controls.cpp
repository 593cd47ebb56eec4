#include "desktop/kinds/arrays/program_controls.h"

#include "desktop/widgets/controls.h"

#include <QApplication>
#include <QFileDialog>
#include <QFormLayout>
#include <QPushButton>

namespace tessera {
namespace {

void changeInputs(Document& document, const std::string& label,
                  const std::function<void(array::Recipe&)>& change) {
    document.restartAs(label, [change](const Model& old) {
        array::Recipe recipe = old.expect<ArrayModel>().recipe();
        change(recipe);
        return std::make_shared<ArrayModel>(std::move(recipe));
    });
}

} // namespace

ProgramControls::ProgramControls(Document& document) : document_(document) {
    auto* form = new QFormLayout(this);
    form->setContentsMargins({});
    form->addRow("Call", makeFunctionChoice());
    for (const array::Signature::Input& input :
         document.model().expect<ArrayModel>().signature().inputs) {
        QWidget* field = input.sizes.empty() ? makeNumberInput(input) : makeArrayInput(input);
        field->setToolTip(plainToolTip(qt(input.about.empty() ? nameOf(input.type) : input.about)));
        form->addRow(qt(input.name), field);
    }
}

QWidget* ProgramControls::makeFunctionChoice() {
    const auto& model = document_.model().expect<ArrayModel>();
    auto* choice = new QComboBox;
    choice->setObjectName("called-function");
    choice->setFocusPolicy(Qt::TabFocus);
    choice->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    for (const array::Signature& signature : model.program()->signatures) {
        choice->addItem(qt(signature.name));
    }
    choice->setCurrentText(qt(model.name()));
    choice->setToolTip(plainToolTip(qt(model.signature().about)));
    connect(choice, &QComboBox::textActivated, this, [this](const QString& name) {
        document_.restartAs("Call Function", [call = name.toStdString()](const Model& old) {
            return old.expect<ArrayModel>().calling(call, old.expect<ArrayModel>().text());
        });
    });
    return choice;
}

QWidget* ProgramControls::makeNumberInput(const array::Signature::Input& input) {
    auto* field =
        new NumberField(qt("input-" + input.name), [this, name = input.name](double value) {
            changeInputs(document_, "Set Input",
                         [=](array::Recipe& recipe) { recipe.settings[name] = value; });
        });
    const std::optional<array::Cell> given = document_.model().expect<ArrayModel>().valueOf(input);
    if (const std::optional<array::Cell> shown = given ? given : input.usual) {
        field->showValue(input.type == array::Type::Real ? shown->real
                                                         : static_cast<double>(shown->whole));
    } else {
        field->setPlaceholderText(input.hasDefault ? "Its default" : "Needs a value");
    }
    return field;
}

QWidget* ProgramControls::makeArrayInput(const array::Signature::Input& input) {
    const auto& starts = document_.model().expect<ArrayModel>().recipe().starts;
    const auto start = starts.find(input.name);
    auto* button = new QPushButton(
        start != starts.end() ? qt(formatSides(start->second->shape) + " from a file…") : "Load…");
    button->setObjectName(qt("input-" + input.name));
    button->setFocusPolicy(Qt::TabFocus);
    // The dialog may outlive these controls.
    connect(
        button, &QPushButton::clicked, &document_,
        [&document = document_, name = input.name] {
            const QString path =
                QFileDialog::getOpenFileName(QApplication::activeWindow(), qt("Load into " + name),
                                             {}, "Arrays and images (*.npy *.png);;All files (*)");
            if (!path.isEmpty()) {
                changeInputs(document, "Load Input", [name, path](array::Recipe& recipe) {
                    recipe.starts[name] = array::readTable(path.toStdString());
                });
            }
        },
        Qt::QueuedConnection);
    return button;
}

} // namespace tessera
