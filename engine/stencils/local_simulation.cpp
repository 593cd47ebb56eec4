#include "stencils/local_simulation.h"

#include "compute/gpu.h"
#include "compute/host_memory.h"
#include "compute/processor.h"
#include "core/text.h"

#if TESSERA_WITH_CUDA
#include "compute/cuda/runtime.h"
#endif

namespace tessera::stencil {

Index roomOn([[maybe_unused]] const Execution& execution) {
#if TESSERA_WITH_CUDA
    if (execution.backend == Backend::Cuda) {
        const Index free = availableDeviceMemory();
        return execution.deviceMemory > 0 ? std::min(execution.deviceMemory, free) : free;
    }
#endif
    return availableHostMemory();
}

void requireRoom(const Program& program, const Execution& execution, double bytes) {
    requireMemory("a " + formatSides(program.sides()) + " grid", bytes, roomOn(execution),
                  execution.backend == Backend::Cuda ? "GPU memory" : "memory");
}

std::unique_ptr<LocalSimulation> LocalSimulation::make(std::shared_ptr<const Program> program,
                                                       const Execution& execution,
                                                       std::vector<PassPlan> plans) {
    if (execution.backend == Backend::Cuda && !gpu().available()) {
        throw UnavailableError("CUDA is unavailable: " + gpu().problem);
    }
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
      placement_(Placement::whole(this->program())), tools_(makeCellTools(execution)) {}

Cells LocalSimulation::read(const FieldPiece& piece) const {
    return tools_->read(cellsOf(piece.layer).part(piece.box));
}

void LocalSimulation::write(const FieldPiece& piece, const Cells& cells) {
    tools_->write(cellsOf(piece.layer).part(piece.box), cells);
    noteWritten(piece.layer);
}

Survey LocalSimulation::survey(Index layer, bool withChecksum) const {
    const Shape& shape = program().layers[layer].shape;
    const Box own = placement_.ownCells(program(), shape);
    Triple origin{};
    for (int axis = 0; axis < kAxes; ++axis) {
        origin.at(axis) = shape.has.at(axis) ? placement_.origin.at(axis) + own.first.at(axis) : 0;
    }
    return tools_->survey({cellsOf(layer).part(own), origin, layer, withChecksum});
}

void LocalSimulation::paint(Index layer, const Projection& projection, Residence residence,
                            Samples& samples) const {
    tools_->paint(cellsOf(layer).part(projection.cells), projection.picture, residence, samples);
}

} // namespace tessera::stencil
