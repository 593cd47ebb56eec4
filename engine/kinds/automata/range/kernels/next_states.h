#pragma once

// What becomes of a word of cells under a range rule, once they are counted. For both devices.

namespace tessera {

/// The cells in state 1, where `load(plane)` gives a plane of the word.
template <class Load> constexpr auto cellsInStateOne(int planes, const Load& load) {
    auto cells = load(0);
    for (int plane = 1; plane < planes; ++plane) {
        cells &= ~load(plane);
    }
    return cells;
}

/// Calls `store(plane, bits)` with each plane of the next states. `births` and `survivals` mark the
/// cells whose count is one of the rule's for that, whatever their state.
template <class Word, class Load, class Store>
constexpr void storeNextStates(int states, int planes, Word births, Word survivals,
                               const Load& load, const Store& store) {
    const Word lowest = load(0);
    if (planes == 1) {
        store(0, (lowest & survivals) | (~lowest & births));
        return;
    }
    Word decaying{};
    Word expiring = states % 2 == 0 ? lowest : ~lowest;
    for (int plane = 1; plane < planes; ++plane) {
        const Word bits = load(plane);
        decaying |= bits;
        expiring &= (((states - 1) >> plane) & 1) != 0 ? bits : ~bits;
    }
    // Cells that change go on to the next state, except that the last is followed by 0.
    Word carry = decaying | (lowest & ~survivals) | (~lowest & births);
    for (int plane = 0; plane < planes; ++plane) {
        const Word bits = load(plane);
        store(plane, (bits ^ carry) & ~expiring);
        carry &= bits;
    }
}

} // namespace tessera
