#include "stencils/kernel_printer.h"

#include "embedded/stencil_kernel_texts.h"
#include "stencils/deep_pass.h"
#include "stencils/kernels/call.h"

#include <fmt/format.h>

#include <cmath>

namespace tessera::stencil {
namespace {

constexpr std::array kTypeNames{"bool", "Whole", "float", "double"};
constexpr std::array kStorageNames{"unsigned char", "int", "Whole", "float", "double"};
/// From Op::Add on.
constexpr std::array kOperationNames{"add",   "subtract",   "multiply",  "divide", "negate",
                                     "abs",   "sqrt",       "floor",     "less",   "atMost",
                                     "equal", "select",     "toF32",     "toF64",  "toWhole",
                                     "hash",  "powerOfTwo", "exponentOf"};

const char* typeNameOf(Type type) {
    return kTypeNames.at(static_cast<std::size_t>(type));
}

class KernelPrinter {
public:
    explicit KernelPrinter(const Program& program)
        : program_(program), layouts_(layoutsOf(program)) {}

    std::string file(std::string_view drivers, const std::optional<DeepPass>& pass = {}) const {
        std::string text = fmt::format(
            "#include \"stencils/kernels/{}\"\n\nnamespace tessera::stencil {{\n", drivers);
        for (std::size_t index = 0; index < program_.stages.size(); ++index) {
            text += stage(index);
        }
        for (std::size_t index = 0; index < program_.reductions.size(); ++index) {
            const Reduction& reduction = program_.reductions[index];
            text += fmt::format(R"(
struct Term{0} {{
{1}
    static TESSERA_INLINE double value(const Call& call, Whole x, Whole y, Whole z) {{
{2}        return v{3};
    }}
}};
TESSERA_TERM(term{0}, Term{0})
)",
                                index, sizes(reduction.shape), values({&reduction.term, 1}),
                                reduction.term);
        }
        return text + (pass ? deep(*pass) : "") + "\n} // namespace tessera::stencil\n";
    }

private:
    static std::string sizes(const Shape& shape) {
        return fmt::format("    static constexpr Whole kWidth = {}, kHeight = {}, kDepth = {};",
                           shape.size[0], shape.size[1], shape.size[2]);
    }

    const char* storageOf(Index component) const {
        return kStorageNames.at(static_cast<std::size_t>(program_.fieldOf(component).storage));
    }

    std::string cell(std::string_view side, Index component, const Triple& offset) const {
        const Triple& stride = layouts_[component].stride;
        return fmt::format("static_cast<{}*>(call.{}[{}])[x * {} + y * {} + z * {} + {}]",
                           storageOf(component), side, component, stride[0], stride[1], stride[2],
                           offset[0] * stride[0] + offset[1] * stride[1] + offset[2] * stride[2]);
    }

    static std::string constant(const Node& node) {
        if (node.type >= Type::F32 && std::isfinite(node.constant().real)) {
            return fmt::format("{:a}", node.constant().real);
        }
        return fmt::format("op::sameBits<{}>({:#x}ULL)",
                           node.type >= Type::F32 ? "double" : "Whole",
                           static_cast<std::uint64_t>(node.number));
    }

    std::string formula(const Node& node) const {
        switch (node.op) {
        case Op::Constant:
            return node.type < Type::F32 && std::abs(static_cast<double>(node.number)) < 0x1p62
                       ? std::to_string(node.number)
                       : constant(node);
        case Op::Parameter:
            return fmt::format("call.parameters[{}]", node.number);
        case Op::Coordinate:
            return {"xyz"[node.number]};
        case Op::StepNumber:
            return "call.step";
        case Op::Seed:
            return "call.seed";
        case Op::Read:
            return cell("sources", node.number, node.offset);
        default:
            return fmt::format(
                "op::{}(v{})",
                kOperationNames.at(static_cast<int>(node.op) - static_cast<int>(Op::Add)),
                fmt::join(node.operands, ", v"));
        }
    }

    static std::optional<std::string> formulaInPass(const Node& node) {
        if (node.op == Op::Read) {
            return fmt::format("rows[{}][{}].c{}", 1 + node.offset[1], node.offset[0], node.number);
        }
        return node.op == Op::StepNumber ? std::optional<std::string>("step") : std::nullopt;
    }

    std::string values(std::span<const NodeId> roots, bool inPass = false) const {
        std::string text;
        for (const NodeId id : program_.graph.neededBy(roots)) {
            const Node& node = program_.graph[id];
            text +=
                fmt::format("        const {} v{} = {};\n", typeNameOf(node.type), id,
                            (inPass ? formulaInPass(node) : std::nullopt).value_or(formula(node)));
        }
        return text;
    }

    std::string stage(std::size_t index) const {
        const Stage& stage = program_.stages[index];
        std::string members;
        std::string stores;
        std::string failure;
        for (const auto& [component, id] : stage.writes) {
            const Type type = program_.graph[id].type;
            members += fmt::format(" {} c{};", typeNameOf(type), component);
            stores +=
                fmt::format("        {} = cell.c{};\n", cell("targets", component, {}), component);
            if (type != Type::Whole) {
                failure.insert(
                    0, fmt::format("        failed = op::isFinite(cell.c{0}) ? failed : {0};\n",
                                   component));
            }
        }
        return fmt::format(R"(
struct Stage{0} {{
{1}
    static constexpr int kThreadRows = {2};
    struct Cell {{{3} }};

    static TESSERA_INLINE Cell compute(const Call& call, Whole x, Whole y, Whole z) {{
{4}        return {{v{5}}};
    }}
    static TESSERA_INLINE int store(const Call& call, Whole x, Whole y, Whole z, Cell cell) {{
{6}        int failed = kComponentLimit;
{7}        return failed;
    }}
}};
TESSERA_STAGE(stage{0}, Stage{0})
)",
                           index, sizes(stage.shape), threadRowsOf(program_, stage), members,
                           values(stage.roots()), fmt::join(stage.roots(), ", v"), stores, failure);
    }

