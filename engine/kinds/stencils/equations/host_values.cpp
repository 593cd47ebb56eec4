#include "kinds/stencils/equations/host_values.h"

#include "kinds/stencils/compiler/loop_sums.h"
#include "kinds/stencils/kernels/common.h"

#include <fmt/format.h>

namespace tessera::stencil {
namespace {

void requireRoomForReduction(std::size_t count) {
    constexpr std::size_t kMostReductions = 64;
    if (count == kMostReductions) {
        throw InputError(fmt::format("a model passes the limit of {} reductions", kMostReductions));
    }
}

bool isComputedByHost(Op op) {
    return op == Op::Reduced || op == Op::ReducedFault || op == Op::Probe;
}

} // namespace

Index HostValues::add(const Reduction& reduction, Place place) {
    requireRoomForReduction(written_.size());
    written_.push_back({reduction, place});
    return std::ssize(written_) - 1;
}

NodeId HostValues::probeOf(NodeId id, const Triple& cell) {
    return graph_.rebuilt(id, [&](NodeId leaf) {
        const Node node = graph_[leaf];
        if (node.op != Op::Read) {
            return node.op == Op::Coordinate ? graph_.whole(cell.at(node.number)) : leaf;
        }
        const Shape& shape = program_.layers[node.number].shape;
        Triple place{};
        for (int axis = 0; axis < kAxes; ++axis) {
            const Index wanted = shape.has.at(axis) ? cell.at(axis) + node.offset.at(axis) : 0;
            const Edge edge = program_.edges.at(axis);
            place.at(axis) = mirroredOrWrapped(wanted, shape.size.at(axis), edge == Edge::Torus);
            if (edge == Edge::Plane && place.at(axis) != wanted) {
                return graph_.leaf(Op::Constant, node.type);
            }
        }
        return graph_.leaf(Op::Probe, node.type, node.number, place);
    });
}

Report HostValues::forHost(const Term& term, const Moment& moment) {
    Report report{.value = settled(term.id, moment, false)};
    if (term.fault) {
        report.fault = settled(*term.fault, moment, false);
    }
    if (term.overflow) {
        report.overflow = {settled(term.overflow->fault, moment, false),
                           settled(term.overflow->real, moment, false)};
    }
    return report;
}

Term HostValues::forCells(const Term& term, const Moment& moment) {
    return {settled(term.id, moment, true), term.firm,
            term.fault ? FaultNode(settled(*term.fault, moment, true)) : std::nullopt};
}

Stage HostValues::stageOf(const Shape& shape, const std::map<Index, Term>& writes, FaultNode fault,
                          const Moment& moment) {
    std::map<Index, Term> made;
    for (const auto& [component, term] : writes) {
        made[component] = {settled(term.id, moment, true)};
    }
    return stageOfSettled(shape, made,
                          fault ? FaultNode(settled(*fault, moment, true)) : std::nullopt, moment);
}

Stage HostValues::stageOfSettled(const Shape& shape, const std::map<Index, Term>& writes,
                                 FaultNode fault, const Moment& moment) {
    Stage stage{.shape = shape, .fault = fault};
    for (const auto& [component, term] : writes) {
        stage.writes[component] = term.id;
    }
    stage.transforms = transforms_.transformsFor(stage.roots(), moment);
    const std::vector<NodeId> roots = withSumsAsLoops(graph_, stage.roots());
    auto root = roots.begin();
    for (auto& [component, id] : stage.writes) {
        id = *root++;
    }
    stage.fault = stage.fault ? FaultNode(*root) : std::nullopt;
    requireWithin(shape, stage.roots());
    return stage;
}

NodeId HostValues::settled(NodeId id, const Moment& moment, bool isForCells) {
    const auto isOpen = [&](NodeId each) {
        const Op op = graph_[each].op;
        return isComputedByHost(op) || op == Op::Time || op == Op::NoiseScale;
    };
    if (moment.standIns.empty() && std::ranges::none_of(graph_.neededBy({&id, 1}), isOpen)) {
        return id;
    }
    return graph_.rebuilt(id, [&](NodeId leaf) {
        const NodeId made = settledLeaf(leaf, moment);
        return isForCells && isComputedByHost(graph_[made].op) ? parameterFor(made) : made;
    });
}

NodeId HostValues::settledLeaf(NodeId id, const Moment& moment) {
    Node node = graph_[id];
    if (node.op == Op::Time) {
        return timeAt(moment);
    }
    if (node.op == Op::NoiseScale) {
        return moment.noiseScale
                   ? *moment.noiseScale
                   : throw InputError("noise() belongs in a rate: elsewhere, use normal()");
    }
    if (node.op == Op::Reduced || node.op == Op::ReducedFault) {
        node.number = reductionAt(node.number, moment);
    } else if ((node.op == Op::Read || node.op == Op::Probe) &&
               moment.standIns.contains(node.number)) {
        node.number = moment.standIns.at(node.number);
    }
    return graph_.intern(node);
}

NodeId HostValues::timeAt(const Moment& moment) {
    if (!moment.lag) {
        return graph_.real(0);
    }
    const auto given = [&](Index number) { return graph_.leaf(Op::Parameter, Type::F64, number); };
    const NodeId step = graph_.converted(graph_.leaf(Op::StepNumber, Type::Integer), Type::F64);
    const NodeId steps =
        graph_.apply(Op::Add, {graph_.apply(Op::Subtract, {step, given(kTimeOffset)}),
                               graph_.real(*moment.lag)});
    return graph_.apply(Op::Add,
                        {graph_.apply(Op::Multiply, {steps, given(kTimeStep)}), given(kTimeBase)});
}

Index HostValues::reductionAt(Index written, const Moment& moment) {
    auto [reduction, place] = written_[written];
    reduction.term = settled(reduction.term, moment, true);
    reduction.fault =
        reduction.fault ? FaultNode(settled(*reduction.fault, moment, true)) : std::nullopt;
    reduction.transforms = transforms_.transformsFor(reduction.roots(), moment);
    const auto [known, isNew] = numbers_.try_emplace(
        {reduction.kind, reduction.roots(), reduction.transforms}, std::ssize(program_.reductions));
    if (isNew) {
        const std::vector<NodeId> roots = withSumsAsLoops(graph_, reduction.roots());
        reduction.term = roots.front();
        reduction.fault = reduction.fault ? FaultNode(roots.back()) : std::nullopt;
        try {
            requireRoomForReduction(program_.reductions.size());
            requireWithin(reduction.shape, reduction.roots());
        } catch (const InputError& error) {
            program_.source->fail(place, error.what());
        }
        program_.reductions.push_back(reduction);
    }
    return known->second;
}

NodeId HostValues::parameterFor(NodeId leaf) {
    std::vector<NodeId>& values = program_.hostValues;
    const Index number = std::ranges::find(values, leaf) - values.begin();
    if (number == kHostValueLimit) {
        throw InputError(fmt::format("cells read more than the limit of {} reductions and probes, "
                                     "counting each stage of a scheme",
                                     kHostValueLimit));
    }
    if (number == std::ssize(values)) {
        values.push_back(leaf);
    }
    const Type type = graph_[leaf].type;
    return graph_.converted(graph_.leaf(Op::Parameter, Type::F64, kFirstHostValue + number), type);
}

void HostValues::requireWithin(const Shape& shape, std::span<const NodeId> roots) const {
    const std::vector<NodeId> needed = graph_.neededBy(roots);
    if (graph_.costOf(needed) > kOperationLimit) {
        throw InputError(fmt::format("this passes the limit of {} operations for a cell",
                                     formatCount(kOperationLimit)));
    }
    for (const NodeId id : needed) {
        const Node& node = graph_[id];
        for (int axis = 0; axis < kAxes && node.op == Op::Read; ++axis) {
            const Layer& layer = program_.layers[node.number];
            const auto name = [&] { return layer.name.empty() ? "a value" : layer.field(); };
            if (std::abs(node.offset.at(axis)) > kOffsetLimit) {
                throw InputError(fmt::format("this reads {} past the limit of {} cells away",
                                             name(), kOffsetLimit));
            }
            if (layer.shape.has.at(axis) && !shape.has.at(axis)) {
                throw InputError(fmt::format(
                    "{} varies along {}, which the field written here lacks", name(), "xyz"[axis]));
            }
        }
    }
}

} // namespace tessera::stencil
