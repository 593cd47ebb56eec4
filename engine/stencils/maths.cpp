#include "stencils/maths.h"

#include <functional>
#include <limits>
#include <numbers>

namespace tessera::stencil {
namespace {

/// A node that can be written in formulas.
struct Real {
    Graph* graph;
    NodeId id;

    Real with(Op op) const { return {graph, graph->apply(op, {id})}; }
    Real with(Op op, Real other) const { return {graph, graph->apply(op, {id, other.id})}; }
    Real constant(double value) const { return {graph, graph->real(value)}; }
    Real operator+(Real other) const { return with(Op::Add, other); }
    Real operator-(Real other) const { return with(Op::Subtract, other); }
    Real operator*(Real other) const { return with(Op::Multiply, other); }
    Real operator/(Real other) const { return with(Op::Divide, other); }
    Real operator+(double value) const { return *this + constant(value); }
    Real operator*(double value) const { return *this * constant(value); }
    Real operator<(double value) const { return with(Op::Less, constant(value)); }
    Real operator>(double value) const { return constant(value).with(Op::Less, *this); }
    /// Of a comparison.
    Real choose(Real yes, Real no) const {
        return {graph, graph->apply(Op::Select, {id, yes.id, no.id})};
    }
    Real rounded() const { return (*this + 0.5).with(Op::Floor); }
    Real asPowerOfTwo() const { return with(Op::ToWhole).with(Op::PowerOfTwo); }
};

constexpr double kInfinity = std::numeric_limits<double>::infinity();
// Split so that multiples of the leading parts are exact.
constexpr double kLn2High = 0x1.62e42feep-1;
constexpr double kLn2Low = 0x1.a39ef35793c76p-33;
constexpr std::array kHalfPi{0x1.921fb544p0, 0x1.0b4611a6p-34, 0x1.3198a2e037073p-69};

Real series(Real x, int terms, const std::function<double(int)>& coefficient) {
    Real sum = x.constant(coefficient(terms - 1));
    for (int power = terms - 2; power >= 0; --power) {
        sum = sum * x + coefficient(power);
    }
    return sum;
}

double inverseFactorial(int number) {
    double factorial = 1;
    for (; number > 1; --number) {
        factorial *= number;
    }
    return 1 / factorial;
}

/// exp(x) - 1, for x within ln 2 / 2 of zero.
Real smallGrowth(Real x) {
    return x * series(x, 13, [](int power) { return inverseFactorial(power + 1); });
}

Real sineFromQuarter(Real x, double firstQuarter) {
    const Real quarters = (x * (2 / std::numbers::pi)).rounded();
    Real rest = x;
    for (const double part : kHalfPi) {
        rest = rest - quarters * part;
    }
    const Real square = (rest * rest).with(Op::Negate);
    const Real sine =
        rest * series(square, 9, [](int power) { return inverseFactorial(2 * power + 1); });
    const Real cosine = series(square, 10, [](int power) { return inverseFactorial(2 * power); });
    const auto isOdd = [](Real count) { return count * 0.5 - (count * 0.5).with(Op::Floor) > 0; };
    const Real turn = quarters + firstQuarter;
    const Real size = isOdd(turn).choose(cosine, sine);
    return isOdd((turn * 0.5).with(Op::Floor)).choose(size.with(Op::Negate), size);
}

} // namespace

NodeId expOf(Graph& graph, NodeId argument) {
    const Real wild{&graph, argument};
    const Real x =
        (wild < -750).choose(wild.constant(-750), (wild > 750).choose(wild.constant(750), wild));
    const Real doublings = (x * std::numbers::log2e).rounded();
    const Real rest = x - doublings * kLn2High - doublings * kLn2Low;
    // In two halves, each of which is in range.
    const Real half = (doublings * 0.5).with(Op::Floor);
    return ((smallGrowth(rest) + 1) * half.asPowerOfTwo() * (doublings - half).asPowerOfTwo()).id;
}

NodeId logOf(Graph& graph, NodeId argument) {
    const Real x{&graph, argument};
    const Real below = x.with(Op::ExponentOf).with(Op::ToF64);
    const Real fraction = x / below.asPowerOfTwo();
    const Real large = fraction > std::numbers::sqrt2;
    const Real exponent = large.choose(below + 1, below);
    const Real near = large.choose(fraction * 0.5, fraction);
    const Real ratio = (near + -1) / (near + 1);
    const Real rest =
        ratio * series(ratio * ratio, 11, [](int power) { return 2.0 / (2 * power + 1); });
    const Real finite = exponent * kLn2High + (rest + exponent * kLn2Low);
    const Real atZero =
        x.with(Op::Equal, x.constant(0))
            .choose(x.constant(-kInfinity), x.constant(std::numeric_limits<double>::quiet_NaN()));
    return (x > 0).choose((x < kInfinity).choose(finite, x), atZero).id;
}

NodeId tanhOf(Graph& graph, NodeId argument) {
    const Real x{&graph, argument};
    const Real twice = x.with(Op::Abs) * -2;
    const Real fall =
        (twice > -0.34).choose(smallGrowth(twice), Real{&graph, expOf(graph, twice.id)} + -1);
    const Real negative = fall / (fall + 2);
    return (x < 0).choose(negative, negative.with(Op::Abs)).id;
}

NodeId sinOf(Graph& graph, NodeId argument) {
    return sineFromQuarter({&graph, argument}, 0).id;
}

NodeId cosOf(Graph& graph, NodeId argument) {
    return sineFromQuarter({&graph, argument}, 1).id;
}

} // namespace tessera::stencil
