#include "kinds/stencils/running/formula_printer.h"

#include "embedded/stencil_kernel_texts.h"
#include "kinds/stencils/optimiser/bounds.h"
#include "language/kernel_headers.h"

#include <fmt/format.h>

#include <bit>
#include <cmath>

namespace tessera::stencil {
namespace {

/// From Op::Add on.
constexpr std::array kOperationNames{
    "add",   "subtract",   "multiply", "divide",       "negate",    "abs",       "sqrt",  "floor",
    "less",  "atMost",     "equal",    "select",       "toF16",     "toF32",     "toF64", "toWhole",
    "hash",  "bitAnd",     "bitOr",    "bitXor",       "shiftLeft", "fitsWhole", "exp",   "log",
    "sin",   "cos",        "tanh",     "tan",          "sinh",      "cosh",      "erf",   "atan2",
    "power", "wholePower", "modulo",   "flooredDivide"};

/// fmt's own hexadecimal form follows the locale, which may have a decimal comma.
std::string printExactly(double value) {
    std::array<char, 32> digits{};
    char* end =
        std::to_chars(digits.begin(), digits.end(), std::abs(value), std::chars_format::hex).ptr;
    return (std::signbit(value) ? "-0x" : "0x") + std::string(digits.begin(), end);
}

std::string printConstant(const Node& node) {
    if (node.type >= Type::F32 && std::isfinite(node.constant().real)) {
        return printExactly(node.constant().real);
    }
    return fmt::format("op::sameBits<{}>({:#x}ULL)", node.type >= Type::F32 ? "double" : "Whole",
                       static_cast<std::uint64_t>(node.number));
}

std::string printCoordinate(const Program& program, Index axis) {
    const char letter = std::string_view("xyz").at(axis);
    const Index whole = program.cutFrom.at(axis);
    if (whole == 0) {
        return {letter};
    }
    const std::string position = fmt::format("{} + call.origin[{}]", letter, axis);
    return program.edges.at(axis) == Edge::Torus
               ? fmt::format("wrapped<Whole>({}, {})", position, whole)
               : position;
}

/// The narrowest type of at least so many bytes.
const char* wholeTypeFor(const Bounds& bounds, Index leastBytes) {
    if (leastBytes == 1 && Bounds::of<std::uint8_t>().contains(bounds)) {
        return "unsigned char";
    }
    if (leastBytes == 1 && Bounds::of<std::int8_t>().contains(bounds)) {
        return "signed char";
    }
    if (leastBytes <= 2 && Bounds::of<std::int16_t>().contains(bounds)) {
        return "short";
    }
    return Bounds::of<std::int32_t>().contains(bounds) ? "int" : "Whole";
}

class FormulaPrinter {
public:
    FormulaPrinter(const Program& program, std::span<const NodeId> roots, bool inVectors)
        : program_(program), graph_(program.graph), bounds_(program, roots) {
        // Between vectors of different widths, the CPU would spend its time packing. So truths are
        // as wide as the result, and nothing is narrower.
        const Type result = graph_[roots.front()].type;
        if (inVectors && result == Type::Integer &&
            Bounds::of<std::uint8_t>().contains(bounds_.of(roots.front()))) {
            leastBytes_ = 1;
            truthType_ = "unsigned char";
        } else if (inVectors) {
            truthType_ = result == Type::F64 ? "Whole" : "int";
        }
    }

    const char* typeOfNode(NodeId id) {
        const Type type = graph_[id].type;
        if (type == Type::Integer) {
            return wholeTypeFor(bounds_.of(id), leastBytes_);
        }
        return type == Type::Truth ? truthType_ : typeNameOf(type);
    }

    std::string valueOf(NodeId id) {
        const Node& node = graph_[id];
        switch (node.op) {
        case Op::Constant:
            return node.type < Type::F32 && std::abs(static_cast<double>(node.number)) < 0x1p62
                       ? std::to_string(node.number)
                       : printConstant(node);
        case Op::Parameter:
            return fmt::format("call.parameters[{}]", node.number);
        case Op::Coordinate:
            return printCoordinate(program_, node.number);
        case Op::StepNumber:
            return "step";
        case Op::Seed:
            return "call.seed";
        case Op::Read:
        case Op::Sum:
        case Op::Tap:
        case Op::Weight:
            return "";
        case Op::Uniform:
        case Op::Lookup:
            return entryOf(node);
        default:
            return graph_[node.operands.back()].type == Type::Integer && node.op <= Op::Select
                       ? wholeOperation(id)
                       : fmt::format("op::{}(v{})", nameOf(node.op),
                                     fmt::join(node.operands, ", v"));
        }
    }

private:
    static const char* nameOf(Op op) {
        return kOperationNames.at(static_cast<int>(op) - static_cast<int>(Op::Add));
    }

