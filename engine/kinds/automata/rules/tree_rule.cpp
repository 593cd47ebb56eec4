#include "kinds/automata/rules/tree_rule.h"

#include <set>
#include <span>

namespace tessera {

/// Equal nodes are shared, so two states are of one kind if every node that asks about a neighbour
/// leads both to the same place.
Reading TreeRule::reading() const {
    Reading reading{.kinds = std::vector<unsigned>(states)};
    std::set<std::uint32_t> nodes{root};
    for (const Point cell : order) {
        std::set<std::uint32_t> children;
        bool matters = false;
        for (const std::uint32_t node : nodes) {
            const std::span leads = std::span(entries).subspan(node, states);
            children.insert(leads.begin(), leads.end());
            if (cell == Point{} || std::ranges::count(leads, leads[0]) == states) {
                continue;
            }
            matters = true;
            std::vector<std::pair<unsigned, std::uint32_t>> seen;
            for (int state = 0; state < states; ++state) {
                const std::pair key(reading.kinds[state], leads[state]);
                reading.kinds[state] =
                    static_cast<unsigned>(std::ranges::find(seen, key) - seen.begin());
                if (reading.kinds[state] == seen.size()) {
                    seen.push_back(key);
                }
            }
        }
        if (matters) {
            reading.neighbours.push_back(static_cast<int>(3 * (cell.y + 1) + cell.x + 1));
        }
        nodes = std::move(children);
    }
    if (states == 2) {
        reading.kinds = {0, 1};
    }
    std::ranges::sort(reading.neighbours);
    return reading;
}

} // namespace tessera
