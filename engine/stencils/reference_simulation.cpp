#include "stencils/reference_simulation.h"

#include "compute/host_memory.h"
#include "stencils/kernels/common.h"

#include <cmath>
#include <cstring>
#include <utility>

namespace tessera::stencil {
namespace {

void storeAt(Cells& cells, Storage storage, Index index, const Value& value) {
    const auto single = static_cast<float>(value.real);
    // A narrower integer is the low bytes of a wide one.
    const void* bytes = &value.whole;
    if (storage >= Storage::F32) {
        bytes = storage == Storage::F32 ? static_cast<const void*>(&single) : &value.real;
    }
    std::memcpy(cells.data() + index * bytesOf(storage), bytes, bytesOf(storage));
}

class TreeWalker final : public StencilSimulation {
public:
    TreeWalker(std::shared_ptr<const Program> model, const Execution& execution)
        : StencilSimulation(std::move(model), execution) {
        for (const Field& field : program().fields) {
            bytes_ += field.elements * field.shape.cells() * bytesOf(field.storage);
        }
        requireMemory("a " + formatShape(program()) + " grid", 2 * static_cast<double>(bytes_),
                      availableHostMemory());
        for (const Index field : program().components) {
            const Field& known = program().fields[field];
            cells_.emplace_back(known.shape.cells() * bytesOf(known.storage), '\0');
        }
    }

    MemoryUse memory() const override { return {.host = bytes_}; }
    Cells read(Index component) const override { return cells_.at(component); }
    void write(Index component, const Cells& cells) override { cells_.at(component) = cells; }

private:
    Value neighbour(const Node& read, const Triple& cell) const {
        const Field& field = program().fieldOf(read.number);
        Index index = 0;
        for (int axis = kAxes - 1; axis >= 0; --axis) {
            const Index size = field.shape.size.at(axis);
            Index position = field.shape.has.at(axis) ? cell.at(axis) + read.offset.at(axis) : 0;
            while (position < 0 || position >= size) {
                switch (program().edges.at(axis)) {
                case Edge::Plane:
                    return {};
                case Edge::Torus:
                    position += position < 0 ? size : -size;
                    break;
                case Edge::NoFlux:
                    position = position < 0 ? -1 - position : 2 * size - 1 - position;
                }
            }
            index = index * size + position;
        }
        return valueAt(cells_[read.number], field.storage, index);
    }

    /// Calls `visit(index, values)` for each cell, with the values of the nodes by their ids.
    template <class Visit>
    void forEachCell(const Shape& shape, std::span<const NodeId> roots, const Call& call,
                     const Visit& visit) const {
        const Graph& graph = program().graph;
        const std::vector<NodeId> order = graph.neededBy(roots);
        std::vector<Value> values(order.back() + 1);
        const DenormalsFlushed flushed;
        for (Index index = 0; index < shape.cells(); ++index) {
            const Index row = index / shape.size[0];
            const Triple cell{index % shape.size[0], row % shape.size[1], row / shape.size[1]};
            for (const NodeId id : order) {
                const Node& node = graph[id];
                std::array<Value, 3> operands{};
                std::ranges::transform(node.operands, operands.begin(),
                                       [&](NodeId each) { return values[each]; });
                if (node.operands.empty()) {
                    values[id] =
                        node.op == Op::Read ? neighbour(node, cell) : leafValue(node, call, cell);
                } else {
                    values[id] = graph.evaluate(node, operands);
                }
            }
            visit(index, values);
        }
    }

    void runStage(Index number, Index step) override {
        const Stage& stage = program().stages[number];
        std::map<Index, Cells> next;
        for (const auto& [component, id] : stage.writes) {
            next[component] = cells_[component];
        }
        forEachCell(stage.shape, stage.roots(), callFor(step),
                    [&](Index index, const std::vector<Value>& values) {
                        for (const auto& [component, id] : stage.writes) {
                            storeAt(next[component], program().fieldOf(component).storage, index,
                                    values[id]);
                            if (!std::isfinite(values[id].real) &&
                                (!failure_ ||
                                 (failure_->step == step && component < failure_->component))) {
                                failure_ = {step, component};
                            }
                        }
                    });
        for (auto& [component, cells] : next) {
            cells_[component] = std::move(cells);
        }
    }

    std::optional<Failure> finishStages() override { return std::exchange(failure_, std::nullopt); }

    std::vector<Tally> tally(Index number, const Call& call) const override {
        const Reduction& reduction = program().reductions[number];
        std::vector<Tally> parts;
        forEachCell(reduction.shape, {&reduction.term, 1}, call,
                    [&](Index index, const std::vector<Value>& values) {
                        if (index % kRunCells == 0) {
                            parts.push_back(emptyTally());
                        }
                        parts.back() =
                            merged(parts.back(), tallyOf(values[reduction.term].real, call));
                    });
        return parts;
    }

    std::vector<Cells> cells_;
    Index bytes_ = 0;
    std::optional<Failure> failure_;
};

} // namespace

std::unique_ptr<StencilSimulation> makeReferenceSimulation(std::shared_ptr<const Program> program,
                                                           const Execution& execution) {
    return std::make_unique<TreeWalker>(std::move(program), execution);
}

} // namespace tessera::stencil
