#pragma once

#include "kinds/automata/rules/family.h"

namespace tessera {

/// Any rule on cells of the 3x3 block, as a decision diagram. Rule files become these.
struct TreeRule {
    int states = 2;
    /// The cells that are asked about, one for each level from the root down.
    std::vector<Point> order;
    /// A node is `states` entries in a row: where its children start or, on the last level, the new
    /// states. Equal nodes are shared.
    std::vector<std::uint32_t> entries;
    std::uint32_t root = 0;

    Reading reading() const;
    template <class Around> State next(const Around& around) const {
        std::uint32_t entry = root;
        for (const Point cell : order) {
            entry = entries[entry + around(cell.x, cell.y)];
        }
        return static_cast<State>(entry);
    }
};

} // namespace tessera
