#include "kinds/stencils/running/pass_plan.h"

#include "device/gpu.h"
#include "kinds/stencils/optimiser/optimiser.h"

#include <fmt/format.h>
#include <functional>

namespace tessera::stencil {

std::string describe(const PassPlan& plan) {
    return plan.steps == 0 ? "a block at a time"
                           : fmt::format("{} on tiles of {}, in patches of {}x{}, loading {} ahead",
                                         formatCount(plan.steps, "step"), formatSides(plan.tile),
                                         plan.patchColumns, plan.patchRows, plan.lookahead);
}

std::vector<PassPlan> plansFor(const Program& program, Backend backend, Index round) {
    if (program.isLed()) {
        return {PassPlan{}};
    }
    // Steps that are left over before a check go a block at a time.
    if (program.stopCondition && program.stopEvery < 4 * round && program.cutFrom == Triple{}) {
        round = program.stopEvery;
    }
    const auto limits = [] {
        return gpu().available() ? GpuLimits{gpu().multiprocessors, gpu().sharedBytes}
                                 : GpuLimits{};
    };
    std::vector<PassPlan> plans =
        backend == Backend::Cuda ? gpuPlansFor(optimised(program), limits()) : cpuPlansFor(program);
    std::erase_if(plans,
                  [&](const PassPlan& plan) { return plan.steps > 0 && round % plan.steps != 0; });
    // In 2-D, deep tiles are the better first guess, and one wavefront is worth a trial beside
    // them.
    if (const auto front = std::ranges::find_if(plans, &PassPlan::isWavefront);
        backend != Backend::Cuda && program.dimensions == 2 && front != plans.end()) {
        const PassPlan best = *front;
        std::erase_if(plans, std::mem_fn(&PassPlan::isWavefront));
        plans.insert(plans.begin() + (plans.empty() || plans.front().steps < 2 ? 0 : 1), best);
    }
    // The guesses are least sure of the best depth.
    std::map<int, int> ofDepth;
    std::erase_if(plans, [&](const PassPlan& plan) { return ++ofDepth[plan.steps] > 4; });
    // The CPU compiles on the cores that it steps on.
    plans.resize(std::min<std::size_t>(plans.size(), backend == Backend::Cuda ? 8 : 3));
    if (std::ranges::count(plans, PassPlan{}) == 0) {
        plans.emplace_back();
    }
    return plans;
}

bool stepsKeepToGrid(const Program& program) {
    const std::set<Index> written = program.writtenInSteps();
    return std::ranges::all_of(componentsOfSteps(program), [&](Index component) {
        const Shape& shape = program.layers[component].shape;
        bool fits = shape == program.grid || !written.contains(component);
        for (int axis = 0; axis < kAxes; ++axis) {
            fits = fits && shape.size.at(axis) <= program.grid.size.at(axis);
        }
        return fits;
    });
}

std::set<Index> componentsOfSteps(const Program& program) {
    std::set<Index> components = program.writtenInSteps();
    for (const Stage& stage : program.stepStages()) {
        components.merge(program.readBy(stage.roots()));
    }
    std::erase_if(components,
                  [&](Index component) { return !program.layers[component].isStored(); });
    return components;
}

} // namespace tessera::stencil
