#include "base/files.h"
#include "base/text.h"
#include "picture/charts/chart.h"
#include "study/many/sweep.h"

#include <fmt/format.h>

#include <bit>
#include <cmath>

namespace tessera {
namespace {

constexpr Index kMostAlongSheet = 64;

std::string shortLabel(const SweepAxis& axis, Index place) {
    const std::string& value = axis.values[place];
    return axis.name == "rule" ? value : fmt::format("{:.4g}", parseNumber<double>(value).value());
}

} // namespace

Index pictureSideFor(const SweepPlan& plan) {
    constexpr Index kSheetSide = 2048;
    constexpr Index kLargestPicture = 256;
    Index most = 1;
    for (const SweepAxis& axis : plan.axes) {
        most = std::max(most, std::ssize(axis.values));
    }
    if (plan.axes.empty() || plan.axes.size() > 2 || most > kMostAlongSheet) {
        throw InputError(
            fmt::format("a contact sheet shows one or two things varied, with up to {} values each",
                        kMostAlongSheet));
    }
    // Grids are mostly powers of two, and are shrunk by whole factors.
    return std::min(kLargestPicture, static_cast<Index>(std::bit_floor(
                                         static_cast<std::size_t>(kSheetSide / most))));
}

void ParameterSweep::saveContactSheet(const std::filesystem::path& path) const {
    const SweepAxis& across = plan_.axes.front();
    const SweepAxis& down = plan_.axes.back();
    const bool hasRows = plan_.axes.size() > 1;
    const Size count{std::ssize(across.values), hasRows ? std::ssize(down.values) : 1};
    const auto side = static_cast<double>(pictureSideFor(plan_));
    const double pitch = side + 2;
    const double font = std::clamp(
        pitch * static_cast<double>(std::max(count.width, count.height)) / 70, 14.0, 26.0);
    const auto widestOf = [&](const SweepAxis& axis) {
        Pen ruler(Pen::Medium::Pixels, 1, 1);
        ruler.setFont(font);
        double widest = 0;
        for (Index place = 0; place < std::ssize(axis.values); ++place) {
            widest = std::max(widest, ruler.widthOf(shortLabel(axis, place)));
        }
        return widest;
    };
    const double left = std::ceil(hasRows ? widestOf(down) + 3 * font : font);
    const double top = std::ceil(2.5 * font);
    const Rectangle area{left, top, left + pitch * static_cast<double>(count.width),
                         top + pitch * static_cast<double>(count.height)};
    // The second axis rises upwards, as on a chart.
    const auto middleOf = [&](Index column, Index row) {
        return Spot{area.left + pitch * static_cast<double>(column) + side / 2,
                    area.bottom - pitch * static_cast<double>(row) - side / 2};
    };

    const ChartStyle style;
    const Rectangle page{0, 0, std::ceil(area.right + 2 * font), std::ceil(area.bottom + 4 * font)};
    Pen pen(Pen::mediumOf(path), page.right, page.bottom);
    pen.setColour(style.ground);
    pen.fill(page);
    pen.setFont(std::min(font, side / 4));
    pen.setColour(style.faint);
    for (const auto& [run, row] : rows_) {
        const std::vector<Index> place = plan_.placeOf(run);
        const auto [x, y] = middleOf(place.front(), hasRows ? place.back() : 0);
        if (!row.picture.pixels.empty()) {
            pen.draw(row.picture, {x - side / 2, y - side / 2, x + side / 2, y + side / 2});
        } else if (run % plan_.seeds.value_or(1) == 0) {
            pen.write({x, y}, "failed", 0.5);
        }
    }

    pen.setFont(font);
    pen.setColour(style.text);
    const auto strideFor = [&](double room) { return static_cast<Index>(std::ceil(room / pitch)); };
    for (Index column = 0, stride = strideFor(widestOf(across) + font); column < count.width;
         column += stride) {
        pen.write({middleOf(column, 0).x, area.bottom + font}, shortLabel(across, column), 0.5);
    }
    for (Index row = 0; hasRows && row < count.height; row += strideFor(1.5 * font)) {
        pen.write({area.left - font / 2, middleOf(0, row).y}, shortLabel(down, row), 1);
    }
    pen.setFont(font, true);
    pen.write({area.left, top / 2},
              across.name == "rule" || down.name == "rule" ? "" : model_->name());
    pen.write({(area.left + area.right) / 2, area.bottom + 2.6 * font}, across.name, 0.5);
    pen.writeUpwards({1.2 * font, (area.top + area.bottom) / 2}, hasRows ? down.name : "");
    writeFile(path, pen.file());
}

} // namespace tessera
