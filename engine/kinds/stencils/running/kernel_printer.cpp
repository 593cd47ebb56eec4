#include "kinds/stencils/running/kernel_printer.h"

#include "kinds/stencils/compiler/loop_sums.h"
#include "kinds/stencils/kernels/call.h"
#include "kinds/stencils/running/formula_printer.h"
#include "kinds/stencils/running/sum_printer.h"
#include "kinds/stencils/running/wavefront.h"

#include <fmt/format.h>
#include <numeric>

namespace tessera::stencil {
namespace {

class KernelPrinter {
public:
    KernelPrinter(const Program& program, bool onHost)
        : program_(program), onHost_(onHost), layouts_(layoutsOf(program)) {}

    /// The steps' stages, for a row at a time. Their sources are the rows of `rowsReadBy`, and
    /// their targets rows too.
    std::string rowCode() {
        std::string text;
        for (std::size_t index = program_.startStages; index < program_.stages.size(); ++index) {
            rows_ = rowsReadBy(program_, withoutCopies(program_, program_.stages[index]));
            text += stage(index);
        }
        return text;
    }

    std::string code() const {
        std::string text = printSumTables(program_, onHost_);
        for (std::size_t index = 0; index < program_.stages.size(); ++index) {
            text += stage(index);
        }
        for (std::size_t index = 0; index < program_.reductions.size(); ++index) {
            text += term(index);
        }
        return text;
    }

private:
    static std::string sizes(const Shape& shape) {
        return fmt::format("    static constexpr Whole kWidth = {}, kHeight = {}, kDepth = {};",
                           shape.size[0], shape.size[1], shape.size[2]);
    }

    std::string cell(std::string_view side, Index component, const Triple& offset = {}) const {
        const Triple& stride = layouts_[component].stride;
        if (rows_) {
            const auto [dx, dy, dz] = inPassAxes(program_, offset);
            const Index row =
                std::ranges::find(*rows_, RowRead{component, dy, dz}) - rows_->begin();
            return fmt::format("static_cast<{}*>(call.{}[{}])[(x + {}) * {}]",
                               typeNameOf(program_.layers[component].storage), side,
                               side == "sources" ? row : component, offset[0], stride[0]);
        }
        return fmt::format("static_cast<{}*>(call.{}[{}])[x * {} + y * {} + z * {} + {}]",
                           typeNameOf(program_.layers[component].storage), side, component,
                           stride[0], stride[1], stride[2],
                           offset[0] * stride[0] + offset[1] * stride[1] + offset[2] * stride[2]);
    }

    /// A read that finds its way past the edges without margins.
    std::string wrappedCell(const Node& read, const Shape& visited) const {
        const FieldLayout& layout = layouts_[read.number];
        std::vector<std::string> terms;
        for (int axis = 0; axis < kAxes; ++axis) {
            const Index offset = read.offset.at(axis);
            const Edge edge = program_.edges.at(axis);
            std::string place = fmt::format("{} + {}", "xyz"[axis], offset);
            if (edge != Edge::Plane &&
                (offset < 0 || visited.size.at(axis) + offset > layout.size.at(axis))) {
                place =
                    fmt::format("{}<Place>({}, {})", edge == Edge::Torus ? "wrapped" : "mirrored",
                                place, layout.size.at(axis));
            }
            terms.push_back(fmt::format("({}) * {}", place, layout.stride.at(axis)));
        }
        return fmt::format("static_cast<{}*>(call.sources[{}])[{}]",
                           typeNameOf(program_.layers[read.number].storage), read.number,
                           fmt::join(terms, " + "));
    }

    /// `unmargined` is the shape that is visited, if the reads are to do without margins.
    std::string values(std::span<const NodeId> roots, const Shape* unmargined) const {
        return "        const Whole step = call.step;\n" +
               printFormulas(program_, roots, onHost_, [&](NodeId id, const std::string& usual) {
                   const Node& node = program_.graph[id];
                   if (node.op != Op::Read) {
                       return node.op == Op::Sum ? fmt::format("sums.s{}[at]", id) : usual;
                   }
                   return unmargined != nullptr ? wrappedCell(node, *unmargined)
                                                : cell("sources", node.number, node.offset);
               });
    }

