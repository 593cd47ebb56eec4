#include "kinds/stencils/local_simulation.h"

#include "device/host/processor.h"

namespace tessera::stencil {

void requireRoom(const Program& program, const Device& device, double bytes) {
    device.requireRoom("a " + formatSides(program.sides()) + " grid", bytes);
}

std::unique_ptr<LocalSimulation> LocalSimulation::make(std::shared_ptr<const Program> program,
                                                       const Execution& execution,
                                                       std::vector<PassPlan> plans) {
    if (execution.backend == Backend::Reference) {
        return makeReferenceSimulation(std::move(program), resolved(execution));
    }
    if (plans.empty()) {
        plans = plansFor(*program, execution.backend);
    }
    return makeCompiledSimulation(program, resolved(execution), std::move(plans));
}

LocalSimulation::LocalSimulation(std::shared_ptr<const Program> program, const Execution& execution)
    : StencilSimulation(std::move(program), execution),
      placement_(Placement::whole(this->program())), device_(execution), tools_(device_) {}

std::optional<Failure> LocalSimulation::runRound(Index first, Index count, const RoundEnd& end) {
    const std::optional<Failure> failure = runSteps(first, count);
    end.pack();
    end.trade();
    return failure;
}

CellArray LocalSimulation::exposed(const FieldPiece& piece, bool /*mayWiden*/) {
    return cellsOf(piece.layer).part(piece.box);
}

Cells LocalSimulation::read(const FieldPiece& piece) const {
    return tools_.read(cellsOf(piece.layer).part(piece.box));
}

void LocalSimulation::write(const FieldPiece& piece, const Cells& cells) {
    tools_.write(cellsOf(piece.layer).part(piece.box), cells);
    noteChanged(piece.layer);
    noteWritten(piece.layer, CellArray::packed(cells.data(), program().layers[piece.layer].storage,
                                               piece.box.count));
}

void LocalSimulation::lend(Index layer, Loan loan, const Borrower& use) {
    if (device_.isGpu()) {
        return StencilSimulation::lend(layer, loan, use);
    }
    use(cellsOf(layer));
    if (loan == Loan::ToReplace) {
        noteChanged(layer);
        noteWritten(layer, {});
    }
}

Survey LocalSimulation::survey(Index layer, bool withChecksum) const {
    const Shape& shape = program().layers[layer].shape;
    const Box own = placement_.ownCells(program(), shape);
    Triple origin{};
    for (int axis = 0; axis < kAxes; ++axis) {
        origin.at(axis) = shape.has.at(axis) ? placement_.origin.at(axis) + own.first.at(axis) : 0;
    }
    return tools_.survey({cellsOf(layer).part(own), origin, layer, withChecksum});
}

void LocalSimulation::paint(Index layer, const Projection& projection, Residence residence,
                            Samples& samples) const {
    tools_.paint(cellsOf(layer).part(projection.cells), projection.picture, residence, samples,
                 projection.strokes);
}

} // namespace tessera::stencil
