#pragma once

// The rules that tell only live neighbours from dead ones, in the 3x3 block round a cell.

#include "kinds/automata/rules/family.h"

namespace tessera {

inline constexpr unsigned kBlockCentre = 1U << 4U;

/// The index of the block, given which states count as live.
template <class Around, class IsLive> unsigned blockOf(const Around& around, const IsLive& isLive) {
    unsigned block = 0;
#pragma GCC unroll 9
    for (int cell = 0; cell < 9; ++cell) {
        block |= (isLive(around(cell % 3 - 1, cell / 3 - 1)) ? 1U : 0U) << cell;
    }
    return block;
}

/// The table of a rule that counts all eight neighbours. Bit n of a mask is for a count of n.
BlockTable countingTable(unsigned birth, unsigned survival);
/// Of a two-state rule with this table.
Reading readingOf(const BlockTable& table);

struct TwoStateRule {
    /// One table or, as B0 is emulated, those for even and odd generations. Entry 0 is never set.
    std::vector<BlockTable> phases;

    static TwoStateRule life() { return {{countingTable(0b1000, 0b1100)}}; }
    /// B/S with Hensel's letters, MAP and Wn. With a number of states, they give a GenerationsRule.
    static std::optional<Rule> parse(std::string_view text);

    bool operator==(const TwoStateRule&) const = default;
    template <class Around> State next(const Around& around) const {
        const BlockTable& table = around.generation % 2 == 0 ? phases.front() : phases.back();
        return table[blockOf(around, [](State state) { return state != 0; })] ? 1 : 0;
    }
};

/// A cell that fails to survive passes through every further state before it is dead.
struct GenerationsRule {
    BlockTable table;
    /// At least 3.
    int states = 3;

    Reading reading() const;
    template <class Around> State next(const Around& around) const {
        const State own = around(0, 0);
        if (own <= 1 && table[blockOf(around, [](State state) { return state == 1; })]) {
            return 1;
        }
        return own == 0 ? 0 : static_cast<State>((own + 1) % states);
    }
};

/// Seven states, of which the odd ones are live. State 2 has been live, 3 to 5 are marked, and 6
/// is a wall that kills its neighbours.
struct HistoryRule {
    static constexpr int kStates = 7;
    static constexpr State kWall = 6;

    BlockTable table;

    /// A two-state rule, or its name, and then "History".
    static std::optional<Rule> parse(std::string_view text);

    Reading reading() const;
    template <class Around> State next(const Around& around) const {
        const State own = around(0, 0);
        const bool lives = table[blockOf(around, [](State state) { return state % 2 == 1; })];
        if (own % 2 == 1) {
            const bool walled = blockOf(around, [](State state) { return state == kWall; }) != 0;
            const State dead = own == 1 ? 2 : 4;
            return lives && !walled ? own : dead;
        }
        const State born = own == 4 ? 3 : 1;
        return lives && own != kWall ? born : own;
    }
};

} // namespace tessera
