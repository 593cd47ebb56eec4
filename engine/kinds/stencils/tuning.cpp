// What makes a StencilModel Tunable.

#include "kinds/stencils/compiler/loop_sums.h"
#include "kinds/stencils/kernels/call.h"
#include "kinds/stencils/stencil_model.h"

namespace tessera {

std::vector<Tunable::Knob> StencilModel::knobs() const {
    std::vector<Knob> all;
    for (const Parameter& parameter : schema().parameters) {
        all.push_back({parameter.name, settings_.parameters[all.size()], parameter.range});
    }
    return all;
}

std::shared_ptr<const Model> StencilModel::varied(const ParameterValues& values,
                                                  std::optional<std::uint64_t> seed) const {
    return with({settings_.parameters, seed.value_or(settings_.seed)})->withParameters(values);
}

bool StencilModel::startDependsOn(const ParameterValues& values) const {
    const stencil::Graph& graph = program_->graph;
    const auto mayVary = [&](stencil::NodeId id) {
        const stencil::Node& node = graph[id];
        return node.op == stencil::Op::Parameter &&
               (node.number >= stencil::kTimeBase ||
                std::ranges::count(values, schema().parameters[node.number].name,
                                   &ParameterValues::value_type::first) > 0);
    };
    return std::ranges::any_of(program_->fields, [&](const stencil::Field& field) {
        const stencil::Stage& start = program_->stages[&field - program_->fields.data()];
        const std::vector<stencil::NodeId> roots = start.roots();
        return schema().layers[field.firstComponent].isStored() &&
               (!start.transforms.empty() || !loopSumsIn(graph, roots).empty() ||
                std::ranges::any_of(graph.neededBy(roots), mayVary));
    });
}

std::vector<Index> StencilModel::shapeOfField(std::string_view name) const {
    const std::vector<Index> layers = schema().layersNamed(name);
    std::vector<Index> shape(layers.size() > 1 ? 1 : 0, std::ssize(layers));
    const FieldShape& own = schema().layers[layers.front()].shape;
    for (int axis = kAxes - 1; axis >= 0; --axis) {
        shape.insert(shape.end(), own.has.at(axis) ? 1 : 0, own.size.at(axis));
    }
    return shape;
}

std::vector<double> StencilModel::numbersOfField(const Simulation& simulation,
                                                 std::string_view name) const {
    std::vector<double> numbers;
    for (const Index layer : schema().layersNamed(name)) {
        for (const Box& box : piecesOf(schema().layers[layer].shape.box())) {
            std::ranges::copy(simulation.expect<FieldSimulation>().numbersIn({layer, box}),
                              std::back_inserter(numbers));
        }
    }
    return numbers;
}

} // namespace tessera
