#include "kinds/stencils/optimiser/optimiser.h"

#include "kinds/stencils/optimiser/tables.h"

#include <cmath>

namespace tessera::stencil {
namespace {

/// Rewrites single nodes as cheaper ones.
class Simplifier {
public:
    explicit Simplifier(Program& program) : graph_(program.graph), finder_(program) {}

    NodeId simplified(NodeId id) {
        const Node node = graph_[id];
        std::optional<NodeId> simpler;
        if (node.op == Op::Divide && node.type >= Type::F32) {
            simpler = asProduct(node);
        } else if (node.op == Op::ToF32) {
            simpler = fractionInSingles(node.operands[0]);
        } else if (node.op == Op::Less || node.op == Op::AtMost) {
            simpler = wholeComparison(node);
        }
        finder_.isTabulable(simpler.value_or(id));
        finder_.bounds().of(simpler.value_or(id));
        return simpler.value_or(id);
    }

private:
    /// A whole number from 0 to 2^24 times a power of two, as `random()` is.
    struct Fraction {
        NodeId count;
        double unit;
    };

    std::optional<double> powerOfTwoIn(NodeId id) const {
        constexpr int kLargestExponent = 64;
        const Node& node = graph_[id];
        int exponent = 0;
        return node.op == Op::Constant && std::frexp(node.constant().real, &exponent) == 0.5 &&
                       std::abs(exponent) < kLargestExponent
                   ? std::optional(node.constant().real)
                   : std::nullopt;
    }

    std::optional<NodeId> asProduct(const Node& quotient) {
        const std::optional<double> divisor = powerOfTwoIn(quotient.operands[1]);
        return divisor ? std::optional(
                             graph_.apply(Op::Multiply, {quotient.operands[0],
                                                         graph_.real(1 / *divisor, quotient.type)}))
                       : std::nullopt;
    }

    std::optional<Fraction> fractionIn(NodeId id) {
        const Node& node = graph_[id];
        if (node.op != Op::Multiply || node.type < Type::F32) {
            return std::nullopt;
        }
        const Node& factor = graph_[node.operands[0]];
        const std::optional<double> unit = powerOfTwoIn(node.operands[1]);
        const bool counts = (factor.op == Op::ToF32 || factor.op == Op::ToF64) &&
                            graph_[factor.operands[0]].type == Type::Integer &&
                            Bounds{0, 1 << 24}.contains(finder_.bounds().of(factor.operands[0]));
        return counts && unit && *unit <= 1 ? std::optional(Fraction{factor.operands[0], *unit})
                                            : std::nullopt;
    }

    std::optional<NodeId> fractionInSingles(NodeId id) {
        const std::optional<Fraction> fraction = fractionIn(id);
        return fraction ? std::optional(graph_.apply(Op::Multiply,
                                                     {graph_.apply(Op::ToF32, {fraction->count}),
                                                      graph_.real(fraction->unit, Type::F32)}))
                        : std::nullopt;
    }

    /// `random() < p` needs no reals in the cells, if the host can scale p.
    std::optional<NodeId> wholeComparison(const Node& test) {
        for (const bool isOnLeft : {true, false}) {
            const std::optional<Fraction> fraction = fractionIn(test.operands[isOnLeft ? 0 : 1]);
            const NodeId other = test.operands[isOnLeft ? 1 : 0];
            if (fraction && finder_.isTabulable(other)) {
                const NodeId threshold =
                    thresholdOf(other, *fraction, isOnLeft, (test.op == Op::Less) == isOnLeft);
                return graph_.apply(test.op, isOnLeft ? std::vector{fraction->count, threshold}
                                                      : std::vector{threshold, fraction->count});
            }
        }
        return std::nullopt;
    }

    /// NaN goes to the end at which the comparison fails.
    NodeId thresholdOf(NodeId real, const Fraction& fraction, bool failsWhenLow, bool roundsUp) {
        const Index top = finder_.bounds().of(fraction.count).most + 1;
        const auto clamped = [&](NodeId value, NodeId least, NodeId most) {
            for (const bool low : {failsWhenLow, !failsWhenLow}) {
                const NodeId inside = graph_.apply(Op::Less, low ? std::vector{least, value}
                                                                 : std::vector{value, most});
                value = graph_.apply(Op::Select, {inside, value, low ? least : most});
            }
            return value;
        };
        const auto turned = [&](NodeId value) {
            return roundsUp ? graph_.apply(Op::Negate, {value}) : value;
        };
        const NodeId scaled = graph_.apply(
            Op::Multiply, {graph_.converted(real, Type::F64), graph_.real(1 / fraction.unit)});
        const NodeId near = clamped(scaled, graph_.real(-1), graph_.real(static_cast<double>(top)));
        const NodeId whole =
            graph_.apply(Op::ToWhole, {turned(graph_.apply(Op::Floor, {turned(near)}))});
        // Only whole numbers have bounds.
        return clamped(whole, graph_.whole(-1), graph_.whole(top));
    }

