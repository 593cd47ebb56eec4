#include "kinds/stencils/running/field_layout.h"

#include "kinds/stencils/kernels/call.h"

namespace tessera::stencil {
namespace {

/// Rows start on a boundary of this many bytes.
constexpr Index kRowAlignment = 64;

void widenMargins(const Program& program, const Shape& visited, std::span<const NodeId> roots,
                  std::vector<FieldLayout>& layouts) {
    for (const NodeId id : program.graph.neededBy(roots)) {
        const Node& node = program.graph[id];
        for (int axis = 0; axis < kAxes && node.op == Op::Read; ++axis) {
            const Shape& shape = program.layers[node.number].shape;
            const Index offset = node.offset.at(axis);
            Index& margin = layouts[node.number].margin.at(axis);
            if (shape.has.at(axis)) {
                margin = std::max(
                    {margin, -offset, visited.size.at(axis) + offset - shape.size.at(axis)});
            }
        }
    }
}

/// Components that hand their memory on must lie alike.
void shareMargins(const Program& program, std::vector<FieldLayout>& layouts) {
    for (bool changed = true; std::exchange(changed, false);) {
        for (const Stage& stage : program.stepStages()) {
            for (const std::vector<Index>& chain : copyChainsOf(program, stage)) {
                for (std::size_t link = 1; link < chain.size(); ++link) {
                    Triple& first = layouts[chain[link - 1]].margin;
                    Triple& second = layouts[chain[link]].margin;
                    changed |= first != second;
                    std::ranges::transform(first, second, first.begin(), std::ranges::max);
                    second = first;
                }
            }
        }
    }
}

void arrange(FieldLayout& layout, const Layer& layer) {
    layout.size = layer.shape.size;
    layout.elementBytes = bytesOf(layer.storage);
    const Index unit = kRowAlignment / layout.elementBytes;
    Index stride = 1;
    for (int axis = 0; axis < kAxes; ++axis) {
        const Index before =
            axis == 0 ? ceilDiv(layout.margin[0], unit) * unit : layout.margin.at(axis);
        const Index length = before + layout.size.at(axis) + layout.margin.at(axis);
        layout.stride.at(axis) = layer.shape.has.at(axis) ? stride : 0;
        layout.origin += before * stride;
        stride *= axis == 0 && layer.shape.has[0] ? ceilDiv(length, unit) * unit : length;
    }
    layout.cells = stride;
}

} // namespace

std::vector<std::vector<Index>> copyChainsOf(const Program& program, const Stage& stage) {
    // From the source.
    std::map<Index, Index> copies;
    std::set<Index> computed;
    for (const auto& [component, id] : stage.writes) {
        const Node& node = program.graph[id];
        const Node& read = node.op == Op::ToF16 && program.layers[component].storage == Storage::F16
                               ? program.graph[node.operands[0]]
                               : node;
        if (read.op != Op::Read || read.offset != Triple{} ||
            program.layers[read.number].storage != program.layers[component].storage ||
            !copies.emplace(read.number, component).second) {
            computed.insert(component);
        }
    }
    std::vector<std::vector<Index>> chains;
    for (const Index first : computed) {
        std::vector chain{first};
        while (copies.contains(chain.back())) {
            chain.push_back(copies[chain.back()]);
        }
        if (chain.size() > 1) {
            chains.push_back(chain);
        }
    }
    return chains;
}

Stage withoutCopies(const Program& program, Stage stage) {
    for (const std::vector<Index>& chain : copyChainsOf(program, stage)) {
        for (const Index component : std::span(chain).subspan(1)) {
            stage.writes.erase(component);
        }
    }
    return stage;
}

bool needsSpare(const Program& program, const Stage& stage, Index component) {
    for (const std::vector<Index>& chain : copyChainsOf(program, stage)) {
        if (std::ranges::count(chain, component) > 0) {
            return component == chain.front();
        }
    }
    return std::ranges::any_of(program.graph.neededBy(stage.roots()), [&](NodeId id) {
        const Node& node = program.graph[id];
        return node.op == Op::Read && node.number == component && node.offset != Triple{};
    });
}

std::vector<FieldLayout> layoutsOf(const Program& program) {
    std::vector<FieldLayout> layouts(program.components.size());
    for (const Stage& stage : program.stages) {
        widenMargins(program, stage.shape, stage.roots(), layouts);
        for (const auto& [component, id] : stage.writes) {
            layouts[component].needsSpare |= needsSpare(program, stage, component);
        }
    }
    for (const Reduction& reduction : program.reductions) {
        widenMargins(program, reduction.shape, reduction.roots(), layouts);
    }
    shareMargins(program, layouts);
    for (Index component = 0; component < std::ssize(layouts); ++component) {
        arrange(layouts[component], program.layers[component]);
    }
    return layouts;
}

} // namespace tessera::stencil
