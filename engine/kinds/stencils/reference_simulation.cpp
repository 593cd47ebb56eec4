
#include "kinds/stencils/local_simulation.h"

#include <cmath>
#include <cstring>
#include <utility>

namespace tessera::stencil {
namespace {

Value storedAt(const CellArray& cells, const Triple& cell) {
    return cells.visit(cell, []<class Stored>(const Stored* stored) {
        return std::is_integral_v<Stored> ? Value{.whole = static_cast<Index>(*stored)}
                                          : Value{.real = static_cast<double>(*stored)};
    });
}

void storeAt(Cells& cells, Storage storage, Index index, const Value& value) {
    const auto single = static_cast<float>(value.real);
    const Half half = Half::nearest(single);
    // A narrower integer is the low bytes of a wide one.
    const void* bytes = &value.whole;
    if (storage == Storage::F16) {
        bytes = &half;
    } else if (!isWhole(storage)) {
        bytes = storage == Storage::F32 ? static_cast<const void*>(&single) : &value.real;
    }
    std::memcpy(cells.data() + index * bytesOf(storage), bytes, bytesOf(storage));
}

class TreeWalker final : public LocalSimulation {
public:
    TreeWalker(std::shared_ptr<const Program> model, const Execution& execution)
        : LocalSimulation(std::move(model), execution) {
        requireRoom(program(), device(), 2 * program().stateBytes());
        for (const Layer& layer : program().layers) {
            cells_.emplace_back(layer.bytes(), '\0');
        }
    }

    MemoryUse memory() const override {
        return {.host = static_cast<Index>(program().stateBytes())};
    }

private:
    CellArray cellsOf(Index component) const override {
        const Layer& layer = program().layers[component];
        return CellArray::packed(cells_[component].data(), layer.storage, layer.shape.size);
    }

    Triple onWholeGrid(const Shape& shape, Triple cell) const {
        for (int axis = 0; axis < kAxes; ++axis) {
            cell.at(axis) += shape.has.at(axis) ? placement().origin.at(axis) : 0;
            if (program().cutFrom.at(axis) > 0 && program().edges.at(axis) == Edge::Torus) {
                cell.at(axis) = floorMod(cell.at(axis), program().cutFrom.at(axis));
            }
        }
        return cell;
    }

    Value neighbour(const Node& read, const Triple& cell) const {
        const Field& field = program().fieldOf(read.number);
        Triple place{};
        for (int axis = 0; axis < kAxes; ++axis) {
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
            place.at(axis) = position;
        }
        return storedAt(cellsOf(read.number), place);
    }

    /// Calls `visit(index, owned, values)` for each cell, with the values of the nodes by their
    /// ids.
    template <class Visit>
    void forEachCell(const Shape& shape, std::span<const NodeId> roots, const Call& call,
                     const Visit& visit) const {
        const Graph& graph = program().graph;
        const std::vector<NodeId> order = graph.neededBy(roots);
        std::vector<Value> values(order.back() + 1);
        const Box own = placement().ownCells(program(), shape);
        const DenormalsFlushed flushed;
        for (Index index = 0; index < shape.cells(); ++index) {
            const Index row = index / shape.size[0];
            const Triple cell{index % shape.size[0], row % shape.size[1], row / shape.size[1]};
            const Triple place = onWholeGrid(shape, cell);
            for (const NodeId id : order) {
                const Node& node = graph[id];
                std::array<Value, 3> operands{};
                std::ranges::transform(node.operands, operands.begin(),
                                       [&](NodeId each) { return values[each]; });
                if (node.operands.empty()) {
                    values[id] =
                        node.op == Op::Read ? neighbour(node, cell) : leafValue(node, call, place);
                } else {
                    values[id] = graph.evaluate(node, operands);
                }
            }
            visit(index, Box{cell, {1, 1, 1}}.within(own).cells() > 0, values);
        }
    }

    void runStage(Index number, Index step) {
        const Stage& stage = program().stages[number];
        std::map<Index, Cells> next;
        for (const auto& [component, id] : stage.writes) {
            next[component] = cells_[component];
        }
        forEachCell(stage.shape, stage.roots(), callFor(step),
                    [&](Index index, bool owned, const std::vector<Value>& values) {
                        unsigned cause =
                            stage.fault ? causeOf(values[*stage.fault].whole) : kNoCause;
                        for (const auto& [component, id] : stage.writes) {
                            storeAt(next[component], program().fieldOf(component).storage, index,
                                    values[id]);
                            if (!std::isfinite(values[id].real)) {
                                cause =
                                    std::min(cause, kNotFinite + static_cast<unsigned>(component));
                            }
                        }
                        if (const Failure here{step, number, cause}; owned && cause != kNoCause) {
                            failure_ = std::min(here, failure_.value_or(here));
                        }
                    });
        for (auto& [component, cells] : next) {
            cells_[component] = std::move(cells);
        }
    }

    std::optional<Failure> runStartStage(Index stage) override {
        runStage(stage, 0);
        return std::exchange(failure_, std::nullopt);
    }

    std::optional<Failure> runSteps(Index first, Index count) override {
        for (Index step = first; step - first < count; ++step) {
            for (Index stage = program().startStages; stage < std::ssize(program().stages);
                 ++stage) {
                runStage(stage, step);
            }
        }
        return std::exchange(failure_, std::nullopt);
    }

    std::vector<Tally> tally(Index number, const Call& call) const override {
        const Reduction& reduction = program().reductions[number];
        std::vector<Tally> parts;
        forEachCell(reduction.shape, reduction.roots(), call,
                    [&](Index index, bool owned, const std::vector<Value>& values) {
                        if (index % kRunCells == 0) {
                            parts.emplace_back();
                        }
                        if (!owned) {
                            return;
                        }
                        Tally& part = parts.back();
                        if (program().graph[reduction.term].type == Type::Integer) {
                            tallyTerm<Whole>(part, reduction.kind, values[reduction.term].whole,
                                             call);
                        } else {
                            tallyTerm(part, reduction.kind, values[reduction.term].real, call);
                        }
                        if (reduction.fault) {
                            part.merge({.cause = causeOf(values[*reduction.fault].whole)});
                        }
                    });
        return parts;
    }

    std::vector<Cells> cells_;
    std::optional<Failure> failure_;
};

} // namespace

std::unique_ptr<LocalSimulation> makeReferenceSimulation(std::shared_ptr<const Program> program,
                                                         const Execution& execution) {
    return std::make_unique<TreeWalker>(std::move(program), execution);
}

} // namespace tessera::stencil
