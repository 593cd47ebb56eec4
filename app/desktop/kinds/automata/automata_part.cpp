#include "desktop/kinds/kind_part.h"

#include "desktop/kinds/automata/cell_commands.h"
#include "desktop/kinds/automata/cell_pictures.h"
#include "desktop/kinds/automata/grid_dialog.h"
#include "desktop/kinds/automata/life_viewer.h"
#include "desktop/menus/file_menu.h"
#include "desktop/widgets/controls.h"
#include "desktop/window/workspace.h"
#include "kinds/automata/formats/pattern_reader.h"
#include "kinds/automata/quadtree/tree_measures.h"

#include <QFileInfo>

namespace tessera {
namespace {

constexpr Index kThumbnailSide = 96;
constexpr Index kPreviewBytes = Index{128} << 20;

/// A folder of the shipped patterns.
struct Shelf {
    const char* title;
    const char* patterns;
};

constexpr std::array kShelves{
    Shelf{"Guns and puffers", "gosper-glider-gun simkin-glider-gun blinker-puffer puffer-train "
                              "noahs-ark ten-cell-growth"},
    Shelf{"Long-lived", "acorn b-heptomino diehard r-pentomino rabbits"},
    Shelf{"Oscillators", "beacon blinker figure-eight koks-galaxy octagon pentadecathlon pulsar "
                         "queen-bee-shuttle toad tumbler twin-bees-shuttle"},
    Shelf{"Other rules", "fredkin-replicator highlife-bomber highlife-replicator seeds-moon"},
    Shelf{"Spaceships", "copperhead glider heavyweight-spaceship lightweight-spaceship loafer "
                        "middleweight-spaceship weekender"},
    Shelf{"Still lifes", "beehive block boat eater loaf"}};
constexpr auto kFeatured =
    "kaleidoscope gosper-glider-gun simkin-glider-gun puffer-train noahs-ark acorn koks-galaxy "
    "pulsar twin-bees-shuttle fredkin-replicator highlife-replicator copperhead glider weekender";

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

std::vector<LibraryEntry> describePattern(const Source& source) {
    const Pattern pattern =
        readPattern(source, {.needsRule = false, .availableBytes = kPreviewBytes});
    const QString title = qt(commentText(pattern.comments, 'N'));
    const QString name = QFileInfo(qt(source.name())).completeBaseName();
    const auto isIn = [&](const char* names) {
        return !source.path() && QString(names).split(' ').contains(name);
    };
    const auto* shelf = std::ranges::find_if(kShelves, isIn, &Shelf::patterns);
    return {{.folder = shelf != kShelves.end() ? shelf->title : "",
             .title = title.isEmpty() ? name : title,
             .credit = qt(commentText(pattern.comments, 'O')),
             .description = proseOfComments(pattern.comments),
             .thumbnail = thumbnailOf(pattern.cells.tree ? miniatureOf(*pattern.cells.tree)
                                                         : pattern.cells.dense),
             .isFeatured = isIn(kFeatured),
             .placesOn = &automataKind()}};
}

void askForGrid(Workspace& window, GridDialog::Purpose purpose) {
    const Workbench& bench = window.workbench();
    const auto open = [&window, purpose](const Scenario& scenario) {
        window.fileMenu().open(
            {.load = [scenario](const Progress&) { return scenario; },
             .title = purpose == GridDialog::Purpose::Soup ? "Random soup" : "Untitled"});
    };
    openDialog(
        new GridDialog(&window, bench.document, bench.canvas.appearance().palette, purpose, open));
}

void installAutomata(Workspace& window) {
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

    auto* commands = new CellCommands(window);
    tools.setSelector(automataKind(), *commands);
    obeyViewerSettings(window);
    QObject::connect(&window, &Workspace::stampRequested, commands,
                     [commands](const LibraryEntry& entry) {
                         if (entry.placesOn == &automataKind()) {
                             commands->beginPaste([name = entry.source.toStdString()] {
                                 return loadPattern(name, {.needsRule = false});
                             });
                         }
                     });
}

} // namespace

KindPart automataPart() {
    return {&automataKind(), installAutomata, describePattern, "Life and its kin"};
}

} // namespace tessera
