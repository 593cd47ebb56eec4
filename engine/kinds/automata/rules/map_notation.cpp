#include "kinds/automata/rules/map_notation.h"

#include "base/errors.h"
#include "base/text.h"

#include <fmt/format.h>

namespace tessera {
namespace {

constexpr std::string_view kMapDigits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr unsigned kMapDigitBits = 6;

/// The cells of a block that make up a bit's number, the most significant first.
using MapCells = std::vector<unsigned>;

std::string_view withoutMapPadding(std::string_view data) {
    return data.substr(0, data.size() - (data.ends_with("==") ? 2 : 0));
}

/// Empty if no map has this length.
MapCells mapCellsFor(std::size_t length, HexagonalRows rows) {
    switch (length) {
    case 6:
        return {1, 3, 4, 5, 7};
    case 22:
        return rows == HexagonalRows::TopDown ? MapCells{0, 1, 3, 4, 5, 7, 8}
                                              : MapCells{7, 8, 3, 4, 5, 0, 1};
    case 86:
        return {0, 1, 2, 3, 4, 5, 6, 7, 8};
    default:
        return {};
    }
}

unsigned mapBitOf(unsigned block, const MapCells& cells) {
    unsigned number = 0;
    for (const unsigned cell : cells) {
        number = (number << 1U) | ((block >> cell) & 1U);
    }
    return number;
}

constexpr unsigned maskInMapDigit(unsigned bit) {
    return 1U << (kMapDigitBits - 1 - bit % kMapDigitBits);
}

std::string spellMap(const BlockTable& table, const MapCells& cells) {
    std::vector<unsigned> digits((std::size_t{1} << cells.size()) / kMapDigitBits + 1);
    for (unsigned block = 0; block < table.size(); ++block) {
        const unsigned bit = mapBitOf(block, cells);
        digits[bit / kMapDigitBits] |= table[block] ? maskInMapDigit(bit) : 0;
    }
    std::string name = "MAP";
    for (const unsigned digit : digits) {
        name += kMapDigits[digit];
    }
    return name;
}

} // namespace

bool hasRuleMapLength(std::string_view data) {
    return !mapCellsFor(withoutMapPadding(data).size(), HexagonalRows::TopDown).empty();
}

RuleMap parseRuleMap(std::string_view data, HexagonalRows rows) {
    data = withoutMapPadding(data);
    const MapCells cells = mapCellsFor(data.size(), rows);
    if (cells.empty()) {
        throw InputError(
            fmt::format("MAP takes 6, 22 or 86 characters of base64, not {}", data.size()));
    }
    if (const std::size_t bad = data.find_first_not_of(kMapDigits); bad != std::string_view::npos) {
        throw InputError(fmt::format("{} is not base64", inQuotes(data.substr(bad, 1))));
    }
    RuleMap map;
    for (unsigned block = 0; block < map.table.size(); ++block) {
        const unsigned bit = mapBitOf(block, cells);
        map.table[block] = (kMapDigits.find(data[bit / kMapDigitBits]) & maskInMapDigit(bit)) != 0;
    }
    for (const unsigned cell : cells) {
        map.neighbours |= (1U << cell) & ~kBlockCentre;
    }
    map.name = spellMap(map.table, cells);
    return map;
}

std::string ruleMapName(const BlockTable& table) {
    return spellMap(table, mapCellsFor(86, HexagonalRows::TopDown));
}

} // namespace tessera
