#include "kinds/stencils/compiler/arithmetic.h"

#include <fmt/format.h>
#include <numbers>

namespace tessera::stencil {

Term Arithmetic::spacingAlong(Index axis) {
    hasUsedSpacing_ = true;
    return {spacingOf(program(), axis)};
}

Term Arithmetic::position(const Term& coordinate) {
    const Node node = graph()[coordinate.id];
    if (node.op != Op::Coordinate) {
        throw InputError("position takes x, y or z");
    }
    return apply("*", {apply("+", {coordinate, real(0.5)}), spacingAlong(node.number)});
}

Term Arithmetic::waveNumber(Index axis) {
    const Index size = program().grid.size.at(axis);
    const Term place{graph().leaf(Op::Coordinate, Type::Integer, axis)};
    const Term turns = choose(apply("<", {place, whole(ceilDiv(size, 2))}), place,
                              apply("-", {place, whole(size)}));
    return apply("*", {turns, quotient(real(2 * std::numbers::pi / static_cast<double>(size)),
                                       spacingAlong(axis))});
}

Term Arithmetic::beside(const Term& a, int axis, Index distance) {
    if (axis >= program().dimensions) {
        throw InputError(
            fmt::format("this grid has only {}", formatCount(program().dimensions, "dimension")));
    }
    Triple offset{};
    offset.at(axis) = distance;
    return shifted(a, offset);
}

/// Axes with the same spacing are added up first, and so take one multiplication.
Term Arithmetic::laplacian(const Term& a) {
    std::map<NodeId, std::vector<int>> axesBySpacing;
    for (int axis = 0; axis < program().dimensions; ++axis) {
        axesBySpacing[spacingAlong(axis).id].push_back(axis);
    }
    std::optional<Term> total;
    for (const auto& [spacing, axes] : axesBySpacing) {
        Term sum = apply("+", {beside(a, axes.front(), -1), beside(a, axes.front(), 1)});
        for (const int axis : std::span(axes).subspan(1)) {
            sum = apply("+", {apply("+", {sum, beside(a, axis, -1)}), beside(a, axis, 1)});
        }
        sum = apply("-", {sum, apply("*", {whole(2 * std::ssize(axes)), a})});
        if (spacing != real(1).id) {
            sum = apply("*", {sum, quotient(whole(1), apply("*", {{spacing}, {spacing}}))});
        }
        total = total ? apply("+", {*total, sum}) : sum;
    }
    return total.value();
}

Term Arithmetic::slope(const Term& a, int axis) {
    const Term difference = apply("-", {beside(a, axis, 1), beside(a, axis, -1)});
    return apply("*", {difference, quotient(real(0.5), spacingAlong(axis))});
}

} // namespace tessera::stencil
