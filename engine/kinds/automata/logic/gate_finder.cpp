// Some gate on a set of inputs meets a target unless they confuse a case that is on with one that
// is off. A pair that defeats one set defeats many others, so such pairs are remembered, and nearly
// all sets are dismissed by one AND.

#include "kinds/automata/logic/gate_finder.h"

#include <bit>

namespace tessera {
namespace {

/// The cases in which three words spell each entry of a gate's table.
std::array<Cases, 8> casesByEntry(Cases a, Cases b, Cases c) {
    return {~a & ~b & ~c, ~a & ~b & c, ~a & b & ~c, ~a & b & c,
            a & ~b & ~c,  a & ~b & c,  a & b & ~c,  a & b & c};
}

} // namespace

GateFinder::GateFinder(const TruthTable& table, GateSet gateSet)
    : words_(table.words), gateSet_(gateSet), zero_(table.inputs.size()), values_(table.inputs) {
    values_.emplace_back();
}

void GateFinder::assign(Signal signal, const Gate& gate) {
    values_.resize(std::max(values_.size(), signal + 1));
    const auto [a, b, c] = gate.inputs;
    for (std::size_t word = 0; word < words_; ++word) {
        values_[signal][word] =
            applyGate(gate.table, values_[a][word], values_[b][word], values_[c][word]);
    }
}

std::optional<Literal> GateFinder::findSignal(const Target& target, const SignalList& signals) {
    const auto match = [&](Signal signal) -> std::optional<Literal> {
        Cases wrong = 0;
        Cases right = 0;
        for (std::size_t word = 0; word < words_ && (wrong == 0 || right == 0); ++word) {
            const Cases differing = values_[signal][word] ^ target.on[word];
            wrong |= differing & (target.on[word] | target.off[word]);
            right |= ~differing & (target.on[word] | target.off[word]);
        }
        return wrong == 0 || right == 0 ? std::optional(Literal{signal, wrong != 0}) : std::nullopt;
    };
    charge(signals.size() * (2 + words_));
    std::optional<Literal> found = match(zero_);
    for (auto signal = signals.begin(); signal != signals.end() && !found; ++signal) {
        found = match(*signal);
    }
    return found;
}

std::optional<Gate> GateFinder::findGate(const Target& target, const SignalList& signals,
                                         std::span<const Signal> anchors) {
    confusions_.assign(signals.size(), 0);
    if (!hasThreeInputs()) {
        return findGateWith(target, signals, std::nullopt);
    }
    for (const Signal anchor : anchors) {
        const auto at =
            static_cast<std::size_t>(std::ranges::find(signals, anchor) - signals.begin());
        if (const auto gate =
                at < signals.size() ? findGateWith(target, signals, at) : std::nullopt) {
            return gate;
        }
    }
    return std::nullopt;
}

std::optional<Gate> GateFinder::findGateWith(const Target& target, const SignalList& signals,
                                             std::optional<std::size_t> anchor) {
    const std::uint64_t* confusions = confusions_.data();
    for (std::size_t second = 1; second < signals.size(); ++second) {
        const std::size_t third = anchor.value_or(second);
        charge(8 + second / 2);
        std::uint64_t left = confusions[second] & confusions[third];
        for (std::size_t first = 0; first < second; ++first) {
            if ((confusions[first] & left) != 0) [[likely]] {
                continue;
            }
            const std::array inputs{signals[first], signals[second], signals[third]};
            const auto pair = confusedPair(target, inputs);
            if (!pair) {
                return gateOn(target, inputs);
            }
            remember(*pair, signals);
            left = confusions[second] & confusions[third];
        }
    }
    return std::nullopt;
}

std::optional<GateFinder::CasePair> GateFinder::confusedPair(const Target& target,
                                                             const std::array<Signal, 3>& inputs) {
    std::array<Cases, 8> on{};
    std::array<Cases, 8> off{};
    const auto entriesAt = [&](std::size_t word) {
        return casesByEntry(values_[inputs[0]][word], values_[inputs[1]][word],
                            values_[inputs[2]][word]);
    };
    for (std::size_t word = 0; word < words_; ++word) {
        const std::array<Cases, 8> entries = entriesAt(word);
#pragma GCC unroll 8
        for (std::size_t entry = 0; entry < 8; ++entry) {
            on[entry] |= entries[entry] & target.on[word];
            off[entry] |= entries[entry] & target.off[word];
        }
    }
    charge(30 + 10 * words_);
    unsigned mixed = 0;
#pragma GCC unroll 8
    for (unsigned entry = 0; entry < 8; ++entry) {
        mixed |= (static_cast<unsigned>(on[entry] != 0) & static_cast<unsigned>(off[entry] != 0))
                 << entry;
    }
    if (mixed == 0) {
        return std::nullopt;
    }
    const auto entry = static_cast<unsigned>(std::countr_zero(mixed));
    const auto firstOf = [&](const Column& cases) {
        for (std::size_t word = 0;; ++word) {
            const Cases found =
                cases[word] & (values_[inputs[2]][word] ^ allOrNone(entry % 2 == 0)) &
                quarterOf(entry / 2, values_[inputs[0]][word], values_[inputs[1]][word]);
            if (found != 0) {
                return 64 * word + std::countr_zero(found);
            }
        }
    };
    return CasePair{firstOf(target.on), firstOf(target.off)};
}

void GateFinder::remember(const CasePair& pair, const SignalList& signals) {
    const auto [on, off] = pair;
    std::uint64_t* confusion = confusions_.data();
    for (const Signal signal : signals) {
        const Column& value = values_[signal];
        const Cases differs = (value[on / 64] >> (on % 64)) ^ (value[off / 64] >> (off % 64));
        *confusion = 2 * *confusion + (~differs & 1U);
        ++confusion;
    }
    charge(signals.size());
}

Gate GateFinder::gateOn(const Target& target, const std::array<Signal, 3>& inputs) {
    std::array<Cases, 8> on{};
    std::array<Cases, 8> off{};
    for (std::size_t word = 0; word < words_; ++word) {
        const std::array<Cases, 8> entries = casesByEntry(
            values_[inputs[0]][word], values_[inputs[1]][word], values_[inputs[2]][word]);
        for (std::size_t entry = 0; entry < 8; ++entry) {
            on[entry] |= entries[entry] & target.on[word];
            off[entry] |= entries[entry] & target.off[word];
        }
    }
    std::uint64_t table = dice_.bits();
    for (std::size_t entry = 0; entry < 8; ++entry) {
        table = (table | (on[entry] != 0 ? 1U : 0U) << entry) &
                ~(Cases{off[entry] != 0 ? 1U : 0U} << entry);
    }
    return {static_cast<GateTable>(table), inputs};
}

Target GateFinder::targetForLastInput(const Target& target, Signal a, Signal b,
                                      unsigned flips) const {
    Target rest;
    for (unsigned quarter = 0; quarter < 4; ++quarter) {
        Cases anyOn = 0;
        Cases anyOff = 0;
        for (std::size_t word = 0; word < words_; ++word) {
            const Cases cases = quarterOf(quarter, values_[a][word], values_[b][word]);
            anyOn |= cases & target.on[word];
            anyOff |= cases & target.off[word];
        }
        const bool flipped = ((flips >> quarter) & 1U) != 0;
        for (std::size_t word = 0; word < words_ && anyOn != 0 && anyOff != 0; ++word) {
            const Cases cases = quarterOf(quarter, values_[a][word], values_[b][word]);
            rest.on[word] |= cases & (flipped ? target.off : target.on)[word];
            rest.off[word] |= cases & (flipped ? target.on : target.off)[word];
        }
    }
    return rest;
}

} // namespace tessera
