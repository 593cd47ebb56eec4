#include "picture/charts/figure.h"

#include "base/files.h"
#include "base/text.h"
#include "picture/charts/scale.h"
#include "picture/painter.h"

#include <fmt/format.h>

namespace tessera {
namespace {

constexpr Rectangle kLargestPlot{0, 0, 720, 540};
constexpr ChartStyle kFigureStyle;
constexpr double kEm = kFigureStyle.fontSize;

/// The ticks of a range of values, each with its share of the way along.
struct Ruler {
    Ruler(double first, double last, double length) {
        const Chart::Axis axis;
        Scale scale(axis);
        scale.include(first);
        scale.include(last);
        Pen pen(Pen::Medium::Pixels, 1, 1);
        pen.setFont(kEm);
        for (auto& [value, label] :
             scale.ticks(std::max(2, static_cast<int>(length / (4.5 * kEm))))) {
            widest = std::max(widest, pen.widthOf(label));
            ticks.emplace_back(scale.share(value), std::move(label));
        }
    }

    std::vector<std::pair<double, std::string>> ticks;
    double widest = 0;
};

class FigureDrawer {
public:
    FigureDrawer(const Simulation& simulation, const Region& bounds, const Shot& shot)
        : simulation_(simulation), bounds_(bounds), shot_(shot), axes_(simulation.axesOf(view())) {
        if (!shot.field && shot.lens == Lens{}) {
            axes_ = {{{"x", -0.5}}, {{"y", -0.5}}};
        }
        cells_ = (shot.hasCamera() ? Photographer(shot).poseFor(simulation).cells() : shot.region)
                     .intersected(bounds);
        if (cells_.empty()) {
            throw InputError("the figure would show nothing of the grid");
        }
    }

    std::string file(Pen::Medium medium) const {
        return axes_.across && !axes_.down ? curve(medium) : picture(medium);
    }

private:
    FieldView view() const { return shot_.field.value_or(FieldView{}); }

    std::string title(const std::optional<ValueRange>& range) const {
        std::string text = shot_.legend.value_or("");
        if (range && view().look == Look::Isosurface) {
            text += fmt::format(" = {:.4g}", view().levelIn(*range));
        }
        const std::optional<double> time = simulation_.time();
        const std::string when =
            time ? fmt::format("time {:.6g}", *time)
                 : (shot_.field ? "step " : "generation ") + formatCount(simulation_.generation());
        text +=
            (text.empty() ? "At " : (view().look == Look::SpaceTime ? " up to " : " at ")) + when;
        return axes_.note.empty() ? text : text + ", " + axes_.note;
    }

    /// The pixels in a unit.
    double scaleFor(Pen::Medium medium, const Rectangle& page) const {
        if (medium != Pen::Medium::Pixels) {
            return 1;
        }
        return shot_.size ? std::min(static_cast<double>(shot_.size->width) / page.width(),
                                     static_cast<double>(shot_.size->height) / page.height())
                          : 2;
    }

    std::string curve(Pen::Medium medium) const {
        const GaugeReading reading =
            simulation_.readingOf({view(), {cells_.left, 0}, {cells_.right - 1, 0}});
        Chart chart{title({}),
                    {reading.along},
                    {shot_.legend.value_or("")},
                    {{.colour = colourOn(view().colours, 0.3)}}};
        for (const auto& [place, value] : reading.points) {
            chart.series.front().samples.push_back({place, value});
        }
        const Rectangle page{0, 0, kLargestPlot.width(), kLargestPlot.width() * 0.625};
        Pen pen(medium, page.width(), page.height(), scaleFor(medium, page));
        drawChart(pen, page, chart, kFigureStyle);
        return pen.file();
    }

    Exposure exposure() const {
        Shot plain{.region = cells_,
                   .palette = shot_.palette,
                   .states = shot_.states,
                   .field = shot_.field,
                   .lens = shot_.lens,
                   .gridLines = shot_.gridLines};
        const Size room = shot_.size && shot_.size->height > 1400 ? *shot_.size : Size{1600, 1200};
        plain.size = Framing::fitted(cells_, room).pixels().size();
        if (shot_.field) {
            plain.palette.outside = kFigureStyle.ground;
            plain.palette.alive = plain.palette.gridLine = kFigureStyle.faint;
        }
        return Photographer(plain).expose(simulation_, bounds_);
    }

    /// Lengths keep their proportions, short of making a sliver.
    Spot plotSize(const Region& cells) const {
        double aspect = shareOf(cells.width(), cells.height());
        if (axes_.across && axes_.down && axes_.down->isLength) {
            aspect *= axes_.across->scale / axes_.down->scale;
        }
        aspect = std::clamp(aspect, 0.2, 5.0);
        const double height = std::min(kLargestPlot.height(), kLargestPlot.width() / aspect);
        return {std::round(height * aspect), std::round(height)};
    }

