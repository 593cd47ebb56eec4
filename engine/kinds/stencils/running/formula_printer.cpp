#include "kinds/stencils/running/formula_printer.h"

#include "embedded/stencil_kernel_texts.h"
#include "language/kernel_headers.h"

#include <fmt/format.h>

#include <cmath>

namespace tessera::stencil {
namespace {

/// From Op::Add on.
constexpr std::array kOperationNames{
    "add",     "subtract", "multiply",   "divide", "negate",       "abs",   "sqrt",
    "floor",   "less",     "atMost",     "equal",  "select",       "toF32", "toF64",
    "toWhole", "hash",     "fitsWhole",  "exp",    "log",          "sin",   "cos",
    "tanh",    "power",    "wholePower", "modulo", "flooredDivide"};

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

/// The integers among these nodes that always fit a byte.
std::set<NodeId> bytesAmong(const Program& program, const std::vector<NodeId>& nodes) {
    std::set<NodeId> bytes;
    for (const NodeId id : nodes) {
        const Node& node = program.graph[id];
        if ((node.op == Op::Read && program.layers[node.number].storage == Storage::U8) ||
            (node.op == Op::Constant && node.type == Type::Integer && node.number >> 8 == 0) ||
            (node.op == Op::Select && bytes.contains(node.operands[1]) &&
             bytes.contains(node.operands[2]))) {
            bytes.insert(id);
        }
    }
    return bytes;
}

/// Bytes stay bytes where they are only compared with each other, or chosen between.
std::string printOperands(const Node& node, const std::set<NodeId>& bytes) {
    const bool narrow = node.op >= Op::Less && node.op <= Op::Select &&
                        bytes.contains(node.operands.end()[-1]) &&
                        bytes.contains(node.operands.end()[-2]);
    std::vector<std::string> texts;
    texts.reserve(node.operands.size());
    for (const NodeId id : node.operands) {
        texts.push_back(bytes.contains(id) && !narrow ? fmt::format("Whole{{v{}}}", id)
                                                      : fmt::format("v{}", id));
    }
    return fmt::to_string(fmt::join(texts, ", "));
}

/// Of anything but a read.
std::string printNode(const Program& program, NodeId id, const std::set<NodeId>& bytes) {
    const Node& node = program.graph[id];
    if (const auto uniform = std::ranges::find(program.uniforms, id);
        uniform != program.uniforms.end()) {
        return fmt::format("call.{}[{}]", node.type == Type::F32 ? "singles" : "doubles",
                           uniform - program.uniforms.begin());
    }
    switch (node.op) {
    case Op::Constant:
        return node.type < Type::F32 && std::abs(static_cast<double>(node.number)) < 0x1p62
                   ? std::to_string(node.number)
                   : printConstant(node);
    case Op::Parameter:
        return fmt::format("call.parameters[{}]", node.number);
    case Op::Coordinate:
        return printCoordinate(program, node.number);
    case Op::StepNumber:
        return "step";
    case Op::Seed:
        return "call.seed";
    default:
        return fmt::format(
            "op::{}({})", kOperationNames.at(static_cast<int>(node.op) - static_cast<int>(Op::Add)),
            printOperands(node, bytes));
    }
}

} // namespace

const char* typeNameOf(Type type) {
    return std::array{"bool", "Whole", "float", "double"}.at(static_cast<std::size_t>(type));
}

const char* typeNameOf(Storage storage) {
    return std::array{"unsigned char", "int", "Whole", "float", "double"}.at(
        static_cast<std::size_t>(storage));
}

std::string printFormulas(const Program& program, std::span<const NodeId> roots, bool inVectors,
                          const std::function<std::string(const Node&)>& printRead) {
    const std::vector<NodeId> nodes = program.kernelNodes(roots);
    const char* const byteType = typeNameOf(Storage::U8);
    // Between vectors of different widths, the CPU would spend its time packing. So truths are as
    // wide as the result.
    std::set<NodeId> bytes = inVectors ? bytesAmong(program, nodes) : std::set<NodeId>();
    const char* truthType = byteType;
    if (!bytes.contains(roots.front())) {
        bytes.clear();
        truthType = program.graph[roots.front()].type == Type::F32 ? "int" : "Whole";
    }
    std::string text;
    for (const NodeId id : nodes) {
        const Node& node = program.graph[id];
        const char* type =
            inVectors && node.type == Type::Truth ? truthType : typeNameOf(node.type);
        text +=
            fmt::format("        const {} v{} = {};\n", bytes.contains(id) ? byteType : type, id,
                        node.op == Op::Read ? printRead(node) : printNode(program, id, bytes));
    }
    return text;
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
