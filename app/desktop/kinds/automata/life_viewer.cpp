#include "desktop/kinds/automata/life_viewer.h"

#include "desktop/menus/run_menu.h"
#include "desktop/panels/library_scan.h"
#include "desktop/widgets/controls.h"
#include "desktop/window/workspace.h"

#include <QRegularExpression>

namespace tessera {
namespace {

/// LifeViewer's themes that are not called as ours are, and the nearest of ours.
constexpr std::array<std::pair<const char*, const char*>, 16> kViewerThemes{{{"0", "mono"},
                                                                             {"1", "blues"},
                                                                             {"2", "fire"},
                                                                             {"3", "poison"},
                                                                             {"4", "fire"},
                                                                             {"5", "mono"},
                                                                             {"6", "paper"},
                                                                             {"yellow", "fire"},
                                                                             {"red", "fire"},
                                                                             {"gray", "mono"},
                                                                             {"golly", "mono"},
                                                                             {"inverse", "paper"},
                                                                             {"book", "paper"},
                                                                             {"catagolue", "paper"},
                                                                             {"life32", "paper"},
                                                                             {"caterer", "mono"}}};

class ViewerScript {
public:
    explicit ViewerScript(const std::vector<std::string>& comments) {
        static const QRegularExpression kScript(R"(\[\[(.*?)\]\])");
        static const QRegularExpression kQuoted(R"("[^"]*")");
        for (const QRegularExpressionMatch& script :
             kScript.globalMatch(proseOfComments(comments).simplified())) {
            words_ += script.captured(1)
                          .replace(kQuoted, " text ")
                          .toLower()
                          .split(' ', Qt::SkipEmptyParts);
        }
    }

    ViewerSettings read() {
        while (!words_.isEmpty()) {
            const QString word = words_.takeFirst();
            // From the first waypoint on, the camera's words are about later moments.
            isLater_ = isLater_ || word == "poi" || word == "pause" ||
                       (word == "t" && number().value_or(0) > 0);
            readPace(word);
            readLook(word);
            if (!isLater_) {
                readCamera(word);
            }
        }
        return settings_;
    }

private:
    /// Takes the next word if it is a number or a fraction within the bounds.
    std::optional<double> number(double least = -1e12, double most = 1e12) {
        const QStringList parts = words_.value(0).split('/');
        bool isNumber = false;
        const double value = parts.first().toDouble(&isNumber) / parts.value(1, "1").toDouble();
        if (!isNumber || parts.size() > 2) {
            return std::nullopt;
        }
        words_.removeFirst();
        return value >= least && value <= most ? std::optional(value) : std::nullopt;
    }

    std::optional<Colour> colour() {
        if (const auto red = number(0, 255)) {
            const auto green = static_cast<int>(number(0, 255).value_or(0));
            return toColour(QColor(static_cast<int>(*red), green,
                                   static_cast<int>(number(0, 255).value_or(0))));
        }
        const QColor named(words_.value(0));
        return named.isValid() ? std::optional(toColour(named)) : std::nullopt;
    }

    void readPace(const QString& word) {
        const std::map<QString, std::optional<double>*> counts{{"gps", &settings_.stepsPerSecond},
                                                               {"step", &settings_.step},
                                                               {"loop", &settings_.loop},
                                                               {"stop", &settings_.stop}};
        if (counts.contains(word) && !*counts.at(word)) {
            *counts.at(word) = number(1);
        }
        if (word == "autostart") {
            settings_.starts = words_.value(0) != "off";
        }
    }

    void readCamera(const QString& word) {
        if (word == "zoom" || word == "z") {
            const double zoom = number(-1e6, 1e6).value_or(0);
            settings_.zoom = zoom < 0 ? -1 / zoom : zoom;
            settings_.zoom = settings_.zoom >= 1e-6 ? settings_.zoom : std::nullopt;
        } else if (word == "x" || word == "y") {
            (word == "x" ? settings_.x : settings_.y) = number();
        } else if (word == "track" || word == "trackloop") {
            settings_.loop = word == "trackloop" ? number(1) : settings_.loop;
            const double across = number(-500, 500).value_or(0);
            settings_.track = {across, number(-500, 500).value_or(0)};
        } else if (word == "autofit") {
            settings_.fits = words_.value(0) != "off";
        }
    }

    void readLook(const QString& word) {
        if (word == "grid") {
            settings_.gridLines = words_.value(0) != "off";
        } else if (word == "theme" && !words_.isEmpty() && !(isLater_ && settings_.palette)) {
            const QString name = words_.takeFirst();
            const auto* alias = std::ranges::find(
                kViewerThemes, name, [](const auto& theme) { return QString(theme.first); });
            const auto found = std::ranges::find(
                palettes(), alias != kViewerThemes.end() ? alias->second : name.toStdString(),
                &Palette::name);
            settings_.palette = found != palettes().end() ? *found : settings_.palette;
        } else if ((word == "color" || word == "colour") && !words_.isEmpty()) {
            const QString part = words_.takeFirst();
            if (const std::optional<Colour> chosen = colour()) {
                recolour(part, *chosen);
            }
        }
    }

    void recolour(const QString& part, Colour chosen) {
        Palette own =
            settings_.palette.value_or(*std::ranges::find(palettes(), "mono", &Palette::name));
        own.name = "own";
        if (part == "background") {
            own.dead = chosen;
            own.gridLine = mixedColour(chosen, hexColour(0x808080), 0.3);
        } else if (part == "alive") {
            own.alive = chosen;
        } else if (part == "aliveramp") {
            own.aged = chosen;
        } else if (part == "dead" || part == "deadramp") {
            own.aged = own.aged.value_or(own.alive);
            own.trail = part == "dead" ? chosen : own.trail;
            own.visited = chosen;
        } else if (part == "grid") {
            own.gridLine = chosen;
        } else {
            return;
        }
        settings_.palette = own;
    }

    QStringList words_;
    ViewerSettings settings_;
    bool isLater_ = false;
};

void setUpView(const Workbench& bench, const ViewerSettings& settings, const Region& pattern) {
    Appearance appearance = bench.canvas.appearance();
    appearance.palette = settings.palette.value_or(appearance.palette);
    appearance.gridLines = appearance.gridLines || settings.gridLines;
    bench.canvas.setAppearance(appearance);
    if (settings.zoom || settings.x || settings.y) {
        bench.canvas.moveCamera([&](Camera& camera) {
            if (settings.zoom) {
                camera.zoomTo(*settings.zoom * bench.canvas.devicePixelRatioF());
            }
            camera.centreOn(pattern.centre() + Point{std::llround(settings.x.value_or(0)),
                                                     std::llround(settings.y.value_or(0))});
        });
    }
    if (settings.fits) {
        bench.follower.keepFitted();
    } else if (settings.track) {
        bench.follower.ride(Track{settings.track->first, settings.track->second});
    }
}

} // namespace

ViewerSettings ViewerSettings::of(const std::vector<std::string>& comments) {
    return ViewerScript(comments).read();
}

void obeyViewerSettings(Workspace& window) {
    Document& document = window.workbench().document;
    QObject::connect(
        &document, &Document::arrived, &window, [&window, &document](const Region& pattern) {
            const ViewerSettings settings = ViewerSettings::of(document.comments());
            if (settings == ViewerSettings{} || !document.hasStates()) {
                return;
            }
            setUpView(window.workbench(), settings, pattern);
            const auto later = [&](std::optional<double> steps) {
                return steps
                           ? std::optional(document.status().firstGeneration + std::llround(*steps))
                           : std::nullopt;
            };
            document.runner().setLimits({later(settings.stop), later(settings.loop)});
            window.runMenu().playAt(settings.stepsPerSecond,
                                    std::llround(settings.step.value_or(1)));
            if (settings.starts) {
                document.runner().play();
            }
        });
}

} // namespace tessera
