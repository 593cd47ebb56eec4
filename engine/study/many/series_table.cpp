#include "study/many/series_table.h"

#include "base/text.h"
#include "model/source.h"

#include <fmt/format.h>

#include <cmath>
#include <sstream>

namespace tessera {
namespace {

/// Names and numbers hold no separators, so quotes only wrap them.
std::vector<std::string> csvCellsOf(std::string line, char separator) {
    // Spreadsheets use another separator where decimals have a comma.
    std::ranges::replace(line, ',', separator == ',' ? ',' : '.');
    std::vector<std::string> cells;
    std::istringstream stream(line);
    for (std::string cell; std::getline(stream, cell, separator);) {
        const std::string_view bare = trimmed(cell);
        cells.emplace_back(bare.size() > 1 && bare.front() == '"' && bare.back() == '"'
                               ? trimmed(bare.substr(1, bare.size() - 2))
                               : bare);
    }
    while (!cells.empty() && cells.back().empty()) {
        cells.pop_back();
    }
    return cells;
}

void addSeriesRow(SeriesTable& table, const std::vector<std::string>& names,
                  const std::vector<std::string>& cells) {
    if (cells.size() > names.size()) {
        throw InputError("it has more cells than the header: write decimals with a point");
    }
    std::map<std::string, double> row;
    for (std::size_t column = 0; column < cells.size(); ++column) {
        if (cells[column].empty() || names[column] == "time") {
            continue;
        }
        const double number = parseNumber<double>(cells[column]).value_or(NAN);
        if (!std::isfinite(number)) {
            throw InputError(inQuotes(cells[column]) +
                             " is no number: leave a missing value empty");
        }
        if (!row.emplace(names[column], number).second) {
            throw InputError("two columns are called " + inQuotes(names[column]));
        }
    }
    const auto generation = row.extract("generation");
    if (!generation || generation.mapped() < 0 || generation.mapped() > 0x1p53 ||
        generation.mapped() != std::floor(generation.mapped())) {
        throw InputError("its generation must be a whole number from 0");
    }
    if (!table.emplace(static_cast<Index>(generation.mapped()), std::move(row)).second) {
        throw InputError("its generation has a row already");
    }
}

} // namespace

SeriesTable readSeriesTable(const std::filesystem::path& path) {
    std::istringstream lines(Source::ofFile(path).text().text());
    std::vector<std::string> names;
    SeriesTable table;
    Index number = 1;
    char separator = ',';
    for (std::string line; std::getline(lines, line); ++number) {
        if (const std::size_t first = line.find_first_of(",;\t");
            names.empty() && first != std::string::npos) {
            separator = line[first];
        }
        const std::vector<std::string> cells = csvCellsOf(line, separator);
        if (cells.empty()) {
            continue;
        }
        naming(fmt::format("{}:{}", path.string(), number), [&] {
            if (!names.empty()) {
                return addSeriesRow(table, names, cells);
            }
            names = cells;
            for (std::string& name : names) {
                name = lowerCase(name) == "generation" || lowerCase(name) == "time"
                           ? lowerCase(name)
                           : name;
            }
            if (std::ranges::count(names, "generation") == 0) {
                throw InputError("expected a header with a column called generation");
            }
        });
    }
    if (std::ranges::all_of(table, [](const auto& row) { return row.second.empty(); })) {
        throw InputError(path.string() + ": it has no values to match");
    }
    return table;
}

} // namespace tessera
