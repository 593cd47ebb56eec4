#pragma once

#include "base/region.h"

#include <filesystem>
#include <map>
#include <string>

namespace tessera {

/// By generation, and then by report.
using SeriesTable = std::map<Index, std::map<std::string, double>>;

/// Reads a CSV file like those of `--series`. It leaves out `time`, and cells that are empty.
/// Throws InputError.
SeriesTable readSeriesTable(const std::filesystem::path& path);

} // namespace tessera
