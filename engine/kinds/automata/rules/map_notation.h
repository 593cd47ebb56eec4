#pragma once

// MAP rules: a whole table in base64.

#include "kinds/automata/rules/block_rules.h"

#include <string>
#include <string_view>

namespace tessera {

/// Golly reads the rows of a hexagonal map from the bottom up in a plain two-state rule, and from
/// the top down in the other families.
enum class HexagonalRows { BottomUp, TopDown };

struct RuleMap {
    BlockTable table;
    /// The cells that count, as in neighbour_shapes.h.
    unsigned neighbours = 0;
    /// With "MAP", and without padding.
    std::string name;
};

/// Takes the base64 after "MAP". Throws InputError with the cause.
RuleMap parseRuleMap(std::string_view data, HexagonalRows rows);
/// Whether the text has the length of a map's base64, padded or not.
bool hasRuleMapLength(std::string_view data);
std::string ruleMapName(const BlockTable& table);

} // namespace tessera
