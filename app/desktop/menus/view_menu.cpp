#include "desktop/menus/view_menu.h"

#include "desktop/widgets/controls.h"
#include "desktop/widgets/preferences.h"
#include "desktop/widgets/theme.h"

#include <QActionGroup>

namespace tessera {
namespace {

struct AppearanceToggle {
    const char* name;
    const char* text;
    const char* key;
    bool Appearance::*setting;
};

constexpr std::array kAppearanceToggles{
    AppearanceToggle{"grid-lines", "Grid Li&nes", "L", &Appearance::gridLines},
    AppearanceToggle{"trails", "Fading &Trails", "T", &Appearance::trails},
    AppearanceToggle{"show-minimap", "&Minimap", "Ctrl+M", &Appearance::minimap},
    AppearanceToggle{"show-work", "Who Computes &What", "W", &Appearance::work}};

/// Also where the pattern has overruled the preference, which may then not change.
void prefer(const QString& key, const QVariant& value) {
    Preferences::set(key, value);
    emit Preferences::instance().changed(key);
}

} // namespace

ViewMenu::ViewMenu(const Workbench& bench) : QMenu("&View", bench.window), bench_(bench) {
    addCameraCommands();
    addFollowing();
    addSeparator();
    addAppearanceToggles();
    addPalettes();
    QAction* dark = addToggle(*this, "dark", "&Dark Window", "", true,
                              [](bool on) { Preferences::set(Preferences::kDark, on); });
    const auto tick = [dark] {
        dark->setChecked(Preferences::value(Preferences::kDark, true).toBool());
    };
    tick();
    connect(&Preferences::instance(), &Preferences::changed, dark, tick);
    connect(&Preferences::instance(), &Preferences::changed, this, &ViewMenu::follow);
    follow({});

    connect(&bench.document, &Document::opened, this, [this](const Region& interest) {
        follow({});
        bench_.canvas.fit(interest, Canvas::kClosestFit);
        awaitsReach_ = true;
    });
    // A vast pattern needs a lens, which must wait for the status to tell how far it reaches.
    connect(&bench.document, &Document::updated, this, [this] {
        const Status& status = bench_.document.status();
        if (status.settled && status.opening >= bench_.document.opening() &&
            std::exchange(awaitsReach_, false) &&
            !Lens{}.reaches(status.summary.reach.value_or(BigRegion{}))) {
            bench_.canvas.fitContent();
        }
    });
}

void ViewMenu::follow(const QString& key) {
    Appearance appearance = bench_.canvas.appearance();
    for (const AppearanceToggle& toggle : kAppearanceToggles) {
        if (const QString own = QString("view/") + toggle.name; key.isEmpty() || key == own) {
            appearance.*toggle.setting =
                Preferences::value(own, Appearance{}.*toggle.setting).toBool();
        }
    }
    if (key.isEmpty() || key == Preferences::kColours) {
        const auto chosen = std::ranges::find(
            palettes(), Preferences::value(Preferences::kColours).toString().toStdString(),
            &Palette::name);
        appearance.palette = chosen != palettes().end() ? *chosen : palettes().front();
    }
    if (key.isEmpty() || key.startsWith("view/")) {
        bench_.canvas.setAppearance(appearance);
    }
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
    addCommand(*this, "fit", "&Fit Pattern", "F", [&canvas] { canvas.fitContent(); });
    addCommand(*this, "fit-selection", "Fit &Selection", "Shift+F", [this] {
        if (!bench_.document.selection().empty()) {
            bench_.canvas.fit(bench_.document.selection());
        }
    });
    addCommand(*this, "fit-grid", "Fit &Grid", "Ctrl+0",
               [this] { bench_.canvas.fit(bench_.document.whole()); });

    QMenu* scroll = addMenu("Scro&ll");
    for (const auto& [key, direction] : kArrowKeys) {
        addCommand(*scroll, "scroll-" + QString(key).toLower(), QString("Scroll ") + key, key,
                   [&canvas, way = direction] {
                       const Index pixels = canvas.camera().viewSize().height / 10;
                       canvas.moveCamera([&](Camera& camera) {
                           camera.pan({way.x * pixels, way.y * pixels});
                       });
                   });
    }
}

void ViewMenu::addFollowing() {
    Follower& follower = bench_.follower;
    QAction* fit =
        addToggle(*this, "keep-fitted", "Keep Fitt&ed", "Ctrl+F", false,
                  [&follower](bool on) { on ? follower.keepFitted() : follower.stop(); });
    QAction* ride = addToggle(*this, "ride", "&Ride Along", "Ctrl+Shift+F", false,
                              [&follower](bool on) { on ? follower.ride() : follower.stop(); });
    const auto refresh = [this, fit, ride] {
        fit->setChecked(bench_.follower.mode() == Follower::Mode::Fit);
        ride->setChecked(bench_.follower.mode() == Follower::Mode::Ride);
        fit->setEnabled(bench_.document.hasStates());
        ride->setEnabled(bench_.document.model().as<Identifiable>() != nullptr);
    };
    connect(&follower, &Follower::changed, this, refresh);
    connect(&bench_.document, &Document::modelReplaced, this, refresh);
}

void ViewMenu::addAppearanceToggles() {
    for (const AppearanceToggle& toggle : kAppearanceToggles) {
        QAction* action =
            addToggle(*this, toggle.name, toggle.text, toggle.key, false,
                      [&toggle](bool on) { prefer(QString("view/") + toggle.name, on); });
        connect(&bench_.canvas, &Canvas::appearanceChanged, action, [this, action, &toggle] {
            action->setChecked(bench_.canvas.appearance().*toggle.setting);
        });
    }
}

void ViewMenu::addPalettes() {
    QMenu* menu = addMenu("&Colours");
    auto* group = new QActionGroup(menu);
    for (const Palette& colours : palettes()) {
        QAction* action = group->addAction(
            addToggle(*menu, "colours-" + qt(colours.name), paletteTitle(colours), "", false,
                      [&colours](bool) { prefer(Preferences::kColours, qt(colours.name)); }));
        connect(&bench_.canvas, &Canvas::appearanceChanged, action, [this, action, &colours] {
            action->setChecked(colours.name == bench_.canvas.appearance().palette.name);
        });
    }
}

} // namespace tessera
