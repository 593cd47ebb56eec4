#include "picture/charts/chart_files.h"

#include "base/files.h"
#include "base/text.h"

#include <fmt/format.h>

namespace tessera {
namespace {

std::string csvOf(std::span<const Chart> charts) {
    std::string csv = "chart,series,x,y,error\n";
    for (const Chart& chart : charts) {
        const std::string title = csvText(chart.title.empty() ? chart.y.title : chart.title);
        for (const Chart::Series& series : chart.series) {
            for (const auto& [x, y, error] : series.samples) {
                csv += fmt::format("{},{},{},{},{}\n", title, csvText(series.name), x, y, error);
            }
        }
        for (const Chart::Bar& bar : chart.bars) {
            csv += fmt::format("{},{},,{},{}\n", title, csvText(bar.label), bar.value, bar.error);
        }
    }
    return csv;
}

std::string slideOf(std::span<const Chart> charts, Pen::Medium medium) {
    constexpr Rectangle kSlide{0, 0, 960, 540};
    constexpr double kMargin = 14;
    const Index count = std::ssize(charts);
    const Index columns = count <= 3 ? std::max<Index>(1, count) : (count == 4 ? 2 : 3);
    const Index rows = std::max<Index>(1, ceilDiv(count, columns));
    const ChartStyle style{
        .fontSize = count == 1 ? 17 : (count == 2 ? 13 : 11 - static_cast<double>(rows - 1) / 2)};
    const double width = (kSlide.width() - kMargin) / static_cast<double>(columns);
    const double height = (kSlide.height() - kMargin) / static_cast<double>(rows);
    Pen pen(medium, kSlide.width(), kSlide.height(), medium == Pen::Medium::Pixels ? 2 : 1);
    pen.setColour(style.ground);
    pen.fill(kSlide);
    for (Index index = 0; index < count; ++index) {
        const Point place{index % columns, index / columns};
        const double left = width * static_cast<double>(place.x);
        const double top = height * static_cast<double>(place.y);
        drawChart(pen, {left + kMargin, top + kMargin, left + width, top + height}, charts[index],
                  style);
    }
    return pen.file();
}

} // namespace

void requireChartFormat(const std::filesystem::path& path) {
    if (std::ranges::none_of(std::array{".png", ".svg", ".pdf", ".csv"},
                             std::bind_front(hasExtension, path))) {
        throw InputError(inQuotes(path.filename().string()) +
                         " must end in .png, .svg, .pdf or .csv");
    }
}

void saveCharts(const std::filesystem::path& path, std::span<const Chart> charts) {
    requireChartFormat(path);
    writeFile(path,
              hasExtension(path, ".csv") ? csvOf(charts) : slideOf(charts, Pen::mediumOf(path)));
}

std::string csvText(std::string_view text) {
    // A spreadsheet would run what starts like a formula.
    std::string field = text.find_first_of("=+-@") == 0 ? "\"'" : "\"";
    for (const char letter : text) {
        field.append(letter == '"' ? 2 : 1, letter);
    }
    return field + '"';
}

} // namespace tessera
