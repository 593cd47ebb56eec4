#include "kinds/automata/automaton.h"

#include "base/choice.h"
#include "base/errors.h"
#include "device/gpu.h"
#include "device/host/processor.h"
#include "kinds/automata/cpu/reference_simulation.h"
#include "kinds/automata/cpu/vector_simulation.h"
#include "kinds/automata/cuda/cuda_simulation.h"
#include "kinds/automata/kernel_choice.h"

namespace tessera {
namespace {

void requireSuitable(const Rule& rule, const Grid& grid) {
    if (grid.extent.empty() || !Region{}.grown(kCoordinateLimit).contains(grid.extent)) {
        throw InputError(
            "a grid must have at least one cell, and none more than 2^48 from the origin");
    }
    if (grid.edges == Edges::Sphere && grid.extent.width() != grid.extent.height()) {
        throw InputError("a sphere must be as wide as it is high");
    }
    if (grid.grows() && !rule.keepsEmptySpaceEmpty()) {
        throw InputError(rule.name + " brings empty space to life, so it needs a bounded grid");
    }
    if (rule.radius() > 1 && grid.joinsEdges() && !grid.isPlainTorus()) {
        throw InputError("a rule with a radius above 1 runs only on a plane, an open grid or a "
                         "torus with no shift");
    }
}

} // namespace

Automaton::Automaton(std::shared_ptr<const Rule> rule, const Grid& grid)
    : rule_(std::move(rule)), grid_(grid), kernels_(std::make_shared<KernelChoice>(rule_)) {
    requireSuitable(*rule_, grid);
}

int Automaton::highestSoupState() const {
    // History's other states are marks, and its walls would cut a soup to pieces.
    return std::holds_alternative<HistoryRule>(rule_->dynamics) ? 1 : rule_->stateCount() - 1;
}

std::shared_ptr<const Model> Automaton::on(const Grid& grid) const {
    auto other = std::make_shared<Automaton>(rule_, grid);
    other->kernels_ = kernels_;
    return other;
}

std::unique_ptr<GridSimulation> Automaton::instantiateFixed(const Grid& grid,
                                                            const Execution& execution) const {
    switch (execution.backend) {
    case Backend::Reference:
        return std::make_unique<ReferenceSimulation>(rule_, grid, resolved(execution));
    case Backend::Serial:
    case Backend::OpenMp:
        return std::make_unique<VectorSimulation>(*kernels_, grid, resolved(execution));
    case Backend::Cuda:
        requireGpu();
        return makeCudaSimulation(*kernels_, grid, resolved(execution));
    default:
        throw InputError(fmt::format("{} is not one device: choose from {}",
                                     nameOf(execution.backend), namesOf(kDeviceBackends)));
    }
}

const Rule* ruleOf(const Model& model) {
    const auto* automaton = dynamic_cast<const Automaton*>(&model);
    return automaton != nullptr ? automaton->rule().get() : nullptr;
}

} // namespace tessera
