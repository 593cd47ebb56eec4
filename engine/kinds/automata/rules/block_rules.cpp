#include "kinds/automata/rules/block_rules.h"

#include <bit>

namespace tessera {

BlockTable countingTable(unsigned birth, unsigned survival) {
    BlockTable table;
    for (unsigned block = 0; block < table.size(); ++block) {
        const unsigned counts = (block & kBlockCentre) != 0 ? survival : birth;
        table[block] = ((counts >> std::popcount(block & ~kBlockCentre)) & 1U) != 0;
    }
    return table;
}

Reading readingOf(const BlockTable& table) {
    Reading reading{.kinds = {0, 1}};
    for (int place = 0; place < 9; ++place) {
        bool matters = false;
        for (std::size_t block = 0; block < table.size(); ++block) {
            matters = matters || table[block] != table[block ^ (1U << place)];
        }
        if (matters && place != Reading::kCentre) {
            reading.neighbours.push_back(place);
        }
    }
    return reading;
}

Reading GenerationsRule::reading() const {
    Reading reading = readingOf(table);
    reading.kinds.resize(states);
    reading.core = table;
    return reading;
}

Reading HistoryRule::reading() const {
    return {.kinds = {0, 1, 0, 1, 0, 1, 2}, .neighbours = {0, 1, 2, 3, 5, 6, 7, 8}, .core = table};
}

} // namespace tessera
