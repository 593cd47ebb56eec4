#pragma once

#include "picture/charts/chart.h"

#include <filesystem>

namespace tessera {

/// Throws InputError unless the path ends in .png, .svg, .pdf or .csv.
void requireChartFormat(const std::filesystem::path& path);

/// Saves charts side by side on a 16:9 slide, which as a PNG has 1920x1080 pixels, or saves their
/// numbers as CSV. Throws Error.
void saveCharts(const std::filesystem::path& path, std::span<const Chart> charts);

/// A field of a CSV file that every program takes as text.
std::string csvText(std::string_view text);

} // namespace tessera