    /// The type of a position. A GPU's arithmetic has 32 bits.
    const char* placeType() const {
        return !onHost_ && std::ranges::max(layouts_, {}, &FieldLayout::cells).cells < Index{1}
                                                                                           << 30
                   ? "int"
                   : "Whole";
    }

    /// On the host, as many as keep the adders busy and fit the vector registers.
    Index batchOf(const Stage& stage) const {
        constexpr Index kVectorCells = 128;
        const bool hasSums = !loopSumsIn(program_.graph, stage.roots()).empty();
        return onHost_ ? std::min<Index>(stage.shape.size[0], hasSums ? kVectorCells : kRunCells)
                       : threadRowsOf(program_, stage);
    }

    /// Threads may share a row of several runs, except in a Wavefront.
    std::string ends(const Stage& stage) const {
        std::string calls;
        for (const auto& [component, id] : stage.writes) {
            if (const Index margin = layouts_[component].margin[0];
                margin > 0 && program_.edges[0] != Edge::Plane &&
                (rows_ || stage.shape.size[0] <= kRunCells)) {
                calls += fmt::format("        stencil::fillEnds<{}>(&{}, kWidth, {});\n",
                                     program_.edges[0] == Edge::Torus, cell("targets", component),
                                     margin);
            }
        }
        return fmt::format("    static TESSERA_INLINE void fillEnds(const Call& call, Whole y, "
                           "Whole z, Whole x = 0) {{\n{}    }}\n",
                           calls);
    }

    std::string term(std::size_t index) const {
        Reduction reduction = program_.reductions[index];
        // The drivers are quicker with floats, and widen them themselves.
        if (const Node& node = program_.graph[reduction.term];
            node.op == Op::ToF64 && program_.graph[node.operands[0]].type == Type::F32) {
            reduction.term = node.operands[0];
        }
        const bool hasSums = !loopSumsIn(program_.graph, reduction.roots()).empty();
        return fmt::format(
            R"(
struct Term{0} {{
{1}
    static constexpr auto kKind = ReductionKind({2});
    static constexpr int kThreadRows = {7};
    using Number = {3};
    struct Cell {{ Number term; Whole fault; }};
{6}
    static TESSERA_INLINE Cell compute(const Call& call, Whole x, Whole y, Whole z, int at = 0) {{
        const Sums sums = sumsAt(call, x, y, z);
{4}        return {{v{5}}};
    }}
}};
TESSERA_TERM(term{0}, Term{0})
)",
            index, sizes(reduction.shape), static_cast<int>(reduction.kind),
            typeNameOf(program_.graph[reduction.term].type), values(reduction.roots(), nullptr),
            fmt::join(reduction.roots(), ", v"),
            printSums(program_, layouts_, reduction.roots(), 1, onHost_),
            hasSums ? 1 : threadRowsOf(program_, {reduction.shape, {{0, reduction.term}}}));
    }

    std::string stage(std::size_t index) const {
        const Stage stage = withoutCopies(program_, program_.stages[index]);
        std::string members;
        std::string stores;
        std::vector<std::string> stored;
        std::string marks;
        std::string failures;
        for (const auto& [component, id] : stage.writes) {
            const Type type = program_.graph[id].type;
            members += fmt::format(" {} c{};", typeNameOf(type), component);
            stores +=
                fmt::format("        {} = storedAs<{}>(cell.c{});\n", cell("targets", component),
                            typeNameOf(program_.layers[component].storage), component);
            stored.push_back(cell("targets", component));
            if (type != Type::Integer && program_.layers[component].isStored()) {
                marks += fmt::format("op::markOf(cell.c{}) | ", component);
                failures +=
                    fmt::format("!op::isFinite(cell.c{0}) ? kNotFinite + {0} : ", component);
            }
        }
        return fmt::format(
            R"(
struct Stage{0} {{
{1}
    static constexpr int kThreadRows = {2};
    static constexpr bool kMayFault = {11};
{12}
    using Place = {13};
    struct Cell {{{3} Whole fault; }};
    {14}
    static TESSERA_INLINE Cell compute(const Call& call, Place x, Place y, Place z, const Sums& sums, Place at) {{
{4}        return {{v{5}}};
    }}
    static TESSERA_INLINE void store(const Call& call, Place x, Place y, Place z, Cell cell) {{
{6}    }}
    static TESSERA_INLINE Cell stored(const Call& call, Whole x, Whole y, Whole z) {{
        return {{{7}}};
    }}
    static TESSERA_INLINE auto marksOf(Cell cell) {{ return {8}0U; }}
    static TESSERA_INLINE unsigned failureOf(Cell cell) {{ return {9}kNoCause; }}
{10}}};
TESSERA_STAGE(stage{0}, Stage{0})
)",
            index, sizes(stage.shape), threadRowsOf(program_, stage), members,
            values(stage.roots(),
                   onHost_ || readsMarginsOnGpu(program_, stage) ? nullptr : &stage.shape),
            fmt::join(stage.roots(), ", v"), stores, fmt::join(stored, ", "), marks, failures,
            onHost_ ? ends(stage) : "", stage.fault.has_value(), printTableSizes(program_),
            placeType(), printSums(program_, layouts_, stage.roots(), batchOf(stage), onHost_));
    }

