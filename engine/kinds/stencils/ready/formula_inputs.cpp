#include "kinds/stencils/ready/formula_inputs.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace tessera::ready {
namespace {

using Accuracy = FormulaSettings::Accuracy;

/// A weighted sum of neighbours, divided by `divisor` and by the spacing to the power of `order`.
struct Difference {
    /// By offset, with y pointing north.
    std::map<Triple, Index> weights;
    Index divisor = 1;
    int order = 0;
};

/// Gives each weight to all the reflections and rotations of its offset.
Difference symmetricDifference(int dimensions, const Difference& seed) {
    Difference result{{}, seed.divisor, seed.order};
    for (const auto& [given, weight] : seed.weights) {
        Triple offset = given;
        std::ranges::sort(offset);
        for (bool more = true; more; more = std::ranges::next_permutation(offset).found) {
            if (std::count(offset.begin() + dimensions, offset.end(), 0) == 3 - dimensions) {
                for (int signs = 0; signs < 8; ++signs) {
                    result.weights[{offset[0] * (1 - signs % 2 * 2),
                                    offset[1] * (1 - signs / 2 % 2 * 2),
                                    offset[2] * (1 - signs / 4 * 2)}] = weight;
                }
            }
        }
    }
    return result;
}

Difference axialDifference(int axis, const std::vector<Index>& weights, Index divisor, int order) {
    Difference result{{}, divisor, order};
    for (Index index = 0; index < std::ssize(weights); ++index) {
        Triple offset{};
        offset.at(axis) = index - std::ssize(weights) / 2;
        result.weights[offset] = weights[index];
    }
    return result;
}

/// Central, of second or fourth order.
Difference derivativeAlong(int axis, int order, Accuracy accuracy) {
    if (accuracy == Accuracy::High) {
        return std::array{axialDifference(axis, {1, -8, 0, 8, -1}, 12, 1),
                          axialDifference(axis, {-1, 16, -30, 16, -1}, 12, 2),
                          axialDifference(axis, {1, -8, 13, 0, -13, 8, -1}, 8, 3)}
            .at(order - 1);
    }
    return std::array{axialDifference(axis, {-1, 0, 1}, 2, 1),
                      axialDifference(axis, {1, -2, 1}, 1, 2),
                      axialDifference(axis, {-1, 2, 0, -2, 1}, 2, 3)}
        .at(order - 1);
}

// In two and three dimensions these are the isotropic stencils of Patra and Karttunen (2006).

Difference laplacianIn(int dimensions, Accuracy accuracy) {
    const Difference plain{{{{0}, Index{-2} * dimensions}, {{1}, 1}}, 1, 2};
    if (accuracy == Accuracy::Inbuilt) {
        return symmetricDifference(dimensions, {plain.weights});
    }
    if (dimensions == 1) {
        return derivativeAlong(0, 2, accuracy);
    }
    if (dimensions == 3) {
        return symmetricDifference(3,
                                   {{{{0}, -128}, {{1}, 14}, {{1, 1}, 3}, {{1, 1, 1}, 1}}, 30, 2});
    }
    if (accuracy == Accuracy::High) {
        return symmetricDifference(
            2, {{{{0}, -252}, {{1}, 52}, {{1, 1}, 16}, {{2}, -1}, {{2, 1}, -2}}, 60, 2});
    }
    return symmetricDifference(2, accuracy == Accuracy::Low
                                      ? plain
                                      : Difference{{{{0}, -20}, {{1}, 4}, {{1, 1}, 1}}, 6, 2});
}

Difference bilaplacianIn(int dimensions) {
    if (dimensions == 1) {
        return axialDifference(0, {1, -4, 6, -4, 1}, 1, 4);
    }
    if (dimensions == 2) {
        return symmetricDifference(
            2, {{{{0}, 36}, {{1}, -10}, {{1, 1}, -2}, {{2}, 1}, {{2, 1}, 1}}, 3, 4});
    }
    return symmetricDifference(
        3,
        {{{{0}, 360}, {{1, 1}, -36}, {{1, 1, 1}, -20}, {{2, 1, 1}, 10}, {{2, 2, 2}, -1}}, 36, 4});
}

Difference composedDifference(const Difference& outer, const Difference& inner) {
    Difference result{{}, outer.divisor * inner.divisor, outer.order + inner.order};
    for (const auto& [p, first] : outer.weights) {
        for (const auto& [q, second] : inner.weights) {
            result.weights[{p[0] + q[0], p[1] + q[1], p[2] + q[2]}] += first * second;
        }
    }
    return result;
}

Difference gaussianIn(int dimensions) {
    if (dimensions == 3) {
        throw InputError("the input gaussian_ cannot be imported in three dimensions");
    }
    return dimensions == 1
               ? axialDifference(0, {1, 4, 6, 4, 1}, 16, 0)
               : symmetricDifference(
                     2, {{{{0}, 41}, {{1}, 26}, {{1, 1}, 16}, {{2}, 7}, {{2, 1}, 4}, {{2, 2}, 1}},
                         273});
}

Difference sobelTowards(const Triple& way) {
    Difference result;
    for (Index y = -1; y <= 1; ++y) {
        for (Index x = -1; x <= 1; ++x) {
            const bool doubled = way[0] * way[1] == 0 && x * y == 0;
            result.weights[{x, y, 0}] = (x * way[0] + y * way[1]) * (doubled ? 2 : 1);
        }
    }
    return result;
}

/// Of "nw" or "u2e3".
std::optional<Triple> compassOffset(std::string_view text) {
    constexpr Index kFarthest = 10;
    Triple offset{};
    for (int axis = 2; axis >= 0 && !text.empty(); --axis) {
        const std::size_t sign =
            std::string_view(std::array{"we", "sn", "du"}.at(axis)).find(text[0]);
        if (sign != std::string::npos) {
            const std::size_t end = std::min(text.find_first_not_of("0123456789", 1), text.size());
            const Index distance =
                end == 1 ? 1 : parseNumber<Index>(text.substr(1, end - 1)).value_or(0);
            if (distance < 1 || distance > kFarthest) {
                return std::nullopt;
            }
            offset.at(axis) = sign == 0 ? -distance : distance;
            text.remove_prefix(end);
        }
    }
    return text.empty() && offset != Triple{} ? std::optional(offset) : std::nullopt;
}

std::optional<Difference> differenceNamed(std::string_view name, int dimensions,
                                          Accuracy accuracy) {
    if (name == "laplacian") {
        return laplacianIn(dimensions, accuracy);
    }
    if (name == "bilaplacian") {
        return bilaplacianIn(dimensions);
    }
    if (name == "trilaplacian") {
        return composedDifference(laplacianIn(dimensions, Accuracy::Medium),
                                  bilaplacianIn(dimensions));
    }
    if (name == "gaussian") {
        return gaussianIn(dimensions);
    }
    for (const char* way : {"N", "NE", "E", "SE", "S", "SW", "W", "NW"}) {
        if (name == std::string("sobel") + way) {
            return sobelTowards(*compassOffset(lowerCase(way)));
        }
    }
    for (int axis = 0; axis < kAxes; ++axis) {
        for (int order = 1; order <= 3; ++order) {
            if (name == fmt::format(
                            "{}_{}", "xyz" [axis],
                            std::array { "gradient", "deriv2", "deriv3" }.at(order - 1))) {
                return derivativeAlong(axis, order, accuracy);
            }
        }
    }
    return std::nullopt;
}

class InputPrinter {
public:
    InputPrinter(const FormulaSettings& settings, ModelDraft& draft, Index chemical)
        : settings_(settings), draft_(draft), field_(draft.fields()[chemical]) {}

