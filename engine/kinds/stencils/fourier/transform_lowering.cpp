#include "kinds/stencils/fourier/transform_lowering.h"

#include "kinds/stencils/equations/host_values.h"
#include "kinds/stencils/kernels/call.h"

#include <fmt/format.h>

namespace tessera::stencil {
namespace {

/// Returns the number of the first that is alike, which may be this one, added to the end.
template <class Item, class Identity>
Index numberAmong(std::vector<Item>& items, const Item& item, const Identity& identityOf) {
    const Index number = std::ranges::find(items, identityOf(item), identityOf) - items.begin();
    items.insert(items.end(), number == std::ssize(items) ? 1 : 0, item);
    return number;
}

} // namespace

void requireTorus(const Program& program, std::string_view what) {
    if (std::count(program.edges.begin(), program.edges.begin() + program.dimensions, Edge::Torus) <
        program.dimensions) {
        throw InputError(fmt::format("{} needs a torus, and the edges are {}: declare edges torus",
                                     what, program.edgeNames));
    }
}

NodeId TransformLowering::add(const Term& operand, const WrittenFactor& factor) {
    const auto identityOf = [](const Written& each) {
        return std::tuple(
            each.operand.id, each.operand.fault, each.factor.isKernel, each.factor.real.id,
            each.factor.imaginary ? std::optional(each.factor.imaginary->id) : std::nullopt);
    };
    const Type type = program_.graph[operand.id].type;
    const Written own{operand, factor};
    for (const auto& [layer, other] : written_) {
        if (identityOf(other) == identityOf(own)) {
            return program_.graph.leaf(Op::Read, type, layer);
        }
    }
    if (written_.size() == kComponentLimit) {
        throw InputError(
            fmt::format("a model has at most {} fields and Fourier operations", kComponentLimit));
    }
    const Index layer = std::ssize(program_.layers);
    program_.layers.push_back(
        {"", type == Type::F32 ? Storage::F32 : Storage::F64, program_.grid, Layer::Role::Scratch});
    program_.components.push_back(0);
    written_.emplace(layer, own);
    return program_.graph.leaf(Op::Read, type, layer);
}

std::vector<Index> TransformLowering::layersIn(std::span<const NodeId> roots) const {
    std::vector<Index> layers;
    if (!written_.empty()) {
        std::ranges::copy_if(program_.readBy(roots), std::back_inserter(layers),
                             [&](Index layer) { return written_.contains(layer); });
    }
    std::ranges::stable_sort(layers, {},
                             [&](Index layer) { return written_.at(layer).operand.id; });
    return layers;
}

std::vector<Index> TransformLowering::transformsFor(std::span<const NodeId> roots,
                                                    const Moment& moment) {
    std::vector<Index> numbers;
    for (const Index layer : layersIn(roots)) {
        const Written& written = written_.at(layer);
        const Transform transform{operandOf(written.operand, layer, moment),
                                  factorOf(written.factor, layer, moment), layer};
        numbers.push_back(numberAmong(program_.transforms, transform, [](const Transform& each) {
            return std::tuple(each.operand.key, each.factor, each.target);
        }));
    }
    return numbers;
}

Index TransformLowering::factorOf(const WrittenFactor& written, Index layer, const Moment& moment) {
    Factor factor{
        written.isKernel, operandOf(written.real, layer, moment), {}, written.place, layer};
    if (written.imaginary) {
        factor.imaginary = operandOf(*written.imaginary, layer, moment);
    }
    // Its layer is a part of it, since another's may be in use when this is wanted.
    return numberAmong(program_.factors, factor, [](const Factor& each) {
        return std::tuple(each.isKernel, each.real.key, each.target,
                          each.imaginary ? each.imaginary->key : -1);
    });
}

Operand TransformLowering::operandOf(const Term& term, Index layer, const Moment& moment) {
    const NodeId stored = program_.graph.converted(term.id, typeOf(program_.layers[layer].storage));
    Stage fill = values_.stageOf(program_.grid, {{layer, {stored}}}, term.fault, moment);
    const Index key =
        keys_.try_emplace({fill.roots(), fill.transforms}, std::ssize(keys_)).first->second;
    if (const Node& node = program_.graph[fill.writes.at(layer)];
        node.op == Op::Read && node.offset == Triple{} && !fill.fault && fill.transforms.empty() &&
        program_.layers[node.number].shape == program_.grid) {
        return {node.number, std::nullopt, key};
    }
    const auto [known, isNew] = fillNumbers_.try_emplace({key, layer}, std::ssize(fills_));
    if (isNew) {
        constexpr std::size_t kMostFills = 128;
        if (fills_.size() == kMostFills) {
            throw InputError("the Fourier operations need too many blocks");
        }
        fills_.push_back(std::move(fill));
    }
    return {layer, known->second, key};
}

} // namespace tessera::stencil
