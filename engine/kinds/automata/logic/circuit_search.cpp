// A circuit starts from an opening, such as a count of the neighbours, that boils the block down to
// a few signals. A draft gets from those to the next state, and then the whole is shrunk.

#include "kinds/automata/logic/rule_circuit.h"

#include "kinds/automata/logic/adders.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace tessera {
namespace {

/// Beyond this a circuit takes too long to compile, and gains little on walking the rule's tree.
constexpr std::size_t kMostDraftGates = 600;

std::int64_t effortFor(const Circuit& draft) {
    constexpr std::int64_t kEffortPerGate = 2'000'000;
    return kEffortPerGate * std::min<std::int64_t>(std::ssize(draft.gates()), 100);
}

/// The pairs of neighbours, in reading order, that a mirror swaps: left and right, top and bottom,
/// and across a diagonal.
using Mirror = std::array<std::pair<std::size_t, std::size_t>, 3>;
constexpr std::array kMirrors{Mirror{{{3, 4}, {0, 2}, {5, 7}}}, Mirror{{{1, 6}, {0, 5}, {2, 7}}},
                              Mirror{{{1, 3}, {6, 4}, {2, 5}}}};

/// The cell's circuit as far as its outputs, which are all that the rest may read.
struct Opening {
    RuleCircuit circuit;
    /// The cell's inputs that shrinking may use.
    SignalList usable;
};

class CircuitSearch {
public:
    CircuitSearch(const RuleCases& rule, GateSet gateSet)
        : rule_(rule), gateSet_(gateSet), signals_(rule.signalCount()),
          planes_(planesFor(rule.states())) {}

    std::optional<RuleCircuit> run() const {
        std::optional<RuleCircuit> best;
        if (rule_.neighbours.size() == 8) {
            best = finished(countingByRows());
        }
        if (!best) {
            best = finished(neighbourByNeighbour(true));
        }
        for (std::size_t mirrors = kMirrors.size();
             mirrors > 0 && !best && signals_ == 1 && rule_.neighbours.size() == 8; --mirrors) {
            best = finished(folded(mirrors));
        }
        if (rule_.core) {
            const std::optional<RuleCircuit> other = finished(throughCore(*rule_.core));
            best = !best || (other && other->gateCount() < best->gateCount()) ? other : best;
        }
        return best ? best : finished(neighbourByNeighbour(false));
    }

private:
    Opening after(const Circuit& row) const {
        Opening opening{{row, Circuit(3 * row.signalCount() + planes_)}, {}};
        const RuleCircuit& circuit = opening.circuit;
        for (std::size_t plane = 0; plane < planes_; ++plane) {
            opening.usable.push_back(rule_.states() == 2 ? circuit.inRow(1, RuleCircuit::kCentre)
                                                         : circuit.ownPlane(plane));
        }
        opening.circuit.cell.outputs = opening.usable;
        return opening;
    }

    static void append(SignalList& list, const SignalList& more) {
        for (const Signal signal : more) {
            if (std::ranges::count(list, signal) == 0) {
                list.push_back(signal);
            }
        }
    }

    /// Counts each signal over the whole block, from sums that each row makes once.
    Opening countingByRows() const {
        Circuit row(3 * signals_);
        std::vector<Sum> sums;
        for (Signal first = 0; first < row.inputCount(); first += 3) {
            sums.push_back(fullAdd(row, gateSet_, first, first + 1, first + 2));
        }
        Opening opening = after(row);
        RuleCircuit& circuit = opening.circuit;
        for (const Sum& sum : sums) {
            std::vector<SignalList> byWeight(2);
            for (std::size_t number = 0; number < 3; ++number) {
                byWeight[0].push_back(circuit.inRow(number, sum.low));
                byWeight[1].push_back(circuit.inRow(number, sum.high));
            }
            append(opening.usable, byWeight[0]);
            append(opening.usable, byWeight[1]);
            const Sum ones =
                fullAdd(circuit.cell, gateSet_, byWeight[0][0], byWeight[0][1], byWeight[0][2]);
            const Sum twos =
                fullAdd(circuit.cell, gateSet_, byWeight[1][0], byWeight[1][1], byWeight[1][2]);
            append(circuit.cell.outputs, {ones.low, ones.high, twos.low, twos.high});
        }
        for (Signal signal = 0; signal < row.signalCount(); ++signal) {
            append(opening.usable, {circuit.inRow(1, signal)});
        }
        return opening;
    }

    /// The neighbours' signals, counted or as they are.
    Opening neighbourByNeighbour(bool counted) const {
        Opening opening = after(Circuit(3 * signals_));
        RuleCircuit& circuit = opening.circuit;
        for (std::size_t signal = 0; signal < signals_; ++signal) {
            SignalList cells;
            for (const int place : rule_.neighbours) {
                cells.push_back(circuit.inRow(place / 3, 3 * signal + place % 3));
            }
            append(opening.usable, cells);
            append(circuit.cell.outputs,
                   counted ? compress(circuit.cell, gateSet_, {cells}) : cells);
        }
        return opening;
    }

    /// Mirrors the block when that makes it the lesser of the two. A rule with those symmetries is
    /// then left with far fewer cases.
    Opening folded(std::size_t mirrors) const {
        Opening opening = neighbourByNeighbour(false);
        Circuit& cell = opening.circuit.cell;
        const auto select = [&](Signal by, Signal set, Signal clear) {
            return gateSet_ == GateSet::ThreeInput
                       ? cell.add(gates::kSelect, by, set, clear)
                       : cell.add(gates::kXor, clear,
                                  cell.add(gates::kAnd, by, cell.add(gates::kXor, set, clear)));
        };
        const std::span around = std::span(cell.outputs).last(8);
        for (const Mirror& mirror : std::span(kMirrors).first(mirrors)) {
            // The first pair that differs decides.
            Signal greater = around[mirror[2].first];
            for (const auto& [a, b] : {mirror[1], mirror[0]}) {
                greater = select(cell.add(gates::kXor, around[a], around[b]), around[a], greater);
            }
            for (const auto& [a, b] : mirror) {
                around[b] =
                    select(greater, std::exchange(around[a], select(greater, around[b], around[a])),
                           around[b]);
            }
        }
        return opening;
    }