    /// Along an axis that the grid lacks, a cell is its own neighbour.
    std::string neighbour(Triple offset) const {
        offset[1] = -offset[1];
        const std::span used(offset.data(), draft_.dimensions());
        const auto [least, most] = std::ranges::minmax(used);
        if (!settings_.wraps && std::max(-least, most) > 1) {
            draft_.warn("the formula reads more than one cell past an edge, where this finds a "
                        "mirror image and Ready repeats the edge cell");
        }
        return least == 0 && most == 0 ? field_
                                       : fmt::format("{}[{}]", field_, fmt::join(used, ", "));
    }

    /// Cells of the same weight are added first, and the least weight comes first, as in Ready.
    std::string sum(const Difference& difference) const {
        std::map<Index, std::vector<std::string>> groups;
        for (const auto& [offset, weight] : difference.weights) {
            if (weight != 0) {
                groups[weight].push_back(neighbour(offset));
            }
        }
        std::vector<std::string> terms;
        for (const auto& [weight, cells] : groups) {
            const std::string all = fmt::format("{}", fmt::join(cells, " + "));
            terms.push_back(weight == 1 ? all
                                        : fmt::format("{} * {}", weight,
                                                      cells.size() == 1 ? all : "(" + all + ")"));
        }
        const std::string total = fmt::format("{}", fmt::join(terms, " + "));
        const std::optional<std::string> spacing = draft_.parameterNamed("dx");
        if (spacing && difference.order > 0) {
            return fmt::format("({}) / ({} * {}^{})", total, difference.divisor, *spacing,
                               difference.order);
        }
        return difference.divisor == 1 ? total
                                       : fmt::format("({}) / {}", total, difference.divisor);
    }

    std::string squaredGradient() const {
        std::vector<std::string> terms(draft_.dimensions());
        for (int axis = 0; axis < draft_.dimensions(); ++axis) {
            terms[axis] = fmt::format("({})^2", sum(derivativeAlong(axis, 1, settings_.accuracy)));
        }
        return fmt::format("{}", fmt::join(terms, " + "));
    }

private:
    const FormulaSettings& settings_;
    ModelDraft& draft_;
    std::string field_;
};

} // namespace

std::optional<std::string> formulaInput(std::string_view name, const FormulaSettings& settings,
                                        ModelDraft& draft) {
    const std::size_t cut = name.rfind('_');
    if (cut == std::string::npos) {
        return name == "dx" ? std::optional<std::string>("1") : std::nullopt;
    }
    const std::string_view head = name.substr(0, cut);
    const std::string_view tail = name.substr(cut + 1);
    if (tail == "pos" && (head == "x" || head == "y" || head == "z")) {
        const int axis = head[0] - 'x';
        return fmt::format("{}({}) / {}", draft.type(), draft.coordinate(axis), draft.side(axis));
    }
    if (const std::optional<Index> chemical = draft.chemicalNamed(tail)) {
        const InputPrinter printer(settings, draft, *chemical);
        if (head == "gradient_mag_squared") {
            return printer.squaredGradient();
        }
        if (const auto difference = differenceNamed(head, draft.dimensions(), settings.accuracy)) {
            return printer.sum(*difference);
        }
    }
    const std::optional<Index> chemical = draft.chemicalNamed(head);
    const std::optional<Triple> offset = compassOffset(tail);
    if (chemical && offset) {
        return InputPrinter(settings, draft, *chemical).neighbour(*offset);
    }
    return std::nullopt;
}

} // namespace tessera::ready
