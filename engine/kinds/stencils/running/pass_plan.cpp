#include "kinds/stencils/running/pass_plan.h"
#include "kinds/stencils/optimiser/optimiser.h"

#include <fmt/format.h>

namespace tessera::stencil {

std::string describe(const PassPlan& plan) {
    return plan.steps == 0 ? "a block at a time"
                           : fmt::format("{} on tiles of {}, in patches of {}x{}, loading {} ahead",
                                         formatCount(plan.steps, "step"), formatSides(plan.tile),
                                         plan.patchColumns, plan.patchRows, plan.lookahead);
}

std::vector<PassPlan> plansFor(const Program& program, Backend backend, Index round) {
    // Steps that are left over before a check go a block at a time.
    if (program.stopCondition && program.stopEvery < 4 * round && program.cutFrom == Triple{}) {
        round = program.stopEvery;
    }
    std::vector<PassPlan> plans =
        backend == Backend::Cuda ? gpuPlansFor(optimised(program)) : cpuPlansFor(program);
    std::erase_if(plans,
                  [&](const PassPlan& plan) { return plan.steps > 0 && round % plan.steps != 0; });
    // The CPU compiles on the cores that it steps on.
    plans.resize(std::min<std::size_t>(plans.size(), backend == Backend::Cuda ? 6 : 3));
    if (std::ranges::count(plans, PassPlan{}) == 0) {
        plans.emplace_back();
    }
    return plans;
}

std::set<Index> componentsOfSteps(const Program& program) {
    std::set<Index> components = program.writtenInSteps();
    for (const Stage& stage : program.stepStages()) {
        components.merge(program.readBy(stage.roots()));
    }
    return components;
}

} // namespace tessera::stencil
