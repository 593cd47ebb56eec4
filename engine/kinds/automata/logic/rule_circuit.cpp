#include "kinds/automata/logic/rule_circuit.h"

namespace tessera {
namespace {

using CaseBatch = std::span<const RuleCases::Case>;

template <class Number>
Cases digitOfEach(CaseBatch batch, std::size_t digit, const Number& numberOf) {
    Cases bits = 0;
    for (std::size_t index = 0; index < batch.size(); ++index) {
        bits |= Cases{(numberOf(batch[index]) >> digit) & 1U} << index;
    }
    return bits;
}

/// Every signal of the cell's circuit.
std::vector<Cases> signalsFor(const RuleCircuit& circuit, const RuleCases& rule, CaseBatch batch) {
    std::vector<Cases> signals;
    for (std::size_t first = 0; first < 9; first += 3) {
        std::vector<Cases> row;
        for (std::size_t input = 0; input < circuit.row.inputCount(); ++input) {
            row.push_back(digitOfEach(batch, input / 3, [&](const RuleCases::Case& one) {
                return rule.kinds[one.cells[first + input % 3]];
            }));
        }
        circuit.row.evaluate(row);
        signals.insert(signals.end(), row.begin(), row.end());
    }
    for (std::size_t plane = 0; signals.size() < circuit.cell.inputCount(); ++plane) {
        signals.push_back(digitOfEach(batch, plane, [](const RuleCases::Case& one) {
            return unsigned{one.cells[RuleCases::kCentre]};
        }));
    }
    circuit.cell.evaluate(signals);
    return signals;
}

} // namespace

std::size_t RuleCircuit::gateCount() const {
    const std::vector<bool> read = cell.signalsRead();
    Circuit used = row;
    for (Signal signal = 0; signal < ownPlane(0); ++signal) {
        if (read[signal]) {
            used.outputs.push_back(signal % row.signalCount());
        }
    }
    return used.simplified().gates().size() + cell.gates().size();
}

std::vector<TruthRow> RuleCircuit::tabulate(const RuleCases& rule, const SignalList& taps) const {
    std::vector<TruthRow> rows;
    for (CaseBatch left = rule.cases; !left.empty();) {
        const CaseBatch batch = left.first(std::min<std::size_t>(64, left.size()));
        left = left.subspan(batch.size());
        const std::vector<Cases> values = signalsFor(*this, rule, batch);
        for (std::size_t index = 0; index < batch.size(); ++index) {
            TruthRow& line = rows.emplace_back(TruthRow{0, batch[index].next});
            for (std::size_t input = 0; input < taps.size(); ++input) {
                line.inputs |= ((values[taps[input]] >> index) & 1U) << input;
            }
        }
    }
    return rows;
}

bool RuleCircuit::computes(const RuleCases& rule) const {
    return std::ranges::all_of(tabulate(rule, cell.outputs),
                               [](const TruthRow& line) { return line.inputs == line.outputs; });
}

} // namespace tessera
