#include "kinds/stencils/running/pipeline/pass_program.h"

#include "kinds/stencils/blocks/program_part.h"
#include "kinds/stencils/optimiser/bounds.h"

namespace tessera::stencil {
namespace {

/// Whether the root is not finite whenever the component's own cell is not.
bool keepsFailure(const Graph& graph, NodeId root, Index component) {
    std::set<NodeId> failed;
    for (const NodeId id : graph.neededBy({&root, 1})) {
        const Node& node = graph[id];
        const auto has = [&](std::size_t operand) {
            return failed.contains(node.operands[operand]);
        };
        const bool binary =
            node.op == Op::Add || node.op == Op::Subtract || node.op == Op::Multiply;
        const bool unary = node.op == Op::Divide || node.op == Op::Negate || node.op == Op::Abs ||
                           node.op == Op::ToF16 || node.op == Op::ToF32 || node.op == Op::ToF64;
        if ((node.op == Op::Read && node.number == component && node.offset == Triple{}) ||
            (binary && (has(0) || has(1))) || (unary && has(0)) ||
            (node.op == Op::Select && has(1) && has(2))) {
            failed.insert(id);
        }
    }
    return failed.contains(root);
}

/// Whether it is the sum of all the coordinates, modulo 2.
bool isColour(const Program& program, NodeId id) {
    const Graph& graph = program.graph;
    const auto remainder = asRemainder(graph, id);
    if (!remainder || graph[remainder->second].op != Op::Constant ||
        graph[remainder->second].number != 2) {
        return false;
    }
    std::multiset<Index> axes;
    for (std::vector open{remainder->first};
         !open.empty() && open.size() + axes.size() <= 2 * std::size_t{kAxes};) {
        const Node& node = graph[open.back()];
        open.pop_back();
        if (node.op == Op::Add) {
            open.insert(open.end(), node.operands.begin(), node.operands.end());
        } else if (node.op == Op::Coordinate) {
            axes.insert(node.number);
        } else if (node.op != Op::Constant || node.number != 0) {
            return false;
        }
        if (open.empty()) {
            return std::ssize(axes) == program.dimensions &&
                   std::ranges::adjacent_find(axes) == axes.end();
        }
    }
    return false;
}

/// What a stage computes alike on several slices becomes a component, which a stage before it
/// computes once for each.
class SliceSharer {
public:
    SliceSharer(Program& program, Stage& stage)
        : program_(program), graph_(program.graph), stage_(stage), axis_(program.dimensions - 1),
          nodes_(graph_.neededBy(stage.roots())), bounds_(program, stage.roots()) {
        for (const NodeId id : nodes_) {
            flatten(id);
        }
    }

    /// Returns the stage before, which may write nothing.
    Stage share() {
        Stage before{stage_.shape};
        const std::vector<NodeId> roots = stage_.roots();
        std::map<NodeId, Index> temporaries;
        std::map<NodeId, NodeId> made;
        std::set<NodeId, std::greater<>> needed(roots.begin(), roots.end());
        for (const NodeId id : needed) {
            if (!isWorthSharing(id)) {
                needed.insert(graph_[id].operands.begin(), graph_[id].operands.end());
                continue;
            }
            const auto [flat, slice] = flats_.at(id);
            if (!temporaries.contains(flat)) {
                before.writes[temporaries[flat] = addComponent(id)] = flat;
            }
            Triple offset{};
            offset.at(axis_) = slice.value_or(0);
            made[id] = graph_.leaf(Op::Read, graph_[id].type, temporaries[flat], offset);
        }
        std::for_each(needed.rbegin(), needed.rend(), [&](NodeId id) {
            if (!made.contains(id)) {
                std::vector<NodeId> operands = graph_[id].operands;
                std::ranges::transform(operands, operands.begin(),
                                       [&](NodeId each) { return made.at(each); });
                made[id] = graph_.withOperands(id, operands);
            }
        });
        for (auto& [component, id] : stage_.writes) {
            id = made.at(id);
        }
        stage_.fault = stage_.fault ? FaultNode(made.at(*stage_.fault)) : std::nullopt;
        return before;
    }

private:
    /// A node that reads at most one slice, and the same node for the cell's own slice.
    struct Flat {
        NodeId id;
        std::optional<Index> slice;
    };

