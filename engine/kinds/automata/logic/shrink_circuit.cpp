// A random walk among circuits that all meet the table. Each step takes a gate, finds the cases in
// which an output would notice it changing, and makes it in another way that is right in those.
// Gates that nothing reads any more fall away.

#include "kinds/automata/logic/gate_finder.h"

#include <algorithm>
#include <numeric>

namespace tessera {
namespace {

class CircuitWalk {
public:
    CircuitWalk(const Circuit& start, const TruthTable& table, GateSet gateSet)
        : finder_(table, gateSet), nodes_(finder_.zero() + 1) {
        SignalList names(start.inputCount());
        std::iota(names.begin(), names.end(), 0);
        for (const Gate& gate : start.gates()) {
            names.push_back(create(gate.renamed(names)));
            order_.push_back(names.back());
        }
        for (const Signal output : start.outputs) {
            outputs_.push_back({names[output]});
        }
        sweep();
    }

    std::size_t size() const { return order_.size(); }
    std::int64_t work() const { return finder_.work(); }

    void step(bool mayGrow) {
        const Signal chosen = order_[finder_.dice().below(size())];
        const Target target = targetOf(chosen);
        if (const auto existing = finder_.findSignal(target, usable_)) {
            replace(chosen, *existing, {});
            return;
        }

        // Doing without one of the present inputs makes sure of a change.
        const Signal dropped =
            nodes_[chosen].gate.inputs[finder_.dice().below(finder_.hasThreeInputs() ? 3 : 2)];
        const bool savesGate = dropped > finder_.zero() && nodes_[dropped].readers == 1;
        std::erase(usable_, dropped);
        listNearby(chosen, dropped);
        if (const auto gate = finder_.findGate(target, usable_, anchors())) {
            const Signal made = create(*gate);
            replace(chosen, {made}, {made});
        } else if ((savesGate || mayGrow) && !nearby_.empty()) {
            for (int attempt = 0; attempt < kAttempts && !remakeInTwo(chosen, target); ++attempt) {
            }
        }
    }

    Circuit circuit() const {
        Circuit result(finder_.zero());
        SignalList names(nodes_.size());
        std::iota(names.begin(), names.end(), 0);
        result.add(gates::kZero, 0, 0);
        for (const Signal signal : order_) {
            names[signal] = result.add(nodes_[signal].gate.renamed(names));
        }
        for (const auto [signal, inverted] : outputs_) {
            const Signal name = names[signal];
            result.outputs.push_back(inverted ? result.add(gates::kNot, name, name) : name);
        }
        return result;
    }

private:
    static constexpr int kAttempts = 2;
    static constexpr std::size_t kAnchors = 3;

    struct Node {
        Gate gate;
        int readers = 0;
        /// Whether it is, or depends on, the chosen gate.
        bool follows = false;
        /// If so, its value were that gate inverted.
        Column otherwise{};
    };

    Signal create(const Gate& gate) {
        if (spare_.empty()) {
            spare_.push_back(nodes_.size());
            nodes_.emplace_back();
        }
        const Signal signal = spare_.back();
        spare_.pop_back();
        nodes_[signal].gate = gate;
        nodes_[signal].follows = false;
        finder_.assign(signal, gate);
        return signal;
    }

    /// Also lists the signals that may be used to meet it, in a random order.
    Target targetOf(Signal chosen) {
        const std::size_t words = finder_.words();
        usable_.resize(finder_.zero());
        std::iota(usable_.begin(), usable_.end(), 0);
        followers_.clear();
        for (const Signal signal : order_) {
            Node& node = nodes_[signal];
            const auto [a, b, c] = node.gate.inputs;
            node.follows =
                signal == chosen || nodes_[a].follows || nodes_[b].follows || nodes_[c].follows;
            (node.follows ? followers_ : usable_).push_back(signal);
        }
        finder_.dice().shuffle(usable_);

        const auto changed = [&](Signal signal) -> const Column& {
            return nodes_[signal].follows ? nodes_[signal].otherwise : finder_[signal];
        };
        for (std::size_t word = 0; word < words; ++word) {
            nodes_[chosen].otherwise[word] = ~finder_[chosen][word];
        }
        for (const Signal signal : std::span(followers_).subspan(1)) {
            Node& node = nodes_[signal];
            const GateTable table = node.gate.table;
            const Column& a = changed(node.gate.inputs[0]);
            const Column& b = changed(node.gate.inputs[1]);
            const Column& c = changed(node.gate.inputs[2]);
            for (std::size_t word = 0; word < words; ++word) {
                node.otherwise[word] = applyGate(table, a[word], b[word], c[word]);
            }
        }
        finder_.charge(100 + 10 * size() + followers_.size() * (5 + 4 * words));

        Target target;
        for (const Literal& output : outputs_) {
            for (std::size_t word = 0; word < words; ++word) {
                const Cases noticed = changed(output.signal)[word] ^ finder_[output.signal][word];
                target.on[word] |= noticed & finder_[chosen][word];
                target.off[word] |= noticed & ~finder_[chosen][word];
            }
        }
        return target;
    }

