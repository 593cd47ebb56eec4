#pragma once

#include "base/cell_words.h"
#include "kinds/automata/logic/truth_table.h"

namespace tessera {

/// The cases in which a signal must be 1 and those in which it must be 0. The rest are free.
struct Target {
    Column on{};
    Column off{};
};

/// Random numbers for the search, which are the same on every machine.
class SearchDice {
public:
    std::uint64_t bits() { return scramble(++draws_); }
    std::size_t below(std::size_t limit) { return ((bits() >> 32U) * limit) >> 32U; }
    void shuffle(std::span<Signal> signals) {
        for (std::size_t count = signals.size(); count > 1; --count) {
            std::swap(signals[count - 1], signals[below(count)]);
        }
    }

private:
    std::uint64_t draws_ = 0;
};

/// Holds the values of a circuit's signals, and finds ways to meet a target with them. Gates may
/// have any table, as `Circuit::simplified` removes inversions.
class GateFinder {
public:
    /// The signals start as the table's inputs and then `zero()`.
    GateFinder(const TruthTable& table, GateSet gateSet);

    std::size_t words() const { return words_; }
    bool hasThreeInputs() const { return gateSet_ == GateSet::ThreeInput; }
    Signal zero() const { return zero_; }
    Column& operator[](Signal signal) { return values_[signal]; }
    SearchDice& dice() { return dice_; }

    /// Gives a signal, which may be new, the gate's value.
    void assign(Signal signal, const Gate& gate);

    /// A constant, or the first of `signals`, that meets the target as it is or inverted.
    std::optional<Literal> findSignal(const Target& target, const SignalList& signals);
    /// A gate on `signals`, the earlier the better. One of three inputs also reads an `anchor`.
    std::optional<Gate> findGate(const Target& target, const SignalList& signals,
                                 std::span<const Signal> anchors);
    /// The gate on inputs that are known to be enough. Its free entries are random.
    Gate gateOn(const Target& target, const std::array<Signal, 3>& inputs);

    /// What a gate that reads a and b, which may be the same, needs of its last input. They split
    /// the cases into quarters. Where the target is constant in a quarter it asks nothing.
    /// Elsewhere the input must follow the target or, if the quarter's bit of `flips` is set, its
    /// opposite.
    Target targetForLastInput(const Target& target, Signal a, Signal b, unsigned flips) const;

    /// Roughly the nanoseconds spent so far: counted, not timed, so that searches repeat exactly.
    std::int64_t work() const { return work_; }
    void charge(std::size_t work) { work_ += static_cast<std::int64_t>(work); }

private:
    /// A case that is on and one that is off.
    struct CasePair {
        std::size_t on;
        std::size_t off;
    };

    std::optional<CasePair> confusedPair(const Target& target, const std::array<Signal, 3>& inputs);
    void remember(const CasePair& pair, const SignalList& signals);
    std::optional<Gate> findGateWith(const Target& target, const SignalList& signals,
                                     std::optional<std::size_t> anchor);

    std::size_t words_;
    GateSet gateSet_;
    Signal zero_;
    std::vector<Column> values_;
    SearchDice dice_;
    std::int64_t work_ = 0;

    /// For each signal of the present search, which of the last 64 pairs it fails to tell apart.
    std::vector<std::uint64_t> confusions_;
};

/// Quarter 2a + b of a word's cases.
constexpr Cases quarterOf(unsigned quarter, Cases a, Cases b) {
    return (a ^ allOrNone((quarter & 2U) == 0)) & (b ^ allOrNone((quarter & 1U) == 0));
}

} // namespace tessera
