
#include "kinds/stencils/local_simulation.h"

#include "kinds/stencils/running/interpreter.h"

#include <utility>

namespace tessera::stencil {
namespace {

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

    std::vector<CellArray> allCells() const {
        std::vector<CellArray> all;
        for (Index component = 0; component < std::ssize(cells_); ++component) {
            all.push_back(cellsOf(component));
        }
        return all;
    }

    void runStage(Index number, Index step) {
        const Stage& stage = program().stages[number];
        std::map<Index, Cells> next;
        std::vector<CellArray> targets = allCells();
        for (const auto& [component, id] : stage.writes) {
            next[component] = cells_[component];
            targets[component].first = reinterpret_cast<std::byte*>(next[component].data());
        }
        Call call = callFor(step);
        placement().tell(call, program(), stage.shape);
        const unsigned cause = Interpreter(program(), call, allCells())
                                   .runStage(stage, targets, 0, stage.shape.cells());
        if (const Failure here{step, number, cause}; cause != kNoCause) {
            failure_ = std::min(here, failure_.value_or(here));
        }
        for (auto& [component, cells] : next) {
            cells_[component] = std::move(cells);
        }
    }

    std::optional<Failure> runStageAlone(Index stage, Index step) override {
        runStage(stage, step);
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

    std::vector<Tally> tally(Index number, const Call& given) const override {
        const Reduction& reduction = program().reductions[number];
        Call call = given;
        placement().tell(call, program(), reduction.shape);
        Interpreter interpreter(program(), call, allCells());
        std::vector<Tally> parts;
        for (Index first = 0; first < reduction.shape.cells(); first += kRunCells) {
            parts.push_back(interpreter.tally(
                reduction, first, std::min<Index>(first + kRunCells, reduction.shape.cells())));
        }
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
