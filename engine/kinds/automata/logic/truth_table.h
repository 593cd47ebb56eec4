#pragma once

#include "kinds/automata/logic/circuit.h"

#include <optional>

namespace tessera {

/// The most cases that a search takes, in words.
inline constexpr std::size_t kMostCaseWords = 16;

/// A signal's value in every case.
using Column = std::array<Cases, kMostCaseWords>;

/// What a circuit must do. Inputs that are not listed never occur.
struct TruthTable {
    /// The words in each column. Cases are repeated to fill the last word.
    std::size_t words = 0;
    std::vector<Column> inputs;
    std::vector<Column> outputs;
};

/// One case: bit n is input n, or output n.
struct TruthRow {
    std::uint64_t inputs = 0;
    unsigned outputs = 0;

    auto operator<=>(const TruthRow&) const = default;
};

/// Rows may repeat. Nothing if two contradict each other, or there are too many different ones.
std::optional<TruthTable> truthTableOf(std::vector<TruthRow> rows, std::size_t inputCount,
                                       std::size_t outputCount);

/// A first circuit for the table, made quickly. Nothing if it would pass `mostGates`.
std::optional<Circuit> draftCircuit(const TruthTable& table, GateSet gateSet,
                                    std::size_t mostGates);

/// A circuit that does the same for the table's inputs, in no more gates. The effort is roughly in
/// nanoseconds, but is counted rather than timed, so the answer is always the same.
Circuit shrinkCircuit(const Circuit& circuit, const TruthTable& table, GateSet gateSet,
                      std::int64_t effort);

} // namespace tessera
