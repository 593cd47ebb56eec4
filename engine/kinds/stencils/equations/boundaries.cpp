#include "kinds/stencils/equations/equations.h"

#include <fmt/format.h>

namespace tessera::stencil {
namespace {

/// The axis, and whether it is the higher side.
std::pair<int, bool> sideNamed(const std::string& name, int dimensions) {
    std::vector<std::string> sides{"left", "right", "top", "bottom", "front", "back"};
    sides.resize(2 * static_cast<std::size_t>(dimensions));
    const auto side = static_cast<int>(std::ranges::find(sides, name) - sides.begin());
    if (side == std::ssize(sides)) {
        const std::string suggestion = suggestionFor(name, sides);
        throw InputError(fmt::format("this grid has no side {}{}", name,
                                     suggestion.empty()
                                         ? fmt::format(": choose from {}", fmt::join(sides, ", "))
                                         : suggestion));
    }
    return {side / 2, side % 2 == 1};
}

void requireSuitable(const Program& program, Index component, int axis, NodeId value) {
    const Layer& layer = program.layers[component];
    if (program.edges.at(axis) == Edge::Torus) {
        throw InputError("a torus has no sides: declare edges noflux, or edges plane");
    }
    if (!layer.shape.has.at(axis) || layer.shape.size.at(axis) != program.grid.size.at(axis)) {
        throw InputError(
            fmt::format("{} lacks the axis {}, or is staggered along it", layer.name, "xyz"[axis]));
    }
    for (const NodeId id : program.graph.neededBy({&value, 1})) {
        if (program.graph[id].op == Op::Coordinate && program.graph[id].number == axis) {
            throw InputError(fmt::format("{} is fixed on this side: write its value there instead",
                                         "xyz"[axis]));
        }
    }
    for (NodeId id = 0; id < program.graph.size(); ++id) {
        if (const Node& node = program.graph[id];
            node.op == Op::Read && node.number == component && node.offset.at(axis) != 0) {
            throw InputError(fmt::format(
                "the neighbours of {} have been read already: move this up", layer.name));
        }
    }
}

} // namespace

void takeSpacing(const Declaration& spacing, Program& program, Expressions& expressions) {
    if (spacing.values.size() != 1 && std::ssize(spacing.values) != program.dimensions) {
        throw InputError("expected one spacing, or one for each axis");
    }
    if (expressions.arithmetic().hasUsedSpacing() || !program.boundaries.empty()) {
        throw InputError(
            "the spacing must come before any position, derivative or boundary: move it up");
    }
    for (int axis = 0; axis < program.dimensions; ++axis) {
        program.spacing.push_back(
            expressions.positive(spacing.values[axis % spacing.values.size()], "spacing"));
    }
}

void takeBoundary(const Declaration& boundary, Program& program, Expressions& expressions) {
    const Field& field = expressions.fieldNamed(boundary.name);
    program.requireStored(field.firstComponent);
    if (isWhole(field.storage)) {
        throw InputError(field.name +
                         " holds whole numbers, and so has no boundary: make it f32 or f64");
    }
    Arithmetic& math = expressions.arithmetic();
    const Term given = expressions.value(boundary.values[0]);
    const Term value =
        math.converted(given, std::max(Type::F32, given.firm ? math.typeOfTerm(given) : Type::F64));
    if (value.fault) {
        throw InputError("a boundary cannot have a value that may fail, as int, div and mod may: "
                         "use floor, and reals");
    }
    const Index first = expressions.componentOf(field, boundary.element);
    for (const Token& side : boundary.words) {
        expressions.at(side.place, [&] {
            const auto [axis, isHigher] = sideNamed(side.text, program.dimensions);
            for (Index component = first;
                 component < first + (boundary.element ? 1 : field.elements); ++component) {
                requireSuitable(program, component, axis, value.id);
                if (!program.boundaries
                         .emplace(std::tuple(component, axis, isHigher),
                                  Boundary{value.id, boundary.isSlope})
                         .second) {
                    throw InputError(
                        fmt::format("{} has a condition on its {} side already: keep one of them",
                                    program.layers[component].name, side.text));
                }
            }
        });
    }
}

} // namespace tessera::stencil
