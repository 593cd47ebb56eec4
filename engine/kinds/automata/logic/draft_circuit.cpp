// Builds each output from its last gate backwards, after Kwan's method for the S-boxes of DES.
// Fixing all but one input of that gate leaves a weaker target for the rest, which soon some
// existing signal meets.

#include "kinds/automata/logic/gate_finder.h"

#include <bit>
#include <cmath>
#include <numeric>

namespace tessera {
namespace {

struct CaseCounts {
    int on = 0;
    int off = 0;

    bool isMixed() const { return on > 0 && off > 0; }
    /// Roughly how many bits it takes to say which cases are on.
    int information() const {
        return isMixed() ? scaledLog(on + off) - scaledLog(on) - scaledLog(off) : 0;
    }

private:
    static int scaledLog(int count) {
        static const auto kTable = [] {
            std::array<int, 64 * kMostCaseWords + 1> table{};
            for (std::size_t n = 1; n < table.size(); ++n) {
                const auto real = static_cast<double>(n);
                table[n] = static_cast<int>(std::lround(real * std::log2(real)));
            }
            return table;
        }();
        return kTable[count];
    }
};

class Drafter {
public:
    Drafter(const TruthTable& table, GateSet gateSet, std::size_t mostGates)
        : finder_(table, gateSet), circuit_(table.inputs.size()), signals_(table.inputs.size()),
          mostGates_(mostGates) {
        std::iota(signals_.begin(), signals_.end(), 0);
        circuit_.add(gates::kZero, 0, 0);
    }

    bool isTooLarge() const { return circuit_.gates().size() > mostGates_; }
    const Circuit& circuit() const { return circuit_; }

    void addOutput(const Column& values) {
        Target target{values};
        for (std::size_t word = 0; word < finder_.words(); ++word) {
            target.off[word] = ~values[word];
        }
        const Signal output = build(target);
        circuit_.outputs.push_back(finder_[output][0] == values[0]
                                       ? output
                                       : add({gates::kNot, {output, output, output}}));
    }

private:
    /// All but the last input of a gate.
    struct Sides {
        Signal a = 0;
        Signal b = 0;
        unsigned flips = 0;
        int informationLeft = 0;
    };

    /// A gate of two inputs must settle this much of the target.
    static constexpr int kBitsWorthAGate = 5;
    /// Inverts one half of the cases, which takes an XOR.
    static constexpr unsigned kFlipHalf = 0b1000;

    Signal add(const Gate& gate) {
        signals_.push_back(circuit_.add(gate));
        finder_.assign(signals_.back(), gate);
        return signals_.back();
    }

    /// A signal that meets the target or its opposite.
    Signal build(const Target& target) {
        if (isTooLarge()) {
            return finder_.zero();
        }
        if (const auto existing = finder_.findSignal(target, signals_)) {
            return existing->signal;
        }
        const std::size_t anchors = std::min<std::size_t>(signals_.size(), 24);
        if (const auto gate =
                finder_.findGate(target, signals_, std::span(signals_).first(anchors))) {
            return add(*gate);
        }
        const Sides sides = bestSides(target, anchors);
        const int gain = countsIn(target, finder_.zero(), finder_.zero())[0].information() -
                         sides.informationLeft;
        if (gain >= (finder_.hasThreeInputs() ? 2 * kBitsWorthAGate : kBitsWorthAGate)) {
            return finish(target, sides, build(restOf(target, sides)));
        }
        return buildByHalves(target);
    }

    /// Meets the target where one input is 0, and then corrects the other half.
    Signal buildByHalves(const Target& target) {
        const Signal splitter = bestSplitter(target);
        Target half = target;
        for (std::size_t word = 0; word < finder_.words(); ++word) {
            half.on[word] &= ~finder_[splitter][word];
            half.off[word] &= ~finder_[splitter][word];
        }
        const Signal first = build(half);
        if (finder_.hasThreeInputs()) {
            const Sides sides = sidesOn(target, splitter, first);
            return finish(target, sides, build(restOf(target, sides)));
        }
        const Sides outer{first, first, kFlipHalf};
        const Sides inner{splitter, splitter, kFlipHalf};
        const Target correction = restOf(target, outer);
        return finish(target, outer, finish(correction, inner, build(restOf(correction, inner))));
    }

    Target restOf(const Target& target, const Sides& sides) const {
        return finder_.targetForLastInput(target, sides.a, sides.b, sides.flips);
    }

    Signal finish(const Target& target, const Sides& sides, Signal last) {
        return add(finder_.gateOn(target, {last, sides.a, sides.b}));
    }

    std::array<CaseCounts, 4> countsIn(const Target& target, Signal a, Signal b) {
        std::array<CaseCounts, 4> counts;
        for (std::size_t word = 0; word < finder_.words(); ++word) {
#pragma GCC unroll 4
            for (unsigned quarter = 0; quarter < 4; ++quarter) {
                const Cases cases = quarterOf(quarter, finder_[a][word], finder_[b][word]);
                counts[quarter].on += std::popcount(cases & target.on[word]);
                counts[quarter].off += std::popcount(cases & target.off[word]);
            }
        }
        return counts;
    }

    /// Flips quarters so as to leave the fewest cases on.
    Sides sidesOn(const Target& target, Signal a, Signal b) {
        Sides sides{a, b};
        CaseCounts left;
        const std::array<CaseCounts, 4> counts = countsIn(target, a, b);
        for (unsigned quarter = 0; quarter < 4; ++quarter) {
            if (const CaseCounts count = counts[quarter]; count.isMixed()) {
                sides.flips |= count.on > count.off ? 1U << quarter : 0;
                left.on += std::min(count.on, count.off);
                left.off += std::max(count.on, count.off);
            }
        }
        sides.informationLeft = left.information();
        return sides;
    }

    Sides bestSides(const Target& target, std::size_t anchors) {
        Sides best = sidesOn(target, 0, 0);
        const auto consider = [&](Signal a, Signal b) {
            const Sides sides = sidesOn(target, a, b);
            best = sides.informationLeft < best.informationLeft ? sides : best;
        };
        for (std::size_t index = 0; index < signals_.size(); ++index) {
            consider(signals_[index], signals_[index]);
            for (std::size_t other = 0;
                 finder_.hasThreeInputs() && other < std::min(index, anchors); ++other) {
                consider(signals_[index], signals_[other]);
            }
        }
        return best;
    }

    /// The input that leaves the least to say, of those that leave some cases in each half.
    Signal bestSplitter(const Target& target) {
        Signal best = 0;
        int least = std::numeric_limits<int>::max();
        for (Signal input = 0; input < circuit_.inputCount(); ++input) {
            const std::array<CaseCounts, 4> counts = countsIn(target, input, input);
            const CaseCounts clear = counts.front();
            const CaseCounts set = counts.back();
            const int left = clear.information() + set.information();
            if (clear.on + clear.off > 0 && set.on + set.off > 0 && left < least) {
                best = input;
                least = left;
            }
        }
        return best;
    }

    GateFinder finder_;
    Circuit circuit_;
    SignalList signals_;
    std::size_t mostGates_;
};

} // namespace

std::optional<Circuit> draftCircuit(const TruthTable& table, GateSet gateSet,
                                    std::size_t mostGates) {
    Drafter drafter(table, gateSet, mostGates);
    for (const Column& output : table.outputs) {
        drafter.addOutput(output);
    }
    return drafter.isTooLarge() ? std::nullopt : std::optional(drafter.circuit().simplified());
}

} // namespace tessera