    /// Whether the core would have the cell live, and whether the block has a second signal.
    Opening throughCore(const BlockTable& table) const {
        RuleCircuit core = circuitFor(casesOf(table), gateSet_).value();
        core.row.outputs.resize(core.row.signalCount());
        std::iota(core.row.outputs.begin(), core.row.outputs.end(), 0);
        Circuit row(3 * signals_);
        const SignalList coreRow = row.add(core.row, {0, 1, 2});
        const auto anyOf = [&](Circuit& circuit, Signal a, Signal b, Signal c) {
            return gateSet_ == GateSet::ThreeInput
                       ? circuit.add(gates::kAny, a, b, c)
                       : circuit.add(gates::kOr, circuit.add(gates::kOr, a, b), c);
        };
        const Signal second = signals_ > 1 ? anyOf(row, 3, 4, 5) : 0;

        Opening opening = after(row);
        RuleCircuit& circuit = opening.circuit;
        const std::vector<bool> read = core.cell.signalsRead();
        SignalList inputs;
        for (Signal signal = 0; signal < core.cell.inputCount(); ++signal) {
            inputs.push_back(
                circuit.inRow(signal / coreRow.size(), coreRow[signal % coreRow.size()]));
            append(opening.usable, read[signal] ? SignalList{inputs.back()} : SignalList{});
        }
        append(circuit.cell.outputs, circuit.cell.add(core.cell, inputs));
        if (signals_ > 1) {
            const SignalList rows{circuit.inRow(0, second), circuit.inRow(1, second),
                                  circuit.inRow(2, second)};
            append(opening.usable, rows);
            append(circuit.cell.outputs, {anyOf(circuit.cell, rows[0], rows[1], rows[2])});
        }
        return opening;
    }

    std::optional<TruthTable> tableOver(const RuleCircuit& circuit,
                                        const SignalList& signals) const {
        return truthTableOf(circuit.tabulate(rule_, signals), signals.size(), planes_);
    }

    /// Nothing if the opening has lost something that the rule needs, or kept too much.
    std::optional<RuleCircuit> finished(Opening opening) const {
        RuleCircuit& circuit = opening.circuit;
        const SignalList taps = circuit.cell.outputs;
        const std::optional<TruthTable> table = tableOver(circuit, taps);
        const auto draft = table ? draftCircuit(*table, gateSet_, kMostDraftGates) : std::nullopt;
        if (!table || !draft) {
            return std::nullopt;
        }
        const bool opened = !circuit.cell.gates().empty();
        circuit.cell.outputs =
            circuit.cell.add(shrinkCircuit(*draft, *table, gateSet_, effortFor(*draft)), taps);

        if (const auto whole = opened ? tableOver(circuit, opening.usable) : std::nullopt) {
            // Inputs that are not usable are not read either, so their names do not matter.
            SignalList names(circuit.cell.inputCount());
            for (std::size_t index = 0; index < opening.usable.size(); ++index) {
                names[opening.usable[index]] = index;
            }
            Circuit narrow(opening.usable.size());
            narrow.outputs = narrow.add(circuit.cell, names);
            Circuit wide(names.size());
            wide.outputs = wide.add(shrinkCircuit(narrow, *whole, gateSet_, effortFor(narrow)),
                                    opening.usable);
            circuit.cell = wide;
        }
        circuit.cell = circuit.cell.simplified();
        return circuit;
    }

    const RuleCases& rule_;
    GateSet gateSet_;
    std::size_t signals_;
    std::size_t planes_;
};

} // namespace

std::optional<RuleCircuit> circuitFor(const RuleCases& rule, GateSet gateSet) {
    if (RuleCircuit life = lifeCircuit(gateSet);
        rule.states() == 2 && rule.neighbours.size() == 8 && life.computes(rule)) {
        return life;
    }
    std::optional<RuleCircuit> circuit = CircuitSearch(rule, gateSet).run();
    if (circuit && !circuit->computes(rule)) {
        throw Error("the circuit made for the rule does not compute it");
    }
    return circuit;
}

Circuit signalCircuitFor(const RuleCases& rule, GateSet gateSet) {
    std::vector<TruthRow> rows;
    rows.reserve(rule.kinds.size());
    for (const unsigned kind : rule.kinds) {
        rows.push_back({rows.size(), kind});
    }
    const TruthTable table =
        truthTableOf(rows, planesFor(rule.states()), rule.signalCount()).value();
    const Circuit draft =
        draftCircuit(table, gateSet, std::numeric_limits<std::size_t>::max()).value();
    Circuit circuit = shrinkCircuit(draft, table, gateSet, effortFor(draft));
    for (std::size_t word = 0; word < table.words; ++word) {
        std::vector<Cases> values;
        values.reserve(circuit.signalCount());
        for (const Column& input : table.inputs) {
            values.push_back(input[word]);
        }
        circuit.evaluate(values);
        for (std::size_t signal = 0; signal < table.outputs.size(); ++signal) {
            if (values[circuit.outputs[signal]] != table.outputs[signal][word]) {
                throw Error("the circuit made for the rule's states does not compute them");
            }
        }
    }
    return circuit;
}

} // namespace tessera