    const Program& program_;
    bool onHost_;
    std::vector<FieldLayout> layouts_;
    std::optional<std::vector<RowRead>> rows_;
};

KernelSource cpuSourceOf(const std::string& code, InstructionSet instructionSet) {
    std::vector<std::string> options{"-O3", "-fno-math-errno", "-fno-trapping-math",
                                     "-fopenmp-simd"};
    if (instructionSet == InstructionSet::Avx512) {
        // Every processor with the first has the others, which 64-bit integers need.
        options.insert(options.end(), {"-mavx512bw", "-mavx512dq", "-mavx512vl"});
    }
    return kernelSourceOf("model.cpp", "cpu_drivers.h", code, options);
}

} // namespace

bool readsMarginsOnGpu(const Program& program, const Stage& stage) {
    // With more, the arithmetic on addresses would outweigh the launches that fill margins.
    constexpr Index kMostReads = 64;
    Index reads = 0;
    for (const NodeId id : program.graph.neededBy(stage.roots())) {
        const Node& node = program.graph[id];
        for (int axis = 0; axis < kAxes; ++axis) {
            if (std::abs(node.offset.at(axis)) >= program.grid.size.at(axis)) {
                return true;
            }
        }
        reads += node.op == Op::Read ? 1 : 0;
    }
    return reads > kMostReads || !loopSumsIn(program.graph, stage.roots()).empty();
}

int threadRowsOf(const Program& program, const Stage& stage) {
    // Enough loads to hide the memory's latency, and few enough to stay in registers.
    constexpr Index kLoadsInFlight = 48;
    // A longer formula gains nothing from more rows, and would be slow to compile.
    constexpr Index kMostUnrolled = 500;
    if (!loopSumsIn(program.graph, stage.roots()).empty()) {
        // Rows share the loads of weights. A loop has no way to leave one out.
        return static_cast<int>(
            std::gcd(stage.shape.size[1], stage.shape.cells() >= 1 << 20 ? 8 : 2));
    }
    const std::vector<NodeId> nodes = program.graph.neededBy(stage.roots());
    const Index reads =
        std::ranges::count_if(nodes, [&](NodeId id) { return program.graph[id].op == Op::Read; });
    const Index rows =
        reads == 0 ? 1
                   : std::min({kLoadsInFlight / reads, kMostUnrolled / program.graph.costOf(nodes),
                               stage.shape.size[1]});
    return static_cast<int>(std::clamp<Index>(rows, 1, kMostThreadRows));
}

KernelSource cpuKernelsOf(const Program& program, InstructionSet instructionSet) {
    return cpuSourceOf(KernelPrinter(program, true).code(), instructionSet);
}

KernelSource cpuRowKernelsOf(const Program& program, InstructionSet instructionSet) {
    return cpuSourceOf(KernelPrinter(program, true).rowCode(), instructionSet);
}

KernelSource cudaKernelsOf(const Program& program) {
    return kernelSourceOf("model.cu", "cuda_drivers.h", KernelPrinter(program, false).code(),
                          {"--ftz=true"});
}

} // namespace tessera::stencil
