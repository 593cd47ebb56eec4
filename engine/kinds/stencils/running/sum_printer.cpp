#include "kinds/stencils/running/sum_printer.h"

#include "kinds/stencils/compiler/loop_sums.h"
#include "kinds/stencils/optimiser/bounds.h"
#include "kinds/stencils/running/formula_printer.h"

#include <fmt/format.h>

#include <bit>

namespace tessera::stencil {
namespace {

Triple between(const LoopSum::Term& from, const LoopSum::Term& to) {
    return Box{to.offset}.from(from.offset).first;
}

/// The commonest way from a term to the next.
Triple strideOf(const LoopSum& sum) {
    std::map<Triple, Index> counts;
    for (std::size_t term = 1; term < sum.terms.size(); ++term) {
        ++counts[between(sum.terms[term - 1], sum.terms[term])];
    }
    return std::ranges::max_element(counts, {}, [](const auto& count) { return count.second; })
        ->first;
}

/// As the Stretch of kernels/common.h.
std::vector<std::string> stretchesOf(const LoopSum& sum) {
    const Triple stride = strideOf(sum);
    std::vector<std::string> stretches;
    for (std::size_t first = 0, end = 1; end <= sum.terms.size(); ++end) {
        const LoopSum::Term& last = sum.terms[end - 1];
        if (last.endsGroup || between(last, sum.terms[end]) != stride) {
            stretches.push_back(fmt::format("{{{}, {}, {}}}",
                                            fmt::join(sum.terms[first].offset, ", "), end - first,
                                            last.endsGroup));
            first = end;
        }
    }
    return stretches;
}

std::string printLoop(const Program& program, const std::vector<FieldLayout>& layouts, NodeId id,
                      const char* type, bool onHost) {
    const Graph& graph = program.graph;
    const Index number = graph[id].number;
    const LoopSum& sum = graph.sums[number];
    const Triple stride = strideOf(sum);
    const std::string body =
        printFormulas(program, {&sum.body, 1}, onHost, [&](NodeId each, const std::string& usual) {
            const Node& node = graph[each];
            if (node.op == Op::Weight) {
                return fmt::format("op::sameBits<{}>(kWeights{}_{}[term])",
                                   node.type == Type::Truth ? "Whole" : typeNameOf(node.type),
                                   number, node.number);
            }
            if (node.op != Op::Read && node.op != Op::Tap) {
                return usual;
            }
            std::vector<std::string> places;
            for (int axis = 0; axis < kAxes; ++axis) {
                const std::string offset =
                    node.op == Op::Read
                        ? std::to_string(node.offset.at(axis))
                        : fmt::format("stretch.{} + along * {}", "xyz"[axis], stride.at(axis));
                places.push_back(fmt::format("({} + {}) * Whole{{{}}}", "xyz"[axis], offset,
                                             layouts[node.number].stride.at(axis)));
            }
            return fmt::format("static_cast<{}*>(call.sources[{}])[{}]",
                               typeNameOf(program.layers[node.number].storage), node.number,
                               fmt::join(places, " + "));
        });
    return fmt::format(
        R"(        addUp(sums.s{0}, kStretches{1}, [&](const Stretch& stretch, Whole along, Whole term, int at) {{
        const Whole {2} = first{2} + at, {3} = first{3};
{4}        return static_cast<{5}>(v{6});
        }});
)",
        id, number, onHost ? 'x' : 'y', onHost ? 'y' : 'x', body, type, sum.body);
}

} // namespace

std::string printSumTables(const Program& program, bool onHost) {
    const char* const storage = onHost ? "static const" : "static __device__ const";
    std::string text;
    for (std::size_t number = 0; number < program.graph.sums.size(); ++number) {
        const LoopSum& sum = program.graph.sums[number];
        text += fmt::format("{} Stretch kStretches{}[] = {{{}}};\n", storage, number,
                            fmt::join(stretchesOf(sum), ", "));
        for (std::size_t column = 0; column < sum.weights.size(); ++column) {
            const bool isSingle = program.graph[sum.weights[column].front()].type == Type::F32;
            text += fmt::format("{} {} kWeights{}_{}[] = {{", storage,
                                isSingle ? "unsigned" : "op::Bits", number, column);
            for (const NodeId weight : sum.weights[column]) {
                const Node& node = program.graph[weight];
                text += fmt::format("{}U,", isSingle ? std::bit_cast<unsigned>(
                                                           static_cast<float>(node.constant().real))
                                                     : static_cast<std::uint64_t>(node.number));
            }
            text += "};\n";
        }
    }
    return text;
}

std::string printSums(const Program& program, const std::vector<FieldLayout>& layouts,
                      std::span<const NodeId> roots, Index batch, bool onHost) {
    std::string members;
    std::string loops;
    NodeBounds bounds(program, roots);
    for (const NodeId id : loopSumsIn(program.graph, roots)) {
        const Type type = program.graph[id].type;
        const char* name = type == Type::Integer && Bounds::of<int>().contains(bounds.of(id))
                               ? "int"
                               : typeNameOf(type);
        members += fmt::format("{} s{}[kBatch]; ", name, id);
        loops += printLoop(program, layouts, id, name, onHost);
    }
    return fmt::format(R"(    static constexpr int kBatch = {};
    struct Sums {{ {}}};
    static TESSERA_INLINE Sums sumsAt(const Call& call, Whole firstx, Whole firsty, Whole z) {{
        const Whole step = call.step;
        Sums sums;
{}        return sums;
    }})",
                       batch, members, loops);
}

} // namespace tessera::stencil
