#include "kinds/stencils/running/host_evaluator.h"
#include "kinds/stencils/compiler/loop_sums.h"

#include <fmt/format.h>

#include <cmath>

namespace tessera::stencil {
namespace {

/// A reduction's parts together. Its sums may pass 64 bits.
struct Totals {
    Tally rest;
    Large digits;

    Totals(const std::vector<Tally>& parts, bool isWholeSum) {
        Large high;
        Large middle;
        for (Tally part : parts) {
            high += Index{std::exchange(part.high, 0)};
            middle += Index{std::exchange(part.middle, 0)};
            digits += Index{std::exchange(part.low, 0)};
            rest.merge(part);
        }
        digits +=
            (high << (isWholeSum ? kWholeDigitBits : 2 * kDigitBits)) + (middle << kDigitBits);
    }

    // Either zero may have come first, so both give +0.
    double least() const { return realWithRank(rest.least); }
    double most() const { return realWithRank(rest.most); }

    static double realWithRank(Whole rank) {
        return op::sameBits<double>(rankOf(op::sameBits<double>(rank))) + 0.0;
    }

    double product() const {
        const double sign = rest.negatives % 2 == 0 ? 1 : -1;
        if (least() == 0 || !std::isfinite(most())) {
            return sign * least() * most() + 0.0;
        }
        // The logarithms may come to a great many doublings, which are taken out exactly.
        static const Large kLn2("0xB17217F7D1CF79ABC9E3B39803F");
        const Large more = digits / kLn2;
        const Large left = digits - more * kLn2;
        const double high = nearestDouble(left);
        const auto [growth, few] = maths::Exponential<maths::Pair>::of(
            maths::timesExactly(maths::Pair{high, nearestDouble(left - Large(high))},
                                std::ldexp(1.0, -3 * kDigitBits)));
        const double doublings = few + more.get_d() + static_cast<double>(rest.doublings);
        return sign * op::zeroIfDenormal(maths::scaled(maths::rounded(growth + 1.0),
                                                       maths::limitedTo(1200, doublings))
                                             .product());
    }
};

} // namespace

std::vector<Index> hostValuesIn(const Program& program, std::span<const NodeId> roots) {
    std::vector<NodeId> all(roots.begin(), roots.end());
    for (const NodeId sum : loopSumsIn(program.graph, roots)) {
        all.push_back(program.graph.sums[program.graph[sum].number].body);
    }
    std::vector<Index> numbers;
    for (const NodeId id : program.graph.neededBy(all)) {
        if (const Node& node = program.graph[id];
            node.op == Op::Parameter && node.number >= kFirstHostValue) {
            numbers.push_back(node.number - kFirstHostValue);
        }
    }
    return numbers;
}

Call HostEvaluator::callServing(std::span<const NodeId> roots) {
    const Program& program = simulation_.program();
    Call call = call_;
    for (const Index number :
         program.hostValues.empty() ? std::vector<Index>() : hostValuesIn(program, roots)) {
        const NodeId id = program.hostValues[number];
        const auto& [whole, real] = numberOf(id);
        call.parameters[kFirstHostValue + number] =
            program.graph[id].type == Type::Integer ? nearestDouble(whole) : real;
    }
    return call;
}

HostEvaluator::Number HostEvaluator::probed(const Node& probe) const {
    const Cells cell = simulation_.read({probe.number, {probe.offset, {1, 1, 1}}});
    return CellArray::packed(cell.data(), simulation_.schema().layers[probe.number].storage,
                             {1, 1, 1})
        .visit({}, []<class Stored>(const Stored* stored) {
            return std::is_integral_v<Stored> ? Number{static_cast<Index>(*stored)}
                                              : Number{0, static_cast<double>(*stored)};
        });
}

HostEvaluator::Outcome HostEvaluator::realSum(Index reduction, Call call) const {
    // The largest term fills the high digit. Its size seldom changes, so the last is tried first.
    int& exponent = simulation_.lastExponentOf(reduction);
    for (;;) {
        const int shift = kDigitBits - 1 - exponent;
        call.scales[0] = std::ldexp(1.0, shift / 2);
        call.scales[1] = std::ldexp(1.0, shift - shift / 2);
        const Totals totals(simulation_.tally(reduction, call), false);
        const auto cause = static_cast<unsigned>(totals.rest.cause);
        const double largest = std::max(-totals.least(), totals.most());
        if (largest == 0 || !std::isfinite(largest)) {
            return {{0, totals.least() + totals.most()}, cause};
        }
        if (std::exchange(exponent, std::ilogb(largest)) == std::ilogb(largest)) {
            return {{0, op::zeroIfDenormal(
                            std::ldexp(nearestDouble(totals.digits), -shift - 2 * kDigitBits))},
                    cause};
        }
    }
}

HostEvaluator::Outcome HostEvaluator::reduce(Index reduction) {
    const Program& program = simulation_.program();
    const ReductionKind kind = program.reductions[reduction].kind;
    simulation_.makeTransforms(program.reductions[reduction].transforms, call_.step);
    const Call call = callServing(program.reductions[reduction].roots());
    if (kind == ReductionKind::Sum &&
        program.graph[program.reductions[reduction].term].type != Type::Integer) {
        return realSum(reduction, call);
    }
    const Totals totals(simulation_.tally(reduction, call), kind == ReductionKind::Sum);
    const auto cause = static_cast<unsigned>(totals.rest.cause);
    switch (kind) {
    case ReductionKind::Least:
        return {{Index{totals.rest.least}, totals.least()}, cause};
    case ReductionKind::Most:
        return {{Index{totals.rest.most}, totals.most()}, cause};
    case ReductionKind::Product:
        return {{Index{totals.rest.wrappedProduct}, totals.product()}, cause};
    case ReductionKind::Sum:
        break;
    }
    return {{totals.digits}, cause};
}

HostEvaluator::Number HostEvaluator::leafOf(const Node& node) {
    if (node.op == Op::Probe) {
        return probed(node);
    }
    if (node.op != Op::Reduced && node.op != Op::ReducedFault) {
        const Value value = leafValue(node, call_, {});
        return {value.whole, value.real};
    }
    if (!reduced_.contains(node.number)) {
        reduced_.emplace(node.number, reduce(node.number));
    }
    const Outcome& outcome = reduced_.at(node.number);
    return node.op == Op::Reduced ? outcome.number : Number{outcome.cause + 1};
}

HostEvaluator::Number HostEvaluator::resultOf(const Node& node) const {
    const Graph& graph = simulation_.program().graph;
    const Number& first = known_.at(node.operands.front());
    const Number& last = known_.at(node.operands.back());
    if (node.op == Op::Select) {
        return first.whole != 0 ? known_.at(node.operands[1]) : last;
    }
    const DenormalsFlushed flushed;
    if (graph[node.operands.front()].type != Type::Integer) {
        const Value value = graph.evaluate(
            node, {Value{first.whole.get_si(), first.real}, Value{last.whole.get_si(), last.real}});
        return {value.whole, value.real};
    }
    if (node.type >= Type::F32) {
        const double real = nearestDouble(first.whole);
        return {0, node.type == Type::F32 ? static_cast<float>(real) : real};
    }
    if (std::optional<Large> result = exactly(node.op, first.whole, last.whole)) {
        return {std::move(*result)};
    }
    throw BlowUpError("a whole number in a report passes the limit of 65,536 bits", std::nullopt);
}

const HostEvaluator::Number& HostEvaluator::numberOf(NodeId root) {
    const Graph& graph = simulation_.program().graph;
    for (const NodeId id : graph.neededBy({&root, 1})) {
        if (!known_.contains(id)) {
            known_.emplace(id,
                           graph[id].operands.empty() ? leafOf(graph[id]) : resultOf(graph[id]));
        }
    }
    return known_.at(root);
}

tessera::Value HostEvaluator::valueOf(const Report& report) {
    const Program& program = simulation_.program();
    if (const Index number = report.fault ? numberOf(*report.fault).whole.get_si() : 0;
        number > 0) {
        const Fault& fault = program.faults[number - 1];
        throw BlowUpError(program.source->pointingAt(
                              fault.place, fmt::format("{}, in a report at step {}", fault.cause,
                                                       formatCount(call_.step))),
                          std::nullopt);
    }
    if (report.overflow && numberOf(report.overflow->fault).whole != 0) {
        return numberOf(report.overflow->real).real;
    }
    const Number& number = numberOf(report.value);
    if (program.graph[report.value].type >= Type::F32) {
        return number.real;
    }
    return tessera::valueOf(BigCount(number.whole));
}

} // namespace tessera::stencil
