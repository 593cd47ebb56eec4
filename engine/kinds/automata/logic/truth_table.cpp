#include "kinds/automata/logic/truth_table.h"

#include <algorithm>

namespace tessera {

std::optional<TruthTable> truthTableOf(std::vector<TruthRow> rows, std::size_t inputCount,
                                       std::size_t outputCount) {
    std::ranges::sort(rows);
    rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
    if (rows.size() > 64 * kMostCaseWords ||
        std::ranges::adjacent_find(rows, {}, &TruthRow::inputs) != rows.end()) {
        return std::nullopt;
    }
    TruthTable table{(rows.size() + 63) / 64, std::vector<Column>(inputCount),
                     std::vector<Column>(outputCount)};
    for (std::size_t index = 0; index < 64 * table.words; ++index) {
        const auto spread = [index](std::uint64_t bits, std::vector<Column>& columns) {
            for (Column& column : columns) {
                column[index / 64] |= (bits & 1U) << (index % 64);
                bits >>= 1U;
            }
        };
        const TruthRow& row = rows[index % rows.size()];
        spread(row.inputs, table.inputs);
        spread(row.outputs, table.outputs);
    }
    return table;
}

} // namespace tessera
