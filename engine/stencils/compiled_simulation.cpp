#include "stencils/compiled_simulation.h"

#include "compute/gpu.h"
#include "core/stopwatch.h"
#include "stencils/deep_pass.h"
#include "stencils/field_layout.h"

#include <set>
#include <utility>

namespace tessera::stencil {
namespace {

std::unique_ptr<Device> deviceFor(const Program& program, const Execution& execution,
                                  double bytes) {
    if (execution.backend != Backend::Cuda) {
        return makeHostDevice(program, execution, bytes);
    }
#if TESSERA_WITH_CUDA
    if (gpu().available()) {
        return makeCudaDevice(program, bytes);
    }
#endif
    throw UnavailableError("CUDA is unavailable: " + gpu().problem);
}

class CompiledSimulation final : public StencilSimulation {
public:
    CompiledSimulation(std::shared_ptr<const Program> model, const Execution& execution)
        : StencilSimulation(std::move(model), execution),
          deep_(execution.backend == Backend::Cuda ? deepPassOf(program()) : std::nullopt) {
        for (FieldLayout& layout : layoutsOf(program())) {
            layout.needsSpare |=
                deep_ && program().stages.back().writes.contains(std::ssize(components_));
            components_.push_back({layout});
            bytes_ += static_cast<double>(layout.cells) * static_cast<double>(layout.elementBytes) *
                      (layout.needsSpare ? 2 : 1);
        }
        {
            const ScopedTimer timer(ownTimings().compile);
            device_ = deviceFor(program(), execution, bytes_);
        }
        for (Component& component : components_) {
            component.current = device_->allocate(component.layout.bytes());
            component.spare =
                component.layout.needsSpare ? device_->allocate(component.layout.bytes()) : nullptr;
        }
        for (const Stage& stage : program().stages) {
            Access& access = accesses_.emplace_back(Access{componentsReadBy(stage.roots())});
            for (const auto& [component, id] : stage.writes) {
                if (readsNeighbours(program(), stage, component)) {
                    access.swapped.insert(component);
                }
            }
        }
    }

    Index preferredSteps() const override { return deep_ ? deep_->steps : 1; }

    MemoryUse memory() const override {
        const auto bytes = static_cast<Index>(bytes_);
        return execution().backend == Backend::Cuda ? MemoryUse{.device = bytes}
                                                    : MemoryUse{.host = bytes};
    }

    Cells read(Index component) const override {
        const Component& own = components_.at(component);
        std::string padded(own.layout.bytes(), '\0');
        device_->copy(own.current, padded.data(), own.layout.bytes());
        Cells cells;
        cells.reserve(padded.size());
        forEachRow(own.layout,
                   [&](Index offset, Index bytes) { cells.append(padded, offset, bytes); });
        return cells;
    }

    void write(Index component, const Cells& cells) override {
        Component& own = components_.at(component);
        std::string padded(own.layout.bytes(), '\0');
        std::size_t taken = 0;
        forEachRow(own.layout, [&](Index offset, Index bytes) {
            taken += cells.copy(&padded[offset], bytes, taken);
        });
        device_->copy(padded.data(), own.current, own.layout.bytes());
        own.marginsFilled = false;
    }

private:
    struct Component {
        FieldLayout layout;
        std::byte* current = nullptr;
        std::byte* spare = nullptr;
        mutable bool marginsFilled = false;

        std::byte* originIn(std::byte* memory) const {
            return memory + layout.origin * layout.elementBytes;
        }
    };
    struct Access {
        std::set<Index> read;
        /// Those that the stage writes to their spare.
        std::set<Index> swapped;
    };

    /// Gives each row's place and length, in bytes.
    template <class Visit> static void forEachRow(const FieldLayout& layout, const Visit& visit) {
        for (Index z = 0; z < layout.size[2]; ++z) {
            for (Index y = 0; y < layout.size[1]; ++y) {
                visit((layout.origin + y * layout.stride[1] + z * layout.stride[2]) *
                          layout.elementBytes,
                      layout.size[0] * layout.elementBytes);
            }
        }
    }

    std::set<Index> componentsReadBy(std::span<const NodeId> roots) const {
        std::set<Index> read;
        for (const NodeId id : program().graph.neededBy(roots)) {
            if (program().graph[id].op == Op::Read) {
                read.insert(program().graph[id].number);
            }
        }
        return read;
    }

    /// An axis at a time, each taking in the margins before it, so that corners come out right. The
    /// margins of a plane stay zero.
    void fillMargins(const Component& component) const {
        const FieldLayout& layout = component.layout;
        for (int axis = 0; axis < kAxes; ++axis) {
            if (layout.margin.at(axis) == 0 || program().edges.at(axis) == Edge::Plane) {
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
            device_->fillMargins({.first = component.originIn(component.current) -
                                           (lead(inner) + lead(outer)) * layout.elementBytes,
                                  .elementBytes = layout.elementBytes,
                                  .size = layout.size.at(axis),
                                  .margin = layout.margin.at(axis),
                                  .stride = layout.stride.at(axis),
                                  .innerCount = count(inner),
                                  .innerStride = layout.stride.at(inner),
                                  .outerCount = count(outer),
                                  .outerStride = layout.stride.at(outer),
                                  .wraps = program().edges.at(axis) == Edge::Torus});
        }
    }

    Call readying(Call call, const std::set<Index>& read) const {
        for (Index index = 0; index < std::ssize(components_); ++index) {
            const Component& component = components_[index];
            call.sources[index] = call.targets[index] = component.originIn(component.current);
            if (read.contains(index) && !std::exchange(component.marginsFilled, true)) {
                fillMargins(component);
            }
        }
        return call;
    }

    void writeToSpare(Index index, Call& call) {
        Component& component = components_[index];
        call.targets[index] = component.originIn(component.spare);
        std::swap(component.current, component.spare);
    }

    void runStage(Index stage, Index step) override {
        Call call = readying(callFor(step), accesses_[stage].read);
        for (const auto& [index, id] : program().stages[stage].writes) {
            components_[index].marginsFilled = false;
            if (accesses_[stage].swapped.contains(index)) {
                writeToSpare(index, call);
            }
        }
        device_->runStage(stage, call);
    }

    void runPass(Index step) override {
        if (!deep_) {
            runStep(step);
            return;
        }
        Call call = readying(callFor(step), {});
        for (const auto& [index, id] : program().stages.back().writes) {
            components_[index].marginsFilled = false;
            writeToSpare(index, call);
        }
        device_->runDeepPass(call);
    }

    std::optional<Failure> finishStages() override {
        const std::optional<std::uint64_t> code = device_->takeFailure();
        return code ? std::optional(Failure{static_cast<Index>(*code / kComponentLimit),
                                            static_cast<Index>(*code % kComponentLimit)})
                    : std::nullopt;
    }

    std::vector<Tally> tally(Index reduction, const Call& call) const override {
        return device_->tally(
            reduction,
            readying(call, componentsReadBy({&program().reductions[reduction].term, 1})));
    }

    std::optional<DeepPass> deep_;
    std::unique_ptr<Device> device_;
    std::vector<Component> components_;
    /// One for each stage.
    std::vector<Access> accesses_;
    double bytes_ = 0;
};

} // namespace

std::unique_ptr<StencilSimulation> makeCompiledSimulation(std::shared_ptr<const Program> program,
                                                          const Execution& execution) {
    return std::make_unique<CompiledSimulation>(std::move(program), execution);
}

} // namespace tessera::stencil
