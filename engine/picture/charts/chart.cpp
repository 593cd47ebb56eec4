#include "picture/charts/chart.h"

#include "base/text.h"
#include "picture/charts/scale.h"

namespace tessera {
namespace {

/// Lays a chart out from its edges inwards. Lengths are in ems.
class ChartDrawer {
public:
    ChartDrawer(Pen& pen, const Rectangle& area, const Chart& chart, const ChartStyle& style)
        : pen_(pen), chart_(chart), style_(style), em_(style.fontSize), whole_(area),
          room_{area.left + em_ / 2, area.top + em_ / 3, area.right - em_ / 2,
                area.bottom - em_ / 3},
          x_(chart.x), y_(chart.y) {}

    void draw() {
        pen_.setColour(style_.ground);
        pen_.fill(whole_);
        drawTitle();
        drawNotes();
        drawLegend();
        room_.bottom -= (chart_.x.title.empty() ? 0 : line()) +
                        (chart_.x.unit == Chart::Axis::Unit::None ? 0 : line());
        chart_.bars.empty() ? drawLines() : drawBars();
    }

private:
    double line() const { return 1.4 * em_; }
    double across(double value) const { return room_.left + x_.share(value) * room_.width(); }
    double up(double value) const { return room_.bottom - y_.share(value) * room_.height(); }

    std::vector<std::string> wrapped(std::string_view text, double width) const {
        std::vector<std::string> lines;
        while (!text.empty()) {
            const std::string word(takeWord(text, " "));
            if (lines.empty() || pen_.widthOf(lines.back() + ' ' + word) > width) {
                lines.push_back(word);
            } else {
                lines.back() += ' ' + word;
            }
        }
        return lines;
    }

    void drawTitle() {
        pen_.setFont(1.1 * em_, true);
        pen_.setColour(style_.text);
        for (const std::string& text : wrapped(chart_.title, room_.width())) {
            pen_.write({room_.left, room_.top + line() / 2}, text);
            room_.top += 1.1 * line();
        }
        pen_.setFont(em_);
    }

    void drawNotes() {
        std::vector<std::string> lines;
        for (const std::string& note : chart_.notes) {
            std::ranges::move(wrapped(note, room_.width()), std::back_inserter(lines));
        }
        room_.bottom -= static_cast<double>(lines.size()) * line();
        double y = room_.bottom + line() / 2;
        pen_.setColour(style_.faint);
        for (const std::string& text : lines) {
            pen_.write({room_.left, y}, text);
            y += line();
        }
        room_.bottom -= lines.empty() ? 0 : em_ / 3;
    }

    void drawLegend() {
        double x = HUGE_VAL;
        std::vector<std::string_view> named{""};
        for (const Chart::Series& series : chart_.series) {
            if (std::ranges::count(named, series.name) > 0) {
                continue;
            }
            named.emplace_back(series.name);
            const double width = 1.5 * em_ + pen_.widthOf(series.name);
            if (x + width > room_.right) {
                x = room_.left;
                room_.top += line();
            }
            const double y = room_.top - line() / 2;
            pen_.setColour(series.colour);
            pen_.line({x, y}, {x + 1.1 * em_, y}, em_ / 7,
                      series.style == Chart::Series::Style::Guide);
            pen_.setColour(style_.text);
            pen_.write({x + 1.5 * em_, y}, series.name);
            x += width + em_;
        }
    }

    /// With as many ticks as have room for their labels.
    void drawAxisAcross(bool rounds) {
        int most = static_cast<int>(room_.width() / (4 * em_));
        if (rounds) {
            x_.round(most);
        }
        const auto crowded = [&](const Scale::Tick& one, const Scale::Tick& next) {
            return across(next.value) - across(one.value) <
                   (pen_.widthOf(one.label) + pen_.widthOf(next.label) + em_) / 2;
        };
        std::vector<Scale::Tick> ticks = x_.ticks(most);
        while (most > 2 && std::ranges::adjacent_find(ticks, crowded) != ticks.end()) {
            ticks = x_.ticks(--most);
        }
        ticks.erase(std::unique(ticks.begin(), ticks.end(), crowded), ticks.end());
        for (const auto& [value, label] : ticks) {
            const double half = pen_.widthOf(label) / 2;
            pen_.setColour(style_.rules);
            pen_.line({across(value), room_.top}, {across(value), room_.bottom + em_ / 4},
                      em_ / 12);
            pen_.setColour(style_.faint);
            pen_.write(
                {std::min(across(value), whole_.right - half - 1), room_.bottom + 0.65 * line()},
                label, 0.5);
        }
        pen_.setColour(style_.faint);
        if (chart_.x.unit != Chart::Axis::Unit::None) {
            pen_.line({room_.left, room_.bottom}, {room_.right, room_.bottom}, em_ / 12);
        }
        pen_.write({(room_.left + room_.right) / 2,
                    room_.bottom + (chart_.x.unit == Chart::Axis::Unit::None ? 0.6 : 1.6) * line()},
                   chart_.x.title, 0.5);
    }

    void drawAxisUp() {
        const int most = std::clamp(static_cast<int>(room_.height() / (1.5 * line())), 1, 8);
        y_.round(most);
        std::vector<Scale::Tick> ticks = y_.ticks(most);
        ticks = ticks.size() > 1 ? ticks : y_.ticks(2 * most + 1);
        pen_.setColour(style_.faint);
        if (!chart_.y.title.empty() && pen_.widthOf(chart_.y.title) < room_.height() + 2 * line()) {
            pen_.writeUpwards({room_.left + em_ / 2, (room_.top + room_.bottom) / 2},
                              chart_.y.title);
            room_.left += line();
        }
        // The usual labels all get one width, so that a live chart stands still.
        double widest = 2.5 * em_;
        for (const Scale::Tick& tick : ticks) {
            widest = std::max(widest, pen_.widthOf(tick.label));
        }
        room_.left += widest + em_ / 2;
        for (const auto& [value, label] : ticks) {
            pen_.setColour(style_.rules);
            pen_.line({room_.left - em_ / 4, up(value)}, {room_.right, up(value)}, em_ / 12);
            pen_.setColour(style_.faint);
            pen_.write({room_.left - em_ / 2, up(value)}, label, 1);
        }
        pen_.line({room_.left, room_.top}, {room_.left, room_.bottom}, em_ / 12);
    }

