#include "kinds/automata/logic/circuit.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace tessera {
namespace {

constexpr Signal kConstantSignal = ~Signal{0};

GateTable composedTable(GateTable table, const std::array<Cases, 3>& operands) {
    return static_cast<GateTable>(applyGate(table, operands[0], operands[1], operands[2]));
}

/// The table over `signals` of a gate that reads `from`. Any other signal is taken as zero.
GateTable tableOver(const SignalList& signals, GateTable table,
                    const std::array<Literal, 3>& from) {
    std::array<Cases, 3> operands{};
    for (std::size_t slot = 0; slot < 3; ++slot) {
        const auto found = std::ranges::find(signals, from[slot].signal);
        operands[slot] = (found == signals.end() ? 0 : gates::kOperands[found - signals.begin()]) ^
                         allOrNone(from[slot].inverted);
    }
    return composedTable(table, operands);
}

/// The different signals on which a gate's output depends.
SignalList signalsThatMatter(GateTable table, const std::array<Literal, 3>& from) {
    SignalList distinct;
    for (const Literal& input : from) {
        if (input.signal != kConstantSignal && std::ranges::count(distinct, input.signal) == 0) {
            distinct.push_back(input.signal);
        }
    }
    const Gate whole{tableOver(distinct, table, from)};
    SignalList needed;
    for (std::size_t slot = 0; slot < distinct.size(); ++slot) {
        Gate changed = whole;
        changed.invertInput(slot);
        if (changed != whole) {
            needed.push_back(distinct[slot]);
        }
    }
    return needed;
}

/// Adds only the gates that are new and do something.
class GateFolder {
public:
    explicit GateFolder(std::size_t inputCount) : circuit_(inputCount) {}

    Literal add(GateTable table, const std::array<Literal, 3>& from) {
        const SignalList needed = signalsThatMatter(table, from);
        const GateTable reduced = tableOver(needed, table, from);
        const bool inverted = (reduced & 1U) != 0;
        if (needed.size() < 2) {
            return {needed.empty() ? kConstantSignal : needed[0], inverted};
        }
        const Gate gate{static_cast<GateTable>(reduced ^ allOrNone(inverted)),
                        {needed[0], needed[1], needed.back()}};
        const auto [known, isNew] = known_.try_emplace(gate.sorted(), circuit_.signalCount());
        if (isNew) {
            circuit_.add(gate);
        }
        return {known->second, inverted};
    }

    void addOutput(Literal output) {
        if (output.signal == kConstantSignal) {
            output = {circuit_.add(output.inverted ? gates::kOne : gates::kZero, 0, 0)};
        } else if (output.inverted) {
            output = {circuit_.add(gates::kNot, output.signal, output.signal)};
        }
        circuit_.outputs.push_back(output.signal);
    }

    const Circuit& circuit() const { return circuit_; }

private:
    Circuit circuit_;
    std::map<Gate, Signal> known_;
};

Signal copyCone(const Circuit& from, Signal signal, Circuit& to, SignalList& names) {
    if (names[signal] == kConstantSignal) {
        for (const Signal input : from.gateOf(signal).inputs) {
            copyCone(from, input, to, names);
        }
        names[signal] = to.add(from.gateOf(signal).renamed(names));
    }
    return names[signal];
}

} // namespace

Gate Gate::sorted() const {
    SignalList signals(inputs.begin(), inputs.end());
    std::ranges::sort(signals);
    signals.erase(std::unique(signals.begin(), signals.end()), signals.end());
    return {tableOver(signals, table, {{{inputs[0]}, {inputs[1]}, {inputs[2]}}}),
            {signals[0], signals[signals.size() / 2], signals.back()}};
}

void Gate::invertInput(std::size_t slot) {
    std::array<Cases, 3> operands = gates::kOperands;
    operands[slot] = ~operands[slot];
    table = composedTable(table, operands);
}

Signal Circuit::add(const Gate& gate) {
    gates_.push_back(gate);
    return signalCount() - 1;
}

SignalList Circuit::add(const Circuit& part, SignalList inputs) {
    SignalList names = std::move(inputs);
    for (const Gate& gate : part.gates()) {
        names.push_back(add(gate.renamed(names)));
    }
    SignalList results;
    for (const Signal output : part.outputs) {
        results.push_back(names[output]);
    }
    return results;
}

void Circuit::evaluate(std::vector<Cases>& values) const {
    for (const auto& [table, from] : gates_) {
        values.push_back(applyGate(table, values[from[0]], values[from[1]], values[from[2]]));
    }
}

std::vector<bool> Circuit::signalsRead() const {
    std::vector<bool> read(signalCount());
    for (const Gate& gate : gates_) {
        for (const Signal input : gate.inputs) {
            read[input] = read[input] || (gate.table != gates::kZero && gate.table != gates::kOne);
        }
    }
    for (const Signal output : outputs) {
        read[output] = true;
    }
    return read;
}

Circuit Circuit::simplified() const {
    GateFolder folder(inputCount_);
    std::vector<Literal> literals;
    for (Signal input = 0; input < inputCount_; ++input) {
        literals.push_back({input});
    }
    for (const auto& [table, from] : gates_) {
        literals.push_back(
            folder.add(table, {literals[from[0]], literals[from[1]], literals[from[2]]}));
    }
    for (const Signal output : outputs) {
        folder.addOutput(literals[output]);
    }

    const Circuit& folded = folder.circuit();
    Circuit result(inputCount_);
    SignalList names(inputCount_);
    std::iota(names.begin(), names.end(), 0);
    names.resize(folded.signalCount(), kConstantSignal);
    for (const Signal output : folded.outputs) {
        result.outputs.push_back(copyCone(folded, output, result, names));
    }
    return result;
}

} // namespace tessera
