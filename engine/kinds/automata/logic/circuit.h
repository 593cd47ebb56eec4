#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace tessera {

enum class GateSet {
    /// AND, OR, XOR, AND-NOT and NOT: SSE2 and AVX2.
    TwoInput,
    /// Any function of three inputs: AVX-512 and CUDA.
    ThreeInput,
};

/// A circuit's inputs are numbered first, then its gates in order.
using Signal = std::size_t;
using SignalList = std::vector<Signal>;

/// A signal's value in 64 cases, a bit each.
using Cases = std::uint64_t;

/// Bit (4a + 2b + c) is a gate's output, as for LOP3 and vpternlog.
using GateTable = std::uint8_t;

namespace gates {
inline constexpr GateTable kZero = 0x00;
inline constexpr GateTable kOne = 0xFF;
inline constexpr GateTable kNot = 0x0F;
inline constexpr GateTable kAnd = 0xC0;
inline constexpr GateTable kOr = 0xFC;
inline constexpr GateTable kXor = 0x3C;
/// a and not b
inline constexpr GateTable kAndNot = 0x30;
/// b and not a
inline constexpr GateTable kNotAnd = 0x0C;
inline constexpr GateTable kAny = 0xFE;
inline constexpr GateTable kParity = 0x96;
/// The carry of a full adder, from two of its inputs and the parity of all three.
inline constexpr GateTable kCarry = 0xD4;
/// a ? b : c
inline constexpr GateTable kSelect = 0xCA;
/// The tables that copy a, b and c.
inline constexpr std::array<Cases, 3> kOperands{0xF0, 0xCC, 0xAA};
} // namespace gates

constexpr Cases allOrNone(bool all) {
    return all ? ~Cases{0} : 0;
}

constexpr Cases applyGate(GateTable table, Cases a, Cases b, Cases c) {
    const auto entry = [table](unsigned index) { return Cases{0} - ((table >> index) & 1U); };
    const auto select = [](Cases by, Cases set, Cases clear) {
        return clear ^ (by & (set ^ clear));
    };
    return select(a, select(b, select(c, entry(7), entry(6)), select(c, entry(5), entry(4))),
                  select(b, select(c, entry(3), entry(2)), select(c, entry(1), entry(0))));
}

/// A gate of two inputs repeats the second.
struct Gate {
    GateTable table = gates::kZero;
    std::array<Signal, 3> inputs{};

    auto operator<=>(const Gate&) const = default;

    /// The one spelling that all orders of the same inputs share.
    Gate sorted() const;
    /// The same gate on `names[input]` for each input.
    Gate renamed(const SignalList& names) const {
        return {table, {names[inputs[0]], names[inputs[1]], names[inputs[2]]}};
    }
    /// Makes up for an input that has been inverted.
    void invertInput(std::size_t slot);
};

/// A signal or its opposite.
struct Literal {
    Signal signal = 0;
    bool inverted = false;
};

class Circuit {
public:
    explicit Circuit(std::size_t inputCount = 0) : inputCount_(inputCount) {}

    Signal add(const Gate& gate);
    Signal add(GateTable table, Signal a, Signal b, Signal c) { return add({table, {a, b, c}}); }
    /// For the tables that ignore c.
    Signal add(GateTable table, Signal a, Signal b) { return add(table, a, b, b); }
    /// Adds a copy of another circuit, fed by these signals, and returns its outputs.
    SignalList add(const Circuit& part, SignalList inputs);

    std::size_t inputCount() const { return inputCount_; }
    std::size_t signalCount() const { return inputCount_ + gates_.size(); }
    const std::vector<Gate>& gates() const { return gates_; }
    const Gate& gateOf(Signal signal) const { return gates_[signal - inputCount_]; }

    /// Takes the inputs' values and appends the gates'.
    void evaluate(std::vector<Cases>& values) const;
    /// For each signal, whether a gate or an output reads it.
    std::vector<bool> signalsRead() const;

    /// Without constant, repeated or unread gates, and with each gate soon before its first reader.
    /// Inversions move towards the outputs, so that every other gate turns zeros into zero. That
    /// leaves only AND, OR, XOR and AND-NOT among gates of two inputs.
    Circuit simplified() const;

    SignalList outputs;

private:
    std::size_t inputCount_;
    std::vector<Gate> gates_;
};

} // namespace tessera
