#pragma once

#include "kinds/automata/cells/grid.h"
#include "kinds/automata/formats/pattern_cells.h"
#include "kinds/automata/rules/rule.h"

#include <optional>
#include <string>
#include <vector>

namespace tessera {

/// What a pattern file holds.
struct Pattern {
    /// A bitmap here is just large enough for the live cells.
    PatternCells cells;
    /// The rectangle that the file declares, enlarged to hold the cells within kCoordinateLimit.
    Region box;
    /// Whether the file itself says where the cells lie.
    bool positioned = false;
    /// Null only if the reader was told that the rule is not needed, and could not find it.
    std::shared_ptr<const Rule> rule;
    /// Nothing if the file is meant for an open grid.
    std::optional<Grid> grid;
    BigCount generation;
    /// Whole lines as RLE has them, such as "#N Glider".
    std::vector<std::string> comments;
    std::vector<std::string> warnings;
};

/// The text of the comments with this letter, joined: 'N' for the title, 'O' for the author and
/// 'C' for the description.
std::string commentText(const std::vector<std::string>& comments, char letter);

/// For the formats whose comments have no letters: "#N Glider" is "Name: Glider".
std::string proseOf(std::string_view comment);
std::string commentOf(std::string_view prose);

} // namespace tessera