    void flatten(NodeId id) {
        Node node = graph_[id];
        std::optional<Index> slice;
        if (node.op == Op::Coordinate) {
            return;
        }
        if (node.op == Op::Read) {
            // A field that lacks the axis is on every slice alike, also past the edge.
            if (!program_.layers[node.number].shape.has.at(axis_)) {
                return;
            }
            slice = std::exchange(node.offset.at(axis_), 0);
        }
        for (NodeId& operand : node.operands) {
            const auto found = flats_.find(operand);
            if (found == flats_.end() ||
                (slice && found->second.slice && slice != found->second.slice)) {
                return;
            }
            slice = slice ? slice : found->second.slice;
            operand = found->second.id;
        }
        const NodeId flat = graph_.intern(node);
        flats_[id] = {flat, slice};
        ++uses_[flat];
    }

    bool isWorthSharing(NodeId id) {
        const auto found = flats_.find(id);
        if (found == flats_.end() || uses_[found->second.id] < 2 ||
            graph_[id].type == Type::Truth) {
            return false;
        }
        std::vector<NodeId> operations = graph_.neededBy({&id, 1});
        std::erase_if(operations, [&](NodeId each) { return graph_[each].operands.empty(); });
        return graph_.costOf(operations) >= 2;
    }

    Index addComponent(NodeId id) {
        const Type type = graph_[id].type;
        Storage storage = type == Type::F32 ? Storage::F32 : Storage::F64;
        if (type == Type::Integer) {
            storage = boundsOf(Storage::I32).contains(bounds_.of(id)) ? Storage::I32 : Storage::I64;
        }
        program_.layers.push_back({"", storage, stage_.shape});
        if (!program_.bounds.empty()) {
            program_.bounds.push_back(bounds_.of(id));
        }
        return std::ssize(program_.layers) - 1;
    }

    Program& program_;
    Graph& graph_;
    Stage& stage_;
    int axis_;
    std::vector<NodeId> nodes_;
    NodeBounds bounds_;
    std::map<NodeId, Flat> flats_;
    /// The slices on which each flat node is wanted.
    std::map<NodeId, int> uses_;
};

double costOf(const Graph& graph, NodeId id) {
    const Node& node = graph[id];
    const std::map<Op, double> dear{
        {Op::Hash, 26}, {Op::Divide, 8}, {Op::Sqrt, 8}, {Op::Lookup, 4}, {Op::ToF16, 3}};
    if (node.operands.empty()) {
        return 0;
    }
    const double plain =
        dear.contains(node.op) ? dear.at(node.op) : static_cast<double>(graph.costOf({&id, 1}));
    return node.type == Type::F64 ? 2 * plain : plain;
}

PassProgram::Block blockOf(const Program& program, const Stage& stage) {
    PassProgram::Block block{stage};
    // The cells of a patch's row share whatever depends neither on fields nor on x.
    std::set<NodeId> varying;
    for (const NodeId id : program.graph.neededBy(stage.roots())) {
        const Node& node = program.graph[id];
        if (node.op == Op::Read) {
            block.reads.push_back(id);
        }
        if (isColour(program, id)) {
            block.colours.insert(id);
        } else if (node.op == Op::Read || (node.op == Op::Coordinate && node.number == 0) ||
                   std::ranges::any_of(node.operands,
                                       [&](NodeId each) { return varying.contains(each); })) {
            varying.insert(id);
            block.cost += costOf(program.graph, id);
        }
    }
    block.cost /= block.colours.empty() ? 1 : 2;
    return block;
}

} // namespace

PassProgram::PassProgram(const Program& optimised)
    : original(optimised), program(optimised), firstTemporary(std::ssize(program.layers)),
      size(inPassAxes(program, program.grid.size)) {
    std::copy_n(program.edges.begin(), program.dimensions, edges.begin());
    edges = inPassAxes(program, edges);
    for (Stage stage : optimised.stepStages()) {
        for (const auto& [component, id] : stage.writes) {
            if (!isWhole(program.layers[component].storage) &&
                program.layers[component].isStored() &&
                !keepsFailure(program.graph, id, component)) {
                mayHeal.insert(component);
            }
        }
        if (const Stage before = SliceSharer(program, stage).share(); !before.writes.empty()) {
            blocks.push_back(blockOf(program, before));
        }
        blocks.push_back(blockOf(program, stage));
    }
}

Index PassProgram::wordsOf(Index component) const {
    return ceilDiv(bytesOf(program.layers[component].storage), 4);
}

Triple PassProgram::reachOf(Index steps) const {
    if (!reaches_.contains(steps)) {
        reaches_[steps] =
            inPassAxes(original, stencil::reachOf(original, original.stepStages(), steps));
    }
    return reaches_[steps];
}

} // namespace tessera::stencil