    std::string entryOf(const Node& node) const {
        const Table& table = program_.tables[node.number];
        const char* wholeType = table.isWide ? "Whole" : "int";
        const char* type = node.type < Type::F32 ? wholeType : typeNameOf(node.type);
        return node.op == Op::Uniform
                   ? fmt::format("entryOf<{}>(call.tables, {}, 1, 0)", type, table.first)
                   : fmt::format("entryOf<{}>(tablesOf(call), {}, {}, v{})", type, table.first,
                                 table.entries, node.operands[0]);
    }

    std::optional<int> exponentOf(NodeId id) const {
        const auto bits = static_cast<std::uint64_t>(graph_[id].number);
        return graph_[id].op == Op::Constant && graph_[id].number > 0 && std::has_single_bit(bits)
                   ? std::optional(std::countr_zero(bits))
                   : std::nullopt;
    }

    std::string wholeOperation(NodeId id) {
        const Node& node = graph_[id];
        const std::vector<NodeId>& operands = node.operands;
        if (const auto remainder = asRemainder(graph_, id);
            remainder && exponentOf(remainder->second)) {
            return fmt::format("v{} & {}", remainder->first, graph_[remainder->second].number - 1);
        }
        if (const auto exponent = node.op == Op::Divide ? exponentOf(operands[1]) : std::nullopt) {
            return fmt::format("{}(v{}) >> {}", *exponent < 31 ? "+" : "Whole", operands[0],
                               *exponent);
        }
        if (node.op == Op::Select) {
            return fmt::format("op::select(v{1}, static_cast<{0}>(v{2}), static_cast<{0}>(v{3}))",
                               typeOfNode(id), operands[0], operands[1], operands[2]);
        }
        // The low bits of a sum or a product need only the low bits of its operands.
        const bool needsAllBits = node.op > Op::Multiply && node.op != Op::Negate;
        Bounds all = bounds_.of(id);
        for (const NodeId operand : operands) {
            all = needsAllBits ? all.with(bounds_.of(operand)) : all;
        }
        return fmt::format("op::{}{}<{}>(v{})", nameOf(node.op),
                           node.type == Type::Integer ? "Whole" : "",
                           wholeTypeFor(all, leastBytes_), fmt::join(operands, ", v"));
    }

    const Program& program_;
    const Graph& graph_;
    NodeBounds bounds_;
    Index leastBytes_ = 4;
    const char* truthType_ = "bool";
};

} // namespace

const char* typeNameOf(Type type) {
    return std::array{"bool", "Whole", "float", "double"}.at(static_cast<std::size_t>(type));
}

const char* typeNameOf(Storage storage) {
    return std::array{"unsigned char", "int", "Whole", "float", "double", "Half"}.at(
        static_cast<std::size_t>(storage));
}

std::string printFormulas(const Program& program, std::span<const NodeId> roots, bool inVectors,
                          const Respeller& respell) {
    FormulaPrinter printer(program, roots, inVectors);
    std::string text;
    for (const NodeId id : program.graph.neededBy(roots)) {
        text += fmt::format("        const {} v{} = {};\n", printer.typeOfNode(id), id,
                            respell(id, printer.valueOf(id)));
    }
    return text;
}

std::string printTableSizes(const Program& program) {
    Index narrow = 0;
    Index wide = 0;
    for (const Table& table : program.tables) {
        (table.isWide ? wide : narrow) += table.keys.empty() ? 0 : table.entries;
    }
    return fmt::format("    static constexpr int kNarrowEntries = {}, kWideEntries = {};", narrow,
                       wide);
}

KernelSource kernelSourceOf(const std::string& name, std::string_view header, std::string_view code,
                            std::vector<std::string> options) {
    return {
        {name, fmt::format("#include \"kinds/stencils/kernels/{}\"\n\nnamespace tessera::stencil "
                           "{{\n{}\n}} // namespace tessera::stencil\n",
                           header, code)},
        kernelHeaders("kinds/stencils/kernels/", stencilKernelTexts()),
        std::move(options)};
}

} // namespace tessera::stencil
