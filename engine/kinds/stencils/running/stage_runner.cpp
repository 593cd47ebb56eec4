#include "kinds/stencils/running/stage_runner.h"

namespace tessera::stencil {
namespace {

const std::set<Index> kNoComponents;

std::vector<FieldLayout> layoutsWithSpares(const Program& program, bool forPasses) {
    std::vector<FieldLayout> layouts = layoutsOf(program);
    for (const Index component : program.writtenInSteps()) {
        layouts[component].needsSpare |= forPasses;
    }
    return layouts;
}

} // namespace

double StageRunner::bytesFor(const Program& program, bool forPasses) {
    double bytes = 0;
    for (const FieldLayout& layout : layoutsWithSpares(program, forPasses)) {
        bytes += static_cast<double>(layout.cells) * static_cast<double>(layout.elementBytes) *
                 (layout.needsSpare ? 2 : 1);
    }
    return bytes;
}

StageRunner::StageRunner(const Program& program, Device& device,
                         std::unique_ptr<StageKernels> kernels, bool forPasses)
    : program_(program), kernels_(std::move(kernels)), written_(program.writtenInSteps()),
      isOnGpu_(device.isGpu()) {
    for (const FieldLayout& layout : layoutsWithSpares(program, forPasses)) {
        const auto allocate = [&] {
            // Fields that all start on a huge page would compete for the same sets of the cache.
            const Index stagger = device.isGpu() ? 0 : std::ssize(memory_) % 32 * 17 * 64;
            memory_.push_back(
                device.allocate("a field", static_cast<double>(layout.bytes() + stagger)));
            return static_cast<std::byte*>(memory_.back().get()) + stagger +
                   layout.origin * layout.elementBytes;
        };
        components_.push_back({layout, allocate(), layout.needsSpare ? allocate() : nullptr});
    }
    for (const Stage& stage : program.stages) {
        Access& access = accesses_.emplace_back(
            Access{program.readBy(stage.roots()), {}, copyChainsOf(program, stage)});
        const Stage computed = withoutCopies(program, stage);
        for (const auto& [component, id] : stage.writes) {
            if (!computed.writes.contains(component)) {
                access.copies.insert(component);
            }
            if (needsSpare(program, stage, component)) {
                access.swapped.insert(component);
            }
        }
    }
}

CellArray StageRunner::cellsOf(Index component) const {
    const Component& own = components_.at(component);
    return {own.current, program_.layers[component].storage, own.layout.size, own.layout.stride};
}

std::optional<CellArray> StageRunner::slicesOf(Index component, Index first, Index count,
                                               const Placement& placement) {
    Component& own = components_[component];
    const FieldLayout& layout = own.layout;
    const Index stride = layout.stride.at(program_.dimensions - 1);
    if (stride * layout.elementBytes % 8 != 0) {
        return std::nullopt;
    }
    // A CPU's passes keep the ends of rows filled, and may count on a neighbour's for the same.
    if (!isOnGpu_ && own.filledAxes == 0) {
        fillMargins(own, placement);
    }
    own.filledAxes = isOnGpu_ ? 0 : 1;
    return CellArray::packed(own.current +
                                 (first * stride - layout.origin % stride) * layout.elementBytes,
                             Storage::I64, {count * stride * layout.elementBytes / 8, 1, 1});
}

/// An axis at a time, each taking in the margins before it, so that corners come out right. The
/// margins of a plane stay zero.
void StageRunner::fillMargins(const Component& component, const Placement& placement) {
    const FieldLayout& layout = component.layout;
    for (int axis = component.filledAxes; axis < kAxes; ++axis) {
        // Past a cut, anything will do.
        const Index origin = placement.origin.at(axis);
        const bool onlyCuts =
            program_.edges.at(axis) == Edge::Torus
                ? program_.cutFrom.at(axis) > 0
                : origin > 0 && origin + program_.grid.size.at(axis) < placement.wholeSize.at(axis);
        if (onlyCuts || layout.margin.at(axis) == 0 || program_.edges.at(axis) == Edge::Plane) {
            continue;
        }
        const int inner = axis == 0 ? 1 : 0;
        const int outer = axis == 2 ? 1 : 2;
        const auto lead = [&](int other) {
            return layout.margin.at(other) * layout.stride.at(other);
        };
        const auto count = [&](int other) {
            return layout.size.at(other) + 2 * layout.margin.at(other);
        };
        kernels_->fillMargins(
            {.first = component.current - (lead(inner) + lead(outer)) * layout.elementBytes,
             .elementBytes = layout.elementBytes,
             .size = layout.size.at(axis),
             .margin = layout.margin.at(axis),
             .stride = layout.stride.at(axis),
             .innerCount = count(inner),
             .innerStride = layout.stride.at(inner),
             .outerCount = count(outer),
             .outerStride = layout.stride.at(outer),
             .wraps = program_.edges.at(axis) == Edge::Torus});
    }
}

Call StageRunner::readying(Call call, const Shape& shape, const std::set<Index>& read,
                           const Placement& placement) {
    for (Index index = 0; index < std::ssize(components_); ++index) {
        Component& component = components_[index];
        call.sources[index] = call.targets[index] = component.current;
        if (read.contains(index)) {
            fillMargins(component, placement);
            component.filledAxes = kAxes;
        }
    }
    placement.tell(call, program_, shape);
    call.slabEnd = shape.size.at(program_.dimensions - 1);
    call.failure = kernels_->failureWord();
    return call;
}

void StageRunner::runStage(Index stage, const Call& call, const Placement& placement,
                           const Splitter& split) {
    kernels_->prepare();
    Call ready =
        readying(call, program_.stages[stage].shape,
                 kernels_->readsMargins(stage) ? accesses_[stage].read : kNoComponents, placement);
    ready.stage = stage;
    for (const auto& [index, id] : program_.stages[stage].writes) {
        Component& component = components_[index];
        if (accesses_[stage].swapped.contains(index)) {
            std::swap(component.current, component.spare);
            ready.targets[index] = component.current;
        }
    }
    for (const std::vector<Index>& chain : accesses_[stage].copyChains) {
        for (const Index index : std::span(chain).subspan(1)) {
            std::swap(components_[chain.front()].spare, components_[index].current);
        }
    }
    const auto launch = [&](const Call& part) {
        const bool filledEnds = kernels_->runStage(stage, part);
        for (const auto& [index, id] : program_.stages[stage].writes) {
            components_[index].filledAxes =
                filledEnds && !accesses_[stage].copies.contains(index) ? 1 : 0;
        }
    };
    split ? split(ready, launch) : launch(ready);
}

void StageRunner::runStep(const Call& call, const Placement& placement, const Splitter& split) {
    for (Index stage = program_.startStages; stage < std::ssize(program_.stages); ++stage) {
        runStage(stage, call, placement,
                 stage + 1 == std::ssize(program_.stages) ? split : Splitter());
    }
}

std::vector<Tally> StageRunner::tally(Index reduction, const Call& call,
                                      const Placement& placement) {
    const Reduction& own = program_.reductions[reduction];
    kernels_->prepare();
    return kernels_->tally(
        reduction,
        readying(call, own.shape,
                 kernels_->readsMargins({}) ? program_.readBy(own.roots()) : kNoComponents,
                 placement));
}

void StageRunner::runPass(const PassKernel& pass, Call call, const Placement& placement,
                          const Splitter& split) {
    call.slabEnd = program_.grid.size.at(program_.dimensions - 1);
    std::ranges::copy(placement.origin, std::begin(call.origin));
    for (Index index = 0; index < std::ssize(components_); ++index) {
        if (pass.usesRowEnds && components_[index].filledAxes == 0) {
            fillMargins(components_[index], placement);
            components_[index].filledAxes = kAxes;
        }
        call.sources[index] = components_[index].current;
        call.targets[index] = components_[index].spare;
    }
    call.failure = kernels_->failureWord();

    for (const auto& [first, second] : swapsAfter(pass)) {
        std::swap(*first, *second);
    }
    for (const Index index : written_) {
        components_[index].filledAxes = pass.usesRowEnds ? 1 : 0;
    }
    const auto launch = [&](const Call& part) { pass.run(part, kernels_->shares); };
    split ? split(call, launch) : launch(call);
}

void StageRunner::undoPass(const PassKernel& pass) {
    const auto swaps = swapsAfter(pass);
    std::for_each(swaps.rbegin(), swaps.rend(),
                  [](const auto& swap) { std::swap(*swap.first, *swap.second); });
    for (const Index index : written_) {
        noteWritten(index);
    }
}

std::vector<std::pair<std::byte**, std::byte**>> StageRunner::swapsAfter(const PassKernel& pass) {
    std::vector<std::pair<std::byte**, std::byte**>> swaps;
    std::set<Index> stored = written_;
    for (const std::vector<Index>& chain : accesses_.back().copyChains) {
        for (const Index index : std::span(chain).subspan(pass.leavesCopies ? 1 : chain.size())) {
            swaps.emplace_back(&components_[chain.front()].spare, &components_[index].current);
            stored.erase(index);
        }
    }
    for (const Index index : written_) {
        if (stored.contains(index)) {
            swaps.emplace(swaps.begin(), &components_[index].current, &components_[index].spare);
        }
    }
    return swaps;
}

} // namespace tessera::stencil