    /// The signals most likely to serve: the other inputs, and those of the dropped one.
    void listNearby(Signal chosen, Signal dropped) {
        nearby_.clear();
        for (const Signal reader : {chosen, dropped}) {
            for (const Signal input : nodes_[reader].gate.inputs) {
                if (reader > finder_.zero() && input != dropped &&
                    std::ranges::count(nearby_, input) == 0) {
                    nearby_.push_back(input);
                }
            }
        }
    }

    std::span<const Signal> anchors() {
        finder_.dice().shuffle(nearby_);
        return std::span(nearby_).first(std::min(nearby_.size(), kAnchors));
    }

    bool remakeInTwo(Signal chosen, const Target& target) {
        SearchDice& dice = finder_.dice();
        const auto pick = [&] {
            const SignalList& from = dice.below(2) == 0 && !usable_.empty() ? usable_ : nearby_;
            return from[dice.below(from.size())];
        };
        const Signal a = pick();
        const Signal b = finder_.hasThreeInputs() ? pick() : a;
        const auto flips = static_cast<unsigned>(a == b ? 1 : dice.bits());
        const Target rest = finder_.targetForLastInput(target, a, b, flips);
        finder_.charge(40 + 10 * finder_.words());
        const auto inner = finder_.findGate(rest, usable_, anchors());
        if (inner) {
            const Signal first = create(*inner);
            const Signal second = create(finder_.gateOn(target, {first, a, b}));
            replace(chosen, {second}, {first, second});
        }
        return inner.has_value();
    }

    void replace(Signal chosen, Literal by, std::initializer_list<Signal> made) {
        const std::size_t words = finder_.words();
        std::erase_if(order_, [&](Signal signal) { return nodes_[signal].follows; });
        order_.insert(order_.end(), made);
        order_.insert(order_.end(), followers_.begin(), followers_.end());
        for (const Signal signal : std::span(followers_).subspan(1)) {
            Node& node = nodes_[signal];
            for (std::size_t slot = 0; slot < 3; ++slot) {
                if (node.gate.inputs[slot] == chosen) {
                    node.gate.inputs[slot] = by.signal;
                    if (by.inverted) {
                        node.gate.invertInput(slot);
                    }
                }
            }
            for (std::size_t word = 0; word < words; ++word) {
                const Cases differing =
                    finder_[chosen][word] ^ finder_[by.signal][word] ^ allOrNone(by.inverted);
                finder_[signal][word] =
                    blend(finder_[signal][word], node.otherwise[word], differing);
            }
        }
        for (Literal& output : outputs_) {
            if (output.signal == chosen) {
                output = {by.signal, output.inverted != by.inverted};
            }
        }
        finder_.charge(50 + 8 * size() + 2 * followers_.size() * words);
        sweep();
    }

    /// Counts readers, and frees the gates that have none.
    void sweep() {
        for (const Signal signal : order_) {
            nodes_[signal].readers = 0;
        }
        for (const Literal& output : outputs_) {
            ++nodes_[output.signal].readers;
        }
        for (std::size_t place = size(); place-- > 0;) {
            const Signal signal = order_[place];
            if (nodes_[signal].readers == 0) {
                spare_.push_back(signal);
                continue;
            }
            const auto [a, b, c] = nodes_[signal].gate.inputs;
            ++nodes_[a].readers;
            nodes_[b].readers += b != a ? 1 : 0;
            nodes_[c].readers += c != a && c != b ? 1 : 0;
        }
        std::erase_if(order_, [&](Signal signal) { return nodes_[signal].readers == 0; });
    }

    GateFinder finder_;
    /// By signal. Those up to the finder's zero have no gate.
    std::vector<Node> nodes_;
    /// The gates in use, each after its inputs.
    SignalList order_;
    SignalList spare_;
    std::vector<Literal> outputs_;

    /// Of the present step. The followers start with the chosen gate.
    SignalList followers_;
    SignalList usable_;
    SignalList nearby_;
};

} // namespace

Circuit shrinkCircuit(const Circuit& circuit, const TruthTable& table, GateSet gateSet,
                      std::int64_t effort) {
    CircuitWalk walk(circuit, table, gateSet);
    Circuit best = walk.circuit();
    std::size_t least = walk.size();
    while (walk.work() < effort && walk.size() > 0) {
        // One gate of slack lets the walk leave a dead end.
        walk.step(walk.size() == least);
        if (walk.size() < least) {
            best = walk.circuit();
            least = walk.size();
        }
    }
    return best.simplified();
}

} // namespace tessera
