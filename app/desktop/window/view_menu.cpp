#include "desktop/window/view_menu.h"

#include "desktop/widgets/controls.h"
#include "desktop/widgets/theme.h"

#include <QActionGroup>
#include <QSettings>

namespace tessera {
namespace {

/// Fitting a small pattern leaves room to see it move.
constexpr Index kClosestFit = 16;

} // namespace

ViewMenu::ViewMenu(const Workbench& bench) : QMenu("&View", bench.window), bench_(bench) {
    addCameraCommands();
    addSeparator();
    addAppearanceToggles();
    addPalettes();
    const bool dark = QSettings().value("view/dark", true).toBool();
    addToggle(*this, "dark", "&Dark Window", "", dark, [](bool on) {
        QSettings().setValue("view/dark", on);
        applyTheme(on);
    });
    applyTheme(dark);
    bench.canvas.setAppearance(appearance_);
    connect(&bench.document, &Document::opened, this,
            [this](const Region& interest) { bench_.canvas.fit(interest, kClosestFit); });
    // A vast pattern needs a lens, which must wait for the status to tell how far it reaches.
    connect(&bench.document, &Document::opened, this, [this] { awaitsReach_ = true; });
    connect(&bench.document, &Document::updated, this, [this] {
        const Status& status = bench_.document.status();
        if (status.settled && status.opening >= bench_.document.opening() &&
            std::exchange(awaitsReach_, false) &&
            !Lens{}.reaches(status.summary.reach.value_or(BigRegion{}))) {
            bench_.canvas.fitContent(kClosestFit);
        }
    });
}

void ViewMenu::addCameraCommands() {
    Canvas& canvas = bench_.canvas;
    const auto zoom = [this](int notches) {
        return [this, notches] {
            bench_.canvas.moveCamera(
                [&](Camera& camera) { camera.zoom(notches, bench_.tools.zoomAnchor()); });
        };
    };
    addCommand(*this, "zoom-in", "Zoom &In", "]; Ctrl++; Ctrl+=", zoom(1));
    addCommand(*this, "zoom-out", "Zoom &Out", "[; Ctrl+-", zoom(-1));
    addCommand(*this, "fit", "&Fit Pattern", "F", [this] { fitPattern(); });
    addCommand(*this, "fit-selection", "Fit &Selection", "Shift+F", [this] {
        if (!bench_.document.selection().empty()) {
            bench_.canvas.fit(bench_.document.selection());
        }
    });
    addCommand(*this, "fit-grid", "Fit &Grid", "Ctrl+0",
               [this] { bench_.canvas.fit(bench_.document.whole()); });

    QMenu* scroll = addMenu("Scro&ll");
    const auto addScroll = [&](const QString& key, Point direction) {
        addCommand(*scroll, "scroll-" + key.toLower(), "Scroll " + key, key, [&canvas, direction] {
            const Index pixels = canvas.camera().viewSize().height / 10;
            canvas.moveCamera([&](Camera& camera) {
                camera.pan({direction.x * pixels, direction.y * pixels});
            });
        });
    };
    addScroll("Left", {-1, 0});
    addScroll("Right", {1, 0});
    addScroll("Up", {0, -1});
    addScroll("Down", {0, 1});
}

void ViewMenu::addAppearanceToggles() {
    const auto add = [this](const QString& name, const QString& text, const QString& key,
                            bool& setting) {
        setting = QSettings().value("view/" + name, setting).toBool();
        addToggle(*this, name, text, key, setting, [this, name, &setting](bool on) {
            setting = on;
            QSettings().setValue("view/" + name, on);
            bench_.canvas.setAppearance(appearance_);
        });
    };
    add("grid-lines", "Grid Li&nes", "L", appearance_.gridLines);
    add("trails", "Fading &Trails", "T", appearance_.trails);
    add("show-minimap", "&Minimap", "Ctrl+M", appearance_.minimap);
}

void ViewMenu::addPalettes() {
    QMenu* menu = addMenu("&Colours");
    auto* group = new QActionGroup(menu);
    const QString saved = QSettings().value("view/colours").toString();
    for (const Palette& colours : palettes()) {
        if (qt(colours.name) == saved) {
            appearance_.palette = colours;
        }
        group->addAction(addToggle(*menu, "colours-" + qt(colours.name), sentence(colours.name), "",
                                   colours.name == appearance_.palette.name,
                                   [this, &colours](bool) {
                                       appearance_.palette = colours;
                                       QSettings().setValue("view/colours", qt(colours.name));
                                       bench_.canvas.setAppearance(appearance_);
                                   }));
    }
}

void ViewMenu::fitPattern() {
    bench_.canvas.fitContent(kClosestFit);
}

} // namespace tessera
