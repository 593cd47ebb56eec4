// The model that kernels/cuda_pass.h runs.

#include "kinds/stencils/running/formula_printer.h"
#include "kinds/stencils/running/gpu_pass.h"
#include "kinds/stencils/running/kernel_printer.h"

#include <fmt/format.h>

namespace tessera::stencil {
namespace {

std::string printPassFields(const Program& program) {
    const std::vector<FieldLayout> layouts = layoutsOf(program);
    std::string members;
    std::string fields;
    for (const Index component : componentsOfSteps(program)) {
        const Storage storage = program.layers[component].storage;
        const Triple stride = inPassAxes(program, layouts[component].stride);
        members += fmt::format(" {} c{};", typeNameOf(storage), component);
        fields += fmt::format(R"(
struct Field{0} : FieldOf<{0}, {1}, {2}> {{
    static constexpr Whole kRowStride = {3}, kSliceStride = {4};
    static TESSERA_INLINE Stored& of(Cell& cell) {{ return cell.c{0}; }}
}};
)",
                              component, typeNameOf(storage), typeNameOf(typeOf(storage)),
                              stride[1], stride[2]);
    }
    return fmt::format("\nstruct Cell {{{} }};\n{}", members, fields);
}

std::string printPassStage(const Program& program, std::size_t index, const PassStage& facts) {
    const Stage& stage = program.stepStages()[index];
    std::string body = printFormulas(program, stage.roots(), false, [&](const Node& read) {
        return fmt::format("near(Field{}(), {})", read.number,
                           fmt::join(inPassAxes(program, read.offset), ", "));
    });
    for (const auto& [component, id] : stage.writes) {
        body += fmt::format("        cell.c{} = v{};\n", component, id);
    }
    if (stage.fault) {
        body += fmt::format("        faultless &= v{} == 0;\n", *stage.fault);
    }
    return fmt::format(
        R"(
template <> struct Block<{}> {{
    static constexpr op::Bits kWest = {:#x}, kEast = {:#x}, kNorth = {:#x}, kSouth = {:#x}, kMayHeal = {:#x};
    static constexpr bool kReadsCorners = {};
    template <class Near>
    static TESSERA_INLINE Cell next(const Call& call, Cell cell, const Near& near, {}, Whole step, bool& faultless) {{
{}        return cell;
    }}
}};
)",
        index, facts.west, facts.east, facts.north, facts.south, facts.mayHeal, facts.readsCorners,
        fmt::join(inPassAxes(program, std::array{"Whole x", "Whole y", "Whole z"}), ", "), body);
}

std::string printPassModel(const Program& program, const PassPlan& plan) {
    const Triple size = inPassAxes(program, program.grid.size);
    const PassGeometry geometry = geometryOf(program, plan);
    std::array<const char*, kAxes> edges{"Torus", "Torus", "Torus"};
    for (int axis = 0; axis < program.dimensions; ++axis) {
        edges.at(axis) = std::array{"Torus", "Plane", "NoFlux"}.at(
            static_cast<std::size_t>(program.edges.at(axis)));
    }
    edges = inPassAxes(program, edges);
    std::string visits;
    for (const Index component : componentsOfSteps(program)) {
        visits += fmt::format(" visit(Field{}());", component);
    }
    std::uint64_t written = 0;
    for (const Index component : program.writtenInSteps()) {
        written |= std::uint64_t{1} << component;
    }
    return fmt::format(R"(
struct Model {{
    using Cell = stencil::Cell;
    template <int kIndex> using Stage = Block<kIndex>;
    static constexpr int kWidth = {}, kHeight = {}, kDepth = {};
    static constexpr Edge kEdgeX = Edge::{}, kEdgeY = Edge::{}, kEdgeZ = Edge::{};
    static constexpr int kSteps = {}, kStages = {}, kLookahead = {};
    static constexpr int kPatchColumns = {}, kPatchRows = {}, kThreadsAcross = {}, kThreads = {};
    static constexpr int kHaloColumns = {}, kHaloRows = {}, kOwnColumns = {}, kOwnRows = {};
    static constexpr int kSharedBytes = {};
    static constexpr op::Bits kWritten = {:#x};
    template <class Visit> static TESSERA_INLINE void forEachField(const Visit& visit) {{{} }}
}};
TESSERA_PASS(pass, Model)
)",
                       size[0], size[1], size[2], edges[0], edges[1], edges[2], plan.steps,
                       program.stepStages().size(), plan.lookahead, plan.patchColumns,
                       plan.patchRows, plan.threadsAcross(), plan.threads(), geometry.halo.width,
                       geometry.halo.height, geometry.own.width, geometry.own.height,
                       geometry.sharedBytes, written, visits);
}

} // namespace

KernelSource cudaPassOf(const Program& program, const PassPlan& plan) {
    std::string code = printPassFields(program) + "\ntemplate <int kIndex> struct Block;\n";
    const std::vector<PassStage> stages = passStagesOf(program);
    for (std::size_t index = 0; index < stages.size(); ++index) {
        code += printPassStage(program, index, stages[index]);
    }
    return kernelSourceOf("pass.cu", "cuda_pass.h", code + printPassModel(program, plan),
                          {"--ftz=true"});
}

} // namespace tessera::stencil