    std::string picture(Pen::Medium medium) const {
        const Exposure exposed = exposure();
        const Region cells = exposed.samples.viewport.cells();
        const Spot size = plotSize(cells);
        const auto rulerOf = [](const std::optional<PictureAxes::Line>& line, Index first,
                                Index end, double length) {
            return line ? std::optional<Ruler>(std::in_place, line->at(static_cast<double>(first)),
                                               line->at(static_cast<double>(end)), length)
                        : std::nullopt;
        };
        const std::optional<Ruler> across = rulerOf(axes_.across, cells.left, cells.right, size.x);
        const std::optional<Ruler> down = rulerOf(axes_.down, cells.top, cells.bottom, size.y);
        const std::optional<ValueRange>& range = exposed.samples.range;
        const std::optional<Ruler> bar =
            range && view().look != Look::Isosurface
                ? std::optional<Ruler>(std::in_place, range->least, range->most, size.y)
                : std::nullopt;
        const double left = std::round(down ? down->widest + 3 * kEm : kEm);
        const Rectangle plot{left, 3 * kEm, left + size.x, 3 * kEm + size.y};
        const Rectangle page{
            0, 0,
            std::round(std::max(plot.right + (bar ? bar->widest + 4 * kEm : 2 * kEm), 26 * kEm)),
            plot.bottom + (across ? 4 : 1) * kEm};

        Pen pen(medium, page.width(), page.height(), scaleFor(medium, page));
        pen.setColour(kFigureStyle.ground);
        pen.fill(page);
        pen.draw(imageOf(exposed), plot);
        pen.setColour(kFigureStyle.text);
        pen.setFont(1.1 * kEm, true);
        pen.write({plot.left, 1.6 * kEm}, title(range));
        pen.setFont(kEm);
        if (across && down) {
            drawAxes(pen, plot, *across, *down);
        }
        if (bar) {
            drawBar(pen, {plot.right + kEm, plot.top, plot.right + 2.2 * kEm, plot.bottom}, *bar);
        }
        return pen.file();
    }

    static void drawFrame(Pen& pen, const Rectangle& area) {
        pen.line(std::array<Spot, 6>{{{area.left, area.top},
                                      {area.right, area.top},
                                      {area.right, area.bottom},
                                      {area.left, area.bottom},
                                      {area.left, area.top},
                                      {area.right, area.top}}},
                 1);
    }

    void drawAxes(Pen& pen, const Rectangle& plot, const Ruler& across, const Ruler& down) const {
        drawFrame(pen, plot);
        for (const auto& [share, label] : across.ticks) {
            const double x = std::lerp(plot.left, plot.right, share);
            pen.line({x, plot.bottom}, {x, plot.bottom + kEm / 3}, 1);
            pen.write({x, plot.bottom + 1.1 * kEm}, label, 0.5);
        }
        for (const auto& [share, label] : down.ticks) {
            const double y = std::lerp(plot.top, plot.bottom, share);
            pen.line({plot.left, y}, {plot.left - kEm / 3, y}, 1);
            pen.write({plot.left - 0.6 * kEm, y}, label, 1);
        }
        pen.write({(plot.left + plot.right) / 2, plot.bottom + 2.7 * kEm},
                  axes_.across.value().title, 0.5);
        pen.writeUpwards({1.2 * kEm, (plot.top + plot.bottom) / 2}, axes_.down.value().title);
    }

    void drawBar(Pen& pen, const Rectangle& area, const Ruler& ruler) const {
        // Wide enough that no viewer blends its edges away.
        constexpr Index kWidth = 32;
        Image colours = Image::blank({kWidth, kTopLevel + 1});
        for (int level = 0; level <= kTopLevel; ++level) {
            colours.fill(Region::at({0, kTopLevel - level}, {kWidth, 1}),
                         colours.inkFor(colourOn(view().colours, shareOf(level, kTopLevel))));
        }
        pen.draw(colours, area);
        drawFrame(pen, area);
        for (const auto& [share, label] : ruler.ticks) {
            const double y = std::lerp(area.bottom, area.top, share);
            pen.line({area.right, y}, {area.right + kEm / 3, y}, 1);
            pen.write({area.right + 0.6 * kEm, y}, label);
        }
    }

    const Simulation& simulation_;
    Region bounds_;
    const Shot& shot_;
    PictureAxes axes_;
    Region cells_;
};

} // namespace

void requireFigureFormat(const std::filesystem::path& path) {
    if (std::ranges::none_of(std::array{".png", ".svg", ".pdf"},
                             std::bind_front(hasExtension, path))) {
        throw InputError(inQuotes(path.filename().string()) + " must end in .png, .svg or .pdf");
    }
}

void saveFigure(const Simulation& simulation, const Region& bounds, const Shot& shot,
                const std::filesystem::path& path) {
    requireFigureFormat(path);
    writeFile(path, FigureDrawer(simulation, bounds, shot).file(Pen::mediumOf(path)));
}

} // namespace tessera
