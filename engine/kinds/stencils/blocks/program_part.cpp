#include "kinds/stencils/blocks/program_part.h"

namespace tessera::stencil {
namespace {

/// How far a value depends on cells before its own along an axis, and after.
struct Dependence {
    Index before = 0;
    Index after = 0;
};

bool isStaggered(const Program& program, int axis) {
    return std::ranges::any_of(program.fields, [&](const Field& field) {
        return field.shape.size.at(axis) > program.grid.size.at(axis);
    });
}

/// Given that of each component.
Dependence dependenceOf(const Program& program, int axis, NodeId root,
                        const std::vector<Dependence>& known) {
    Dependence found;
    for (const NodeId id : program.graph.neededBy({&root, 1})) {
        const Node& node = program.graph[id];
        if (node.op != Op::Read || !program.layers[node.number].shape.has.at(axis)) {
            continue;
        }
        const auto [before, after] = known[node.number];
        const Index offset = node.offset.at(axis);
        found = {std::max(found.before, before - offset), std::max(found.after, after + offset)};
        // A mirror turns an offset round, and a staggered field's mirror is a cell further on.
        if (program.edges.at(axis) == Edge::NoFlux || isStaggered(program, axis)) {
            const Index either =
                std::max(before, after) + std::abs(offset) + (isStaggered(program, axis) ? 1 : 0);
            found = {std::max(found.before, either), std::max(found.after, either)};
        }
    }
    return found;
}

Index reachAlong(const Program& program, int axis, std::span<const Stage> stages, Index runs) {
    std::vector<Dependence> known(program.components.size());
    Index reach = 0;
    for (Index turn = 0; turn < runs * std::ssize(stages); ++turn) {
        const std::vector<Dependence> earlier = known;
        for (const auto& [component, id] : stages[turn % stages.size()].writes) {
            known[component] = dependenceOf(program, axis, id, earlier);
            reach = std::max({reach, known[component].before, known[component].after});
        }
        if (const std::optional<NodeId>& fault = stages[turn % stages.size()].fault) {
            const auto [before, after] = dependenceOf(program, axis, *fault, earlier);
            reach = std::max({reach, before, after});
        }
    }
    return reach;
}

} // namespace

Triple reachOf(const Program& program, std::span<const Stage> stages, Index runs) {
    Triple reach{};
    for (int axis = 0; axis < program.dimensions; ++axis) {
        reach.at(axis) = reachAlong(program, axis, stages, runs);
    }
    return reach;
}

Triple reachOutsideSteps(const Program& program) {
    std::vector<Stage> stages(program.stages.begin(), program.stages.begin() + program.startStages);
    for (const Reduction& reduction : program.reductions) {
        stages.push_back({reduction.shape, {{0, reduction.term}}, reduction.fault});
    }
    Triple reach{};
    for (const Stage& stage : stages) {
        std::ranges::transform(reach, reachOf(program, {&stage, 1}), reach.begin(),
                               std::ranges::max);
    }
    return reach;
}

bool canCut(const Program& program, int axis) {
    return program.edges.at(axis) != Edge::Torus || !isStaggered(program, axis);
}

Program partOf(const Program& whole, const Triple& size, const std::array<bool, kAxes>& cut) {
    Program part = whole;
    const auto resize = [&](Shape& shape) {
        for (int axis = 0; axis < kAxes; ++axis) {
            shape.size.at(axis) +=
                shape.has.at(axis) ? size.at(axis) - whole.grid.size.at(axis) : 0;
        }
    };
    resize(part.grid);
    std::ranges::for_each(part.fields, resize, &Field::shape);
    std::ranges::for_each(part.layers, resize, &Layer::shape);
    std::ranges::for_each(part.stages, resize, &Stage::shape);
    std::ranges::for_each(part.reductions, resize, &Reduction::shape);
    for (int axis = 0; axis < kAxes; ++axis) {
        if (cut.at(axis) && part.cutFrom.at(axis) == 0) {
            part.cutFrom.at(axis) = whole.grid.size.at(axis);
        }
    }
    return part;
}

void Placement::tell(Call& call, const Program& part, const Shape& shape) const {
    const Box cells = ownCells(part, shape);
    for (int axis = 0; axis < kAxes; ++axis) {
        call.origin[axis] = shape.has.at(axis) ? call.origin[axis] + origin.at(axis) : 0;
        call.ownFirst[axis] = cells.first.at(axis);
        call.ownEnd[axis] = cells.end(axis);
    }
}

Box Placement::ownCells(const Program& part, const Shape& shape) const {
    Box cells = own;
    for (int axis = 0; axis < kAxes; ++axis) {
        if (!shape.has.at(axis)) {
            cells.count.at(axis) = origin.at(axis) + own.first.at(axis) == 0 ? 1 : 0;
            cells.first.at(axis) = 0;
        } else if (origin.at(axis) + own.end(axis) == wholeSize.at(axis)) {
            cells.count.at(axis) += shape.size.at(axis) - part.grid.size.at(axis);
        }
    }
    return cells;
}

} // namespace tessera::stencil