    Graph& graph_;
    TableFinder finder_;
};

/// Sums of whole numbers may be made in any order. Added up by rows and then by slices, they have
/// parts that neighbouring cells share.
class SumSorter {
public:
    explicit SumSorter(Program& program) : graph_(program.graph) {
        const std::vector<NodeId> roots = program.stepRoots();
        ends_.insert(roots.begin(), roots.end());
        std::set<NodeId> used;
        for (const NodeId id : graph_.neededBy(roots)) {
            for (const NodeId operand : graph_[id].operands) {
                if (!used.insert(operand).second || !isSum(id)) {
                    ends_.insert(operand);
                }
            }
        }
    }

    NodeId sorted(NodeId old, NodeId made) {
        constexpr std::size_t kFewestTerms = 6;
        made_[old] = made;
        places_[old] = placeOf(graph_[old]);
        if (!isSum(old) || !ends_.contains(old)) {
            return made;
        }
        Terms terms;
        for (std::vector<NodeId> open = graph_[old].operands; !open.empty();) {
            const NodeId id = open.back();
            open.pop_back();
            if (isSum(id) && !ends_.contains(id)) {
                std::ranges::copy(graph_[id].operands, std::back_inserter(open));
            } else {
                terms.emplace(places_[id].value_or(kElsewhere), made_[id]);
            }
        }
        for (int axis = 0; axis < kAxes && (axis > 0 || terms.size() >= kFewestTerms); ++axis) {
            terms = summedAlong(terms, axis);
            made_[old] = terms.begin()->second;
        }
        return made_[old];
    }

private:
    /// By their offsets.
    using Terms = std::multimap<Triple, NodeId>;
    static constexpr Triple kElsewhere{kSideLimit, kSideLimit, kSideLimit};

    bool isSum(NodeId id) const {
        return graph_[id].op == Op::Add && graph_[id].type == Type::Integer;
    }

    /// The one offset at which it reads, if it reads at all.
    std::optional<Triple> placeOf(const Node& node) {
        std::optional<Triple> place =
            node.op == Op::Read ? std::optional(node.offset) : std::nullopt;
        for (const NodeId operand : node.operands) {
            if (const std::optional<Triple>& own = places_[operand]) {
                place = !place || place == own ? *own : kElsewhere;
            }
        }
        return place;
    }

    Terms summedAlong(const Terms& terms, int axis) {
        std::map<Triple, NodeId> sums;
        for (auto [offset, id] : terms) {
            Triple line = offset;
            line.at(axis) = 0;
            if (const auto [sum, isNew] = sums.emplace(line, id); !isNew) {
                sum->second = graph_.apply(Op::Add, {sum->second, id});
            }
        }
        return {sums.begin(), sums.end()};
    }

    Graph& graph_;
    /// The nodes that are used by more than one longer sum, or by anything else.
    std::set<NodeId> ends_;
    std::map<NodeId, NodeId> made_;
    std::map<NodeId, std::optional<Triple>> places_;
};

} // namespace

void rewriteSteps(Program& program, const std::function<NodeId(NodeId old, NodeId made)>& change) {
    std::unordered_map<NodeId, NodeId> made;
    for (const NodeId id : program.graph.neededBy(program.stepRoots())) {
        std::vector<NodeId> operands = program.graph[id].operands;
        for (NodeId& operand : operands) {
            operand = made.at(operand);
        }
        made[id] = change(id, program.graph.withOperands(id, std::move(operands)));
    }
    for (Stage& stage : std::span(program.stages).subspan(program.startStages)) {
        for (auto& [component, id] : stage.writes) {
            id = made.at(id);
        }
        stage.fault = stage.fault ? FaultNode(made.at(*stage.fault)) : std::nullopt;
    }
}

Program optimised(Program program, Trust trust) {
    if (trust == Trust::Model) {
        program.bounds = settledBounds(program);
    }
    SumSorter sums(program);
    rewriteSteps(program, [&](NodeId old, NodeId made) { return sums.sorted(old, made); });
    Simplifier simplifier(program);
    rewriteSteps(program, [&](NodeId, NodeId made) { return simplifier.simplified(made); });
    makeTables(program);
    return program;
}

} // namespace tessera::stencil
