#include "stencils/formula_printer.h"

#include "embedded/stencil_kernel_texts.h"

#include <fmt/format.h>

#include <cmath>

namespace tessera::stencil {
namespace {

/// From Op::Add on.
constexpr std::array kOperationNames{"add",   "subtract",   "multiply",  "divide", "negate",
                                     "abs",   "sqrt",       "floor",     "less",   "atMost",
                                     "equal", "select",     "toF32",     "toF64",  "toWhole",
                                     "hash",  "powerOfTwo", "exponentOf"};

std::string printConstant(const Node& node) {
    if (node.type >= Type::F32 && std::isfinite(node.constant().real)) {
        return fmt::format("{:a}", node.constant().real);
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

/// Of anything but a read.
std::string printNode(const Program& program, NodeId id) {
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
            "op::{}(v{})",
            kOperationNames.at(static_cast<int>(node.op) - static_cast<int>(Op::Add)),
            fmt::join(node.operands, ", v"));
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

std::string printFormulas(const Program& program, std::span<const NodeId> roots,
                          const char* truthType,
                          const std::function<std::string(const Node&)>& printRead) {
    std::string text;
    for (const NodeId id : program.kernelNodes(roots)) {
        const Node& node = program.graph[id];
        text += fmt::format("        const {} v{} = {};\n",
                            node.type == Type::Truth ? truthType : typeNameOf(node.type), id,
                            node.op == Op::Read ? printRead(node) : printNode(program, id));
    }
    return text;
}

KernelSource kernelSourceOf(const std::string& name, std::string_view header, std::string_view code,
                            std::vector<std::string> options) {
    KernelSource source{
        .main = {name, fmt::format("#include \"stencils/kernels/{}\"\n\nnamespace tessera::stencil "
                                   "{{\n{}\n}} // namespace tessera::stencil\n",
                                   header, code)},
        .options = std::move(options)};
    for (const EmbeddedFile& file : stencilKernelTexts()) {
        source.headers.push_back(
            {"stencils/kernels/" + std::string(file.name), std::string(file.bytes)});
    }
    return source;
}

} // namespace tessera::stencil
