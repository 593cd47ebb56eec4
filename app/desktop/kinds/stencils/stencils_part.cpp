#include "desktop/kinds/kind_part.h"

#include "desktop/kinds/stencils/field_selector.h"
#include "desktop/kinds/stencils/parameter_controls.h"
#include "desktop/kinds/stencils/probe_tool.h"
#include "desktop/menus/file_menu.h"
#include "desktop/panels/model_panel.h"
#include "desktop/widgets/icons.h"
#include "desktop/window/workspace.h"
#include "kinds/stencils/field_edit.h"
#include "kinds/stencils/stencil_model.h"

#include "desktop/kinds/stencils/animal_entries.h"
#include "kinds/stencils/lenia/animals.h"
#include <QFileDialog>
#include <QPushButton>

namespace tessera {
namespace {

constexpr auto kNewModel = R"(model "A hot spot cools"
grid 256, 256
edges noflux
spacing 0.5

param D = 1 in 0 .. 1.25

field t: f32 = if abs(position(x) - 64) < 10 and abs(position(y) - 64) < 10 then 100 else 0

evolve by 0.05 with euler { t' = D * laplacian(t) }

report hottest = max(t)

show t with inferno
paint t = 100
)";

std::vector<LibraryEntry> describeStencil(const Source& source) {
    if (lenia::holdsAnimals(source)) {
        return entriesOfAnimals(source);
    }
    const std::shared_ptr<const Model> model = stencilsKind().load(source, {}, {}).model;
    const std::string& title = model->expect<StencilModel>().schema().title;
    LibraryEntry entry = entryOfModel(source, *model);
    entry.title = title.empty() ? entry.title : qt(title);
    entry.credit += qt(", " + formatSides(model->sides()));
    return {entry};
}

void newModel(Workspace& window) {
    const std::shared_ptr<const Model> model = StencilModel::of({"untitled.stencil", kNewModel});
    window.fileMenu().open({.load = [model](const Progress&) { return startOf(model); },
                            .title = "Untitled",
                            .whenShown = [&window] { window.editText(); }});
}

void loadField(QWidget* window, Document& document) {
    const Index layer = document.brush().layer;
    const QString path = QFileDialog::getOpenFileName(
        window, qt("Load into " + document.model().expect<Layered>().layerNames().at(layer)),
        FileMenu::lastFolder().path(), "Arrays and images (*.npy *.png *.vti);;All files (*)");
    if (!path.isEmpty()) {
        document.edit("Load Field", [layer, file = path.toStdString()](const Model& model) {
            const FieldSchema& schema = model.expect<StencilModel>().schema();
            return fileEdit(schema, {suitedTo(schema, {layer}).layer}, file);
        });
    }
}

void installStencils(Workspace& window) {
    FileMenu& file = window.fileMenu();
    Document& document = window.workbench().document;
    insertBefore(file, "after-new", [&] {
        addCommand(file, "new-model", "New Stencil &Model", "", [&] { newModel(window); });
    });
    insertBefore(file, "export", [&] {
        QAction* load = addCommand(file, "load-field", "&Load into Field…", "",
                                   [&] { loadField(&window, document); });
        QObject::connect(&window, &Workspace::modelKindMayDiffer, load, [load, &document] {
            load->setEnabled(&document.model().kind() == &stencilsKind());
        });
    });

    auto* restart = new QPushButton(themedIcon("reset"), "Start Values");
    restart->setToolTip("Give the fields their start values again, and keep the parameters");
    QObject::connect(restart, &QPushButton::clicked, &document,
                     [&] { document.edit("Start Values", restartEdit()); });
    window.modelPanel().addButton(stencilsKind(), restart);
    window.modelPanel().addControls(stencilsKind(),
                                    [&] { return new ParameterControls(document); });

    Toolbox& tools = window.workbench().tools;
    tools.add({"probe", "Probe", "P",
               "Click to chart a cell, or drag for a profile; the right button takes one away",
               std::make_unique<ProbeTool>(tools.context()), false, false,
               [](const Model& model) { return &model.kind() == &stencilsKind(); }},
              "select");
    window.workbench().canvas.showLegendFor(stencilsKind());
    auto* selector = new FieldSelector(window);
    tools.setSelector(stencilsKind(), *selector);
    QObject::connect(&window, &Workspace::stampRequested, selector,
                     [selector](const LibraryEntry& entry) {
                         if (entry.placesOn == &stencilsKind()) {
                             selector->beginPaste(std::bind_front(clipOfAnimal, entry.options()));
                         }
                     });
}

} // namespace

KindPart stencilsPart() {
    return {&stencilsKind(), installStencils, describeStencil, "Stencil models"};
}

} // namespace tessera
