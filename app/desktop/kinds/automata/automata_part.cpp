#include "desktop/kinds/kind_part.h"

#include "desktop/kinds/automata/cell_commands.h"
#include "desktop/kinds/automata/cell_pictures.h"
#include "desktop/kinds/automata/grid_dialog.h"
#include "desktop/kinds/automata/select_tool.h"
#include "desktop/panels/library_panel.h"
#include "desktop/widgets/controls.h"
#include "desktop/window/file_menu.h"
#include "desktop/window/main_window.h"
#include "kinds/automata/formats/pattern_reader.h"
#include "kinds/automata/quadtree/tree_measures.h"

#include <QFileInfo>

namespace tessera {
namespace {

constexpr Index kThumbnailSide = 96;
constexpr Index kPreviewBytes = Index{128} << 20;

/// Floods within the selection if the click is in it, and otherwise within what is in view.
class FillTool final : public Tool {
public:
    using Tool::Tool;
    void press(const Pointer& pointer) override {
        const Region selection = document().selection();
        const Region limit =
            selection.contains(pointer.cell) ? selection : camera().viewport().cells();
        document().edit("Fill", floodEdit(pointer.cell, stateFor(pointer), limit));
    }
};

QImage thumbnailOf(const Bitmap& cells) {
    const Index side = std::max(cells.region().width(), cells.region().height()) + 2;
    const Index stride = ceilDiv(side, kThumbnailSide);
    const Index samples = std::max<Index>(8, ceilDiv(side, stride));
    const Region square =
        Region::centred({samples * stride, samples * stride}).moved(cells.region().centre());
    const auto pixels = static_cast<int>(kThumbnailSide / samples * samples);
    const int margin = (static_cast<int>(kThumbnailSide) - pixels) / 2;
    QList<QRgb> table(kStateLimit, qRgb(255, 255, 255));
    table.front() = 0;
    return pictureOf(cells, {square.origin(), {samples, samples}, stride}, table)
        .convertToFormat(QImage::Format_ARGB32_Premultiplied)
        .scaled(pixels, pixels)
        .copy(-margin, -margin, kThumbnailSide, kThumbnailSide);
}

/// The whole of a tree, at a cell for each of the thumbnail's pixels.
Bitmap miniatureOf(const Quadtree& tree) {
    constexpr int kFinestLevel = 40;
    const BigRegion live = liveBoundsOf(tree);
    const Lens lens{live.first,
                    std::max(0, std::max(live.width(), live.height()).bits() - kFinestLevel)};
    const Size size = lens.covering(live).size();
    const Index stride =
        std::max<Index>(1, ceilDiv(std::max(size.width, size.height), kThumbnailSide - 2));
    const Viewport viewport{
        {}, {ceilDiv(size.width, stride), ceilDiv(size.height, stride)}, stride};
    std::vector<std::uint8_t> samples(viewport.sampleCount());
    sampleTree(tree, viewport, lens, viewport.cells(), samples);
    Bitmap cells(Region::at({}, viewport.size));
    for (Index at = 0; at < viewport.sampleCount(); ++at) {
        cells.set({at % viewport.size.width, at / viewport.size.width}, samples[at] != 0 ? 1 : 0);
    }
    return cells;
}

LibraryEntry describePattern(const Source& source) {
    const Pattern pattern =
        readPattern(source, {.needsRule = false, .availableBytes = kPreviewBytes});
    const QString title = qt(commentText(pattern.comments, 'N'));
    return {.title = title.isEmpty() ? QFileInfo(qt(source.name())).completeBaseName() : title,
            .credit = qt(commentText(pattern.comments, 'O')),
            .description = qt(commentText(pattern.comments, 'C')),
            .thumbnail = thumbnailOf(pattern.cells.tree ? miniatureOf(*pattern.cells.tree)
                                                        : pattern.cells.dense)};
}

void askForGrid(MainWindow& window, GridDialog::Purpose purpose) {
    const Workbench& bench = window.workbench();
    const auto open = [&window, purpose](const Scenario& scenario) {
        window.fileMenu().open(
            {.load = [scenario](const Progress&) { return scenario; },
             .title = purpose == GridDialog::Purpose::Soup ? "Random soup" : "Untitled"});
    };
    openDialog(
        new GridDialog(&window, bench.document, bench.canvas.appearance().palette, purpose, open));
}

void installAutomata(MainWindow& window) {
    FileMenu& file = window.fileMenu();
    insertBefore(file, "after-new", [&] {
        addCommand(file, "new", "&New Empty Grid…", "Ctrl+N",
                   [&] { askForGrid(window, GridDialog::Purpose::Empty); });
        addCommand(file, "random", "New Random &Soup…", "Ctrl+Shift+N",
                   [&] { askForGrid(window, GridDialog::Purpose::Soup); });
    });

    Toolbox& tools = window.workbench().tools;
    const auto suits = [](const Model& model) { return &model.kind() == &automataKind(); };
    tools.add({"fill", "Flood Fill", "G", "Click to fill, within the selection or the view",
               std::make_unique<FillTool>(tools.context()), false, false, suits},
              "pick");
    tools.add({"select", "Select", "F4", "Drag to select; drag the selection to move its cells",
               std::make_unique<SelectTool>(tools.context()), false, false, suits},
              "pan");

    auto* commands = new CellCommands(window);
    QObject::connect(&window.library(), &LibraryPanel::stampRequested, commands,
                     [commands](const QString& source) {
                         commands->beginPaste([name = source.toStdString()] {
                             return loadPattern(name, {.needsRule = false});
                         });
                     });
}

} // namespace

KindPart automataPart() {
    return {&automataKind(), installAutomata, describePattern};
}

} // namespace tessera
