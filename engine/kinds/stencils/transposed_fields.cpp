#include "device/host/processor.h"
#include "kinds/stencils/local_simulation.h"

namespace tessera::stencil {
namespace {

Program withAxisAsX(Program program, int axis) {
    const auto exchange = [axis](auto& each) { std::swap(each[0], each.at(axis)); };
    const auto turn = [&](Shape& shape) {
        exchange(shape.size);
        exchange(shape.has);
    };
    program.graph.endLimit();
    program.graph.exchangeAxes(0, axis);
    exchange(program.edges);
    turn(program.grid);
    std::ranges::for_each(program.fields, turn, &Field::shape);
    std::ranges::for_each(program.layers, turn, &Layer::shape);
    std::ranges::for_each(program.stages, turn, &Stage::shape);
    std::ranges::for_each(program.reductions, turn, &Reduction::shape);
    return program;
}

} // namespace

class TransposedFields final : public LocalSimulation {
public:
    TransposedFields(const std::shared_ptr<const Program>& model, const Execution& execution,
                     int axis)
        : LocalSimulation(model, execution), axis_(axis),
          flat_(make(std::make_shared<const Program>(withAxisAsX(*model, axis)), execution)) {
        ownTimings() = flat_->timings();
    }

    Index preferredSteps() const override { return flat_->preferredSteps(); }
    bool isTuning() const override { return flat_->isTuning(); }
    MemoryUse memory() const override { return flat_->memory(); }

    std::optional<Failure> runStageAlone(Index stage, Index step) override {
        return configured().runStageAlone(stage, step);
    }
    std::optional<Failure> runSteps(Index first, Index count) override {
        return configured().runSteps(first, count);
    }
    std::vector<Tally> tally(Index reduction, const Call& call) const override {
        return configured().tally(reduction, call);
    }

private:
    LocalSimulation& configured() const {
        flat_->configure(settings());
        flat_->setHostValues(hostValues());
        return *flat_;
    }

    CellArray cellsOf(Index component) const override {
        CellArray cells = flat_->cellsOf(component);
        std::swap(cells.size[0], cells.size.at(axis_));
        std::swap(cells.stride[0], cells.stride.at(axis_));
        return cells;
    }

    void noteWritten(Index component, const CellArray& values) override {
        flat_->noteWritten(component, values);
    }

    int axis_;
    std::unique_ptr<LocalSimulation> flat_;
};

std::unique_ptr<LocalSimulation> makeWholeSimulation(const std::shared_ptr<const Program>& program,
                                                     const Execution& execution) {
    constexpr Index kMostColumns = 32;
    const Triple& size = program->grid.size;
    const auto* const longest = std::ranges::max_element(size);
    if (execution.backend == Backend::Reference || size[0] > kMostColumns ||
        *longest < std::max(8 * size[0], 4 * kMostColumns)) {
        return LocalSimulation::make(program, execution);
    }
    return std::make_unique<TransposedFields>(program, resolved(execution), longest - size.begin());
}

} // namespace tessera::stencil
