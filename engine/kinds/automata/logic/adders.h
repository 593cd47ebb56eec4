#pragma once

#include "kinds/automata/logic/circuit.h"

namespace tessera {

struct Sum {
    Signal low;
    Signal high;
};

inline Sum halfAdd(Circuit& circuit, Signal a, Signal b) {
    return {circuit.add(gates::kXor, a, b), circuit.add(gates::kAnd, a, b)};
}

inline Sum fullAdd(Circuit& circuit, GateSet gateSet, Signal a, Signal b, Signal c) {
    if (gateSet == GateSet::ThreeInput) {
        // vpternlog overwrites its first operand. This way neither a nor b has to be copied first.
        const Signal low = circuit.add(gates::kParity, a, b, c);
        return {low, circuit.add(gates::kCarry, b, c, low)};
    }
    const Sum outer = halfAdd(circuit, a, c);
    const Sum all = halfAdd(circuit, outer.low, b);
    return {all.low, circuit.add(gates::kOr, outer.high, all.high)};
}

/// Adds up the signals of each weight, 1, 2, 4 and so on, until no weight has more than two.
/// Returns all that are left.
inline SignalList compress(Circuit& circuit, GateSet gateSet, std::vector<SignalList> byWeight) {
    SignalList left;
    for (std::size_t weight = 0; weight < byWeight.size(); ++weight) {
        SignalList pending = byWeight[weight];
        while (pending.size() > 2) {
            const Sum sum = fullAdd(circuit, gateSet, pending[0], pending[1], pending[2]);
            pending.erase(pending.begin(), pending.begin() + 3);
            pending.push_back(sum.low);
            byWeight.resize(std::max(byWeight.size(), weight + 2));
            byWeight[weight + 1].push_back(sum.high);
        }
        left.insert(left.end(), pending.begin(), pending.end());
    }
    return left;
}

} // namespace tessera
