#pragma once

// The lists of a B/S rule, such as "23" or, with Hensel's letters, "2-a3".

#include "kinds/automata/rules/block_rules.h"

#include <string>
#include <string_view>

namespace tessera {

/// The cells that count, as bits of a BlockTable's index.
inline constexpr unsigned kMooreCells = 0b111'101'111;
inline constexpr unsigned kHexagonalCells = 0b110'101'011;
inline constexpr unsigned kVonNeumannCells = 0b010'101'010;

/// The characters of a list, in lower case.
inline constexpr std::string_view kShapeListCharacters = "0123456789-aceijknqrtwyz";

struct ShapeList {
    /// The blocks whose neighbours match, whatever their centre.
    BlockTable blocks;
    /// The canonical spelling.
    std::string text;
};

/// Throws InputError with the cause.
ShapeList parseShapeList(std::string_view text, unsigned neighbours);

} // namespace tessera