    std::string deep(const DeepPass& pass) const {
        const Stage& stage = program_.stages.back();
        std::string members;
        std::string loads;
        std::string stores;
        std::string masks;
        std::string ends;
        std::string checks;
        std::vector<std::string> results;
        for (const Index component : pass.components) {
            const auto line = [&](std::string_view form) {
                return "        " +
                       fmt::format(fmt::runtime(form), fmt::arg("c", component),
                                   fmt::arg("Real", storageOf(component)),
                                   fmt::arg("source", cell("sources", component, {})),
                                   fmt::arg("target", cell("targets", component, {}))) +
                       '\n';
            };
            members += fmt::format(" {} c{};", storageOf(component), component);
            loads += line("const auto q{c} = reinterpret_cast<const Quad<{Real}>&>({source});") +
                     line("for (int i = 0; i < kLaneCells; ++i) cells[i].c{c} = q{c}.cells[i];");
            masks += line("cell.c{c} = op::select<{Real}>(kept, cell.c{c}, 0);");
            ends += line("takeEnds(cells[0].c{c}, cells[1].c{c}, cells[4].c{c}, cells[5].c{c});");
            const auto written = stage.writes.find(component);
            if (written == stage.writes.end()) {
                results.push_back(fmt::format("rows[1][0].c{}", component));
                continue;
            }
            results.push_back(fmt::format("v{}", written->second));
            stores += line("reinterpret_cast<Quad<{Real}>&>({target}) = {{{{cells[0].c{c}, "
                           "cells[1].c{c}, cells[2].c{c}, cells[3].c{c}}}}};");
            checks += line("failed = min(failed, op::select(areFinite(cells[0].c{c}, "
                           "cells[1].c{c}, cells[2].c{c}, cells[3].c{c}), failed, first + {c}));");
        }
        return fmt::format(R"(
struct Deep {{
{}
    static constexpr Whole z = 0;
    static constexpr int kSteps = {};
    static constexpr bool kWrapsAcross = {}, kWrapsDown = {};
    struct Cell {{{} }};

    static TESSERA_INLINE Cell next(const Call& call, const Cell* const* rows, Whole x, Whole y, Whole step) {{
{}        return {{{}}};
    }}
    static TESSERA_INLINE void load(const Call& call, Whole x, Whole y, Cell* cells) {{
{}    }}
    static TESSERA_INLINE void store(const Call& call, Whole x, Whole y, const Cell* cells) {{
{}    }}
    static TESSERA_INLINE Cell keptIf(bool kept, Cell cell) {{
{}        return cell;
    }}
    static TESSERA_INLINE void takeNeighbours(Cell* cells) {{
{}    }}
    static TESSERA_INLINE void noteFailure(const Cell* cells, int first, int& failed) {{
{}    }}
}};
TESSERA_PASS(deep, Deep)
)",
                           sizes(stage.shape), pass.steps, program_.edges[0] == Edge::Torus,
                           program_.edges[1] == Edge::Torus, members, values(stage.roots(), true),
                           fmt::join(results, ", "), loads, stores, masks, ends, checks);
    }

    const Program& program_;
    std::vector<FieldLayout> layouts_;
};

KernelSource withHeaders(KernelSource source) {
    for (const EmbeddedFile& file : stencilKernelTexts()) {
        source.headers.push_back(
            {"stencils/kernels/" + std::string(file.name), std::string(file.bytes)});
    }
    return source;
}

} // namespace

int threadRowsOf(const Program& program, const Stage& stage) {
    // Enough loads to hide the memory's latency, and few enough to stay in registers.
    constexpr Index kLoadsInFlight = 48;
    // A longer formula gains nothing from more rows, and would be slow to compile.
    constexpr Index kMostUnrolled = 500;
    const std::vector<NodeId> nodes = program.graph.neededBy(stage.roots());
    const Index reads =
        std::ranges::count_if(nodes, [&](NodeId id) { return program.graph[id].op == Op::Read; });
    const Index rows = reads == 0
                           ? 1
                           : std::min({kLoadsInFlight / reads, kMostUnrolled / std::ssize(nodes),
                                       stage.shape.size[1]});
    return static_cast<int>(std::clamp<Index>(rows, 1, kMostThreadRows));
}

KernelSource cpuKernelsOf(const Program& program, InstructionSet instructionSet) {
    KernelSource source{.main = {"model.cpp", KernelPrinter(program).file("cpu_drivers.h")},
                        .options = {"-O3", "-fno-math-errno", "-fno-trapping-math"}};
    if (instructionSet == InstructionSet::Avx512) {
        // Every processor with the first has the others, which 64-bit integers need.
        source.options.insert(source.options.end(), {"-mavx512bw", "-mavx512dq", "-mavx512vl"});
    }
    return withHeaders(std::move(source));
}

KernelSource cudaKernelsOf(const Program& program) {
    return withHeaders(
        {.main = {"model.cu", KernelPrinter(program).file("cuda_drivers.h", deepPassOf(program))},
         .options = {"--ftz=true"}});
}

} // namespace tessera::stencil
