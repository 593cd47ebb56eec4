#pragma once

#include "picture/charts/pen.h"

namespace tessera {

/// What a chart shows: lines or, if there are any, bars. It scales itself to its data.
struct Chart {
    struct Axis {
        enum class Unit {
            /// The axis has no ticks.
            None,
            /// Ticks lie on whole numbers.
            Count,
            Number,
            Seconds,
            Share
        };

        std::string title;
        Unit unit = Unit::Number;
        bool logarithmic = false;
        /// Whether a linear axis reaches zero, wherever the data lie.
        bool fromZero = false;
        /// Where to put the ticks, if not at round numbers.
        std::vector<double> ticks;
    };

    struct Sample {
        double x = 0;
        double y = 0;
        /// Half the length of its error bar.
        double error = 0;
    };

    struct Series {
        enum class Style {
            Line,
            /// A dot for each sample, with a line between them.
            Measured,
            /// A dashed line, for what is ideal or fitted.
            Guide,
            /// x counts steps. Where some lie between two samples, nothing is known of them, so
            /// the samples get dots and only a faint line joins them.
            Steps
        };

        /// For the legend, if it is not empty.
        std::string name;
        Colour colour;
        Style style = Style::Line;
        std::vector<Sample> samples;
    };

    /// A vertical line.
    struct Mark {
        double x;
        Colour colour;
    };

    /// It lies along the x axis.
    struct Bar {
        std::string label;
        /// A bar with no value shows only its figure.
        double value = 0;
        double error = 0;
        std::string figure;
        Colour colour;
        bool faint = false;
    };

    std::string title;
    Axis x;
    Axis y;
    std::vector<Series> series;
    std::vector<Mark> marks;
    std::vector<Bar> bars;
    /// Lines of text under the chart.
    std::vector<std::string> notes;

    bool empty() const {
        return bars.empty() &&
               std::ranges::all_of(series, [](const Series& each) { return each.samples.empty(); });
    }
};

/// By default, dark on white, for a slide.
struct ChartStyle {
    Colour ground{255, 255, 255};
    Colour text{31, 36, 44};
    Colour faint{95, 102, 115};
    Colour rules{222, 226, 232};
    double fontSize = 15;
};

void drawChart(Pen& pen, const Rectangle& area, const Chart& chart, const ChartStyle& style);

} // namespace tessera
