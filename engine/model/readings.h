#pragma once

// What a simulation tells of its state, besides its pictures.

#include "device/field_view.h"
#include "model/values.h"

namespace tessera {

/// A cell of a view's picture, or a line between two, whose values are wanted.
struct Gauge {
    FieldView view;
    Point from;
    Point to;

    bool operator==(const Gauge&) const = default;
};

struct GaugeReading {
    /// Such as "u at 3, 4".
    std::string name;
    /// What the places are: an axis, or the distance from the start.
    std::string along;
    /// Places and their values. There are none if the gauge is off the grid.
    std::vector<std::pair<double, double>> points;
};

/// What the coordinates of a view's picture stand for. A picture with only the first is a curve.
struct PictureAxes {
    struct Line {
        std::string title;
        double origin = 0;
        double scale = 1;
        bool isLength = true;

        double at(double coordinate) const { return origin + scale * coordinate; }
    };

    std::optional<Line> across;
    std::optional<Line> down;
    /// Where a slice lies, or how large a volume is.
    std::string note;
};

/// What one pass over the whole state tells.
struct Summary {
    Values values;
    /// The part of the picture that has something in it, if that is less than all.
    Region content;
    /// Exactly where the content lies, on an endless grid. `content` has only what is near.
    std::optional<BigRegion> reach;
    /// The sides of each layer that a view can show, x first.
    std::vector<std::vector<Index>> shapes;
    /// Set only if the same reading yields the checksum too.
    std::optional<std::uint64_t> checksum;
    /// The grid's present sides. Set only for a grid that may outgrow the model's.
    std::vector<Index> sides;
    /// See Simulation::time.
    std::optional<double> time;
    /// One for each gauge that a viewer has set.
    std::vector<GaugeReading> readings;
};

/// What a view shows at one point, or as a whole.
struct Sight {
    /// One line, such as "C[3, 4] = 12".
    std::string text;
    /// The number there, if a brush could paint it.
    std::optional<double> value;
    /// What a click there should make the view's position.
    std::optional<Index> position;
    /// A heading and a description of whatever the view's position picks out.
    std::string title;
    std::string details;
};

} // namespace tessera
