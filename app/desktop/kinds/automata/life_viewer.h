#pragma once

#include "picture/palette.h"

namespace tessera {

class Workspace;

/// The common settings that LifeViewer reads from between [[ and ]] in a pattern's comments.
struct ViewerSettings {
    /// In pixels a cell.
    std::optional<double> zoom;
    /// The middle of the view, from the middle of the pattern.
    std::optional<double> x;
    std::optional<double> y;
    std::optional<double> stepsPerSecond;
    std::optional<double> step;
    std::optional<double> loop;
    std::optional<double> stop;
    /// The camera's velocity, in cells a generation.
    std::optional<std::pair<double, double>> track;
    std::optional<Palette> palette;
    bool fits = false;
    bool starts = false;
    bool gridLines = false;

    /// What it does not know, or cannot use, is passed over.
    static ViewerSettings of(const std::vector<std::string>& comments);

    bool operator==(const ViewerSettings&) const = default;
};

/// From now on, a pattern that is opened in this tab sets up the view and the pace.
void obeyViewerSettings(Workspace& window);

} // namespace tessera
