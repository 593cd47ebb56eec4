#pragma once

// A family of rules is a struct in this folder, listed in `Dynamics` in rule.h. It has:
//
//     State next(const Around& around) const
//         Its definition: `around(dx, dy)` gives a cell's state, and `around.generation` the
//         generation that is being left.
//     static std::optional<Rule> parse(std::string_view text)
//         If it has a notation. Nothing unless the text looks like that, and InputError with the
//         cause if the rest is wrong.
//     Reading reading() const
//         From which, with `next`, automata/logic makes its kernels for every backend. For a rule
//         that is too large for a circuit, `parse` gives what `tabulateTree` makes of it.

#include "base/cell_words.h"

#include <bitset>
#include <optional>
#include <string_view>
#include <vector>

namespace tessera {

struct Rule;

/// Whether the centre lives on, for each block. Bit 3 * (dy + 1) + dx + 1 of an index is one cell.
using BlockTable = std::bitset<512>;

/// How much of the 3x3 block round a cell a rule looks at.
struct Reading {
    static constexpr int kCentre = 4;

    /// By state: all that a neighbour needs to know of it, as a number whose bits are its signals.
    std::vector<unsigned> kinds;
    /// The places in the block that matter, in reading order, less the centre.
    std::vector<int> neighbours;
    /// Set if neighbours matter only through a two-state rule on their first signal, and through
    /// whether any has the second. It is that rule's table.
    std::optional<BlockTable> core;
};

} // namespace tessera