    void drawLines() {
        for (const Chart::Series& series : chart_.series) {
            for (const auto& [x, y, error] : series.samples) {
                x_.include(x);
                y_.include(y - error);
                y_.include(y + error);
            }
        }
        room_.top += em_ / 2;
        room_.right -= em_ / 2;
        room_.bottom -= chart_.x.unit == Chart::Axis::Unit::None ? em_ / 3 : 0;
        drawAxisUp();
        drawAxisAcross(false);
        for (const auto& [x, colour] : chart_.marks) {
            pen_.setColour(colour);
            pen_.line({across(x), room_.top}, {across(x), room_.bottom}, em_ / 12, true);
        }
        for (const Chart::Series& series : chart_.series) {
            drawSeries(series);
        }
    }

    void drawErrorBar(Spot from, Spot to) {
        const Spot cap = from.x == to.x ? Spot{em_ / 4, 0} : Spot{0, em_ / 4};
        pen_.line(from, to, em_ / 10);
        for (const Spot end : {from, to}) {
            pen_.line({end.x - cap.x, end.y - cap.y}, {end.x + cap.x, end.y + cap.y}, em_ / 10);
        }
    }

    void drawSeries(const Chart::Series& series) {
        using enum Chart::Series::Style;
        std::vector<Spot> spots;
        bool skips = false;
        double lastX = HUGE_VAL;
        pen_.setColour(series.colour);
        for (const auto& [x, y, error] : series.samples) {
            if (x_.shows(x) && y_.shows(y)) {
                spots.push_back({across(x), up(y)});
                skips = skips || (series.style == Steps && x - std::exchange(lastX, x) > 1);
            }
            if (error > 0 && y_.shows(y - error)) {
                drawErrorBar({across(x), up(y - error)}, {across(x), up(y + error)});
            }
        }
        for (const Spot& spot :
             series.style == Measured || skips || spots.size() == 1 ? spots : std::vector<Spot>()) {
            pen_.dot(spot, series.style == Measured ? em_ / 4 : em_ / 8);
        }
        pen_.setColour(series.colour, skips ? 0.4 : 1);
        // A few segments at a time, since one long and jagged line is slow to draw.
        const std::size_t run = series.style == Guide ? spots.size() : 8;
        for (std::size_t first = 0; first + 1 < spots.size(); first += run) {
            pen_.line(std::span(spots).subspan(first, std::min(run + 1, spots.size() - first)),
                      skips ? em_ / 12 : em_ / 7, series.style == Guide);
        }
    }

    void drawBars() {
        double labels = 0;
        double figures = 0;
        for (const Chart::Bar& bar : chart_.bars) {
            labels = std::max(labels, pen_.widthOf(bar.label));
            figures = std::max(figures, bar.value > 0 ? pen_.widthOf(bar.figure) : 0);
            x_.include(bar.value + bar.error);
            x_.include(chart_.x.unit == Chart::Axis::Unit::Share ? 1 : bar.value);
            // On a logarithmic scale, the least must still have some length.
            x_.include(chart_.x.logarithmic ? bar.value / 2 : 0);
        }
        const double left = room_.left;
        const double right = room_.right;
        room_.left += labels + em_ / 2;
        room_.right -= std::min(figures, 0.55 * room_.width()) + em_;
        drawAxisAcross(chart_.x.unit != Chart::Axis::Unit::None);
        const double pitch = room_.height() / static_cast<double>(chart_.bars.size());
        const double half = std::min(0.32 * pitch, 1.4 * em_);
        double y = room_.top + pitch / 2;
        for (const Chart::Bar& bar : chart_.bars) {
            pen_.setColour(bar.colour, bar.faint ? 0.4 : 1);
            pen_.fill(
                {room_.left, y - half, bar.value > 0 ? across(bar.value) : room_.left, y + half});
            pen_.setColour(style_.text);
            if (bar.error > 0 && x_.shows(bar.value - bar.error)) {
                drawErrorBar({across(bar.value - bar.error), y},
                             {across(bar.value + bar.error), y});
            }
            pen_.write({left, y}, bar.label);
            const double start =
                (bar.value > 0 || chart_.x.unit == Chart::Axis::Unit::None ? room_.right
                                                                           : room_.left) +
                em_ / 2;
            const std::vector<std::string> lines = wrapped(bar.figure, right - start + 1);
            for (Index index = 0; index < std::ssize(lines); ++index) {
                pen_.write({start, y + line() * shareOf(2 * index + 1 - std::ssize(lines), 2)},
                           lines[index]);
            }
            y += pitch;
        }
    }

    Pen& pen_;
    const Chart& chart_;
    const ChartStyle& style_;
    double em_;
    Rectangle whole_;
    /// What is not yet taken, and in the end the part that the data are drawn in.
    Rectangle room_;
    Scale x_;
    Scale y_;
};

} // namespace

void drawChart(Pen& pen, const Rectangle& area, const Chart& chart, const ChartStyle& style) {
    ChartDrawer(pen, area, chart, style).draw();
}

} // namespace tessera
