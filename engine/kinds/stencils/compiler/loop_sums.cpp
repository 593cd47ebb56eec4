#include "kinds/stencils/compiler/loop_sums.h"

#include <set>
#include <unordered_map>

namespace tessera::stencil {
namespace {

/// A shorter sum is quicker when it is written out, and compiles soon enough.
constexpr std::size_t kFewestTerms = 200;
constexpr std::size_t kMostTermLeaves = 64;

/// Gathers the terms at the start of a chain of additions that have the form of a sample.
class TermGatherer {
public:
    TermGatherer(Graph& graph, NodeId sample) : graph_(graph), sample_(sample) {}

    /// Returns the last addition that a loop would replace.
    std::optional<NodeId> gather(NodeId chain) {
        std::optional<NodeId> last;
        bool hasGroups = false;
        for (const auto& [sum, item] : linksOf(chain)) {
            const std::size_t before = terms_.size();
            const std::vector<Link> group = linksOf(item);
            if (!std::ranges::all_of(group, [&](const Link& link) { return add(link.term); })) {
                terms_.resize(before);
                break;
            }
            // Single terms at the start are one group, as they are added up in order anyway.
            hasGroups = hasGroups || group.size() > 1;
            if (before > 0) {
                terms_[before - 1].endsGroup = hasGroups;
            }
            terms_.back().endsGroup = true;
            last = sum;
        }
        return terms_.size() >= kFewestTerms ? last : std::nullopt;
    }

    /// Nothing if a term's reads do not all move together.
    std::optional<NodeId> loop() {
        const std::size_t leaves = terms_.front().leaves.size();
        std::vector<NodeId> placeholders(leaves);
        for (std::size_t leaf = 0; leaf < leaves; ++leaf) {
            std::vector<NodeId> column(terms_.size());
            std::ranges::transform(terms_, column.begin(),
                                   [&](const Found& term) { return term.leaves[leaf]; });
            const std::optional<NodeId> placeholder = placeholderFor(column);
            if (!placeholder) {
                return std::nullopt;
            }
            placeholders[leaf] = *placeholder;
        }
        if (sum_.terms.empty()) {
            return std::nullopt;
        }
        auto next = placeholders.cbegin();
        sum_.body = bodyOf(sample_, next);
        graph_.sums.push_back(sum_);
        return graph_.intern({Op::Sum,
                              graph_[sample_].type,
                              {spanning_.begin(), spanning_.end()},
                              std::ssize(graph_.sums) - 1});
    }

private:
    /// A term, and the sum up to it.
    struct Link {
        NodeId sum;
        NodeId term;
    };
    struct Found {
        std::vector<NodeId> leaves;
        bool endsGroup = false;
    };

    std::vector<Link> linksOf(NodeId id) const {
        std::vector<Link> links;
        for (std::vector<NodeId> leaves; graph_[id].op == Op::Add && !matches(sample_, id, leaves);
             leaves.clear()) {
            graph_.spendEffort();
            links.push_back({id, graph_[id].operands[1]});
            id = graph_[id].operands[0];
        }
        links.push_back({id, id});
        std::ranges::reverse(links);
        return links;
    }

    bool add(NodeId term) { return matches(sample_, term, terms_.emplace_back().leaves); }

    bool matches(NodeId form, NodeId id, std::vector<NodeId>& leaves, std::size_t depth = 0) const {
        const Node& wanted = graph_[form];
        const Node& node = graph_[id];
        if (node.op != wanted.op || node.type != wanted.type ||
            (node.op != Op::Constant && node.number != wanted.number) ||
            leaves.size() + depth > kMostTermLeaves) {
            return false;
        }
        if (node.operands.empty()) {
            leaves.push_back(id);
        }
        return std::ranges::equal(wanted.operands, node.operands, [&](NodeId a, NodeId b) {
            return matches(a, b, leaves, depth + 1);
        });
    }

    /// Of one leaf of every term.
    std::optional<NodeId> placeholderFor(const std::vector<NodeId>& column) {
        const Node first = graph_[column.front()];
        if (std::ranges::count(column, column.front()) == std::ssize(column)) {
            if (first.op == Op::Read) {
                spanning_.insert(column.front());
            }
            return column.front();
        }
        if (first.op == Op::Constant) {
            const auto [least, most] =
                std::ranges::minmax(column, {}, [&](NodeId id) { return graph_[id].number; });
            const Index number = std::ranges::find(sum_.weights, column) - sum_.weights.begin();
            sum_.weights.resize(std::max<std::size_t>(sum_.weights.size(), number + 1), column);
            return graph_.leaf(Op::Weight, first.type, number,
                               {graph_[least].number, graph_[most].number, 0});
        }
        std::vector<LoopSum::Term> terms;
        Triple least = first.offset;
        Triple most = first.offset;
        for (const NodeId read : column) {
            const Triple& offset = graph_[read].offset;
            if (!sum_.terms.empty() && sum_.terms[terms.size()].offset != offset) {
                return std::nullopt;
            }
            terms.push_back({offset, terms_[terms.size()].endsGroup});
            std::ranges::transform(least, offset, least.begin(), std::ranges::min);
            std::ranges::transform(most, offset, most.begin(), std::ranges::max);
        }
        sum_.terms = std::move(terms);
        for (const Triple& corner : {least, most}) {
            spanning_.insert(graph_.leaf(Op::Read, first.type, first.number, corner));
        }
        return graph_.leaf(Op::Tap, first.type, first.number);
    }

    NodeId bodyOf(NodeId form, std::vector<NodeId>::const_iterator& leaves) {
        std::vector<NodeId> operands = graph_[form].operands;
        for (NodeId& operand : operands) {
            operand = bodyOf(operand, leaves);
        }
        return operands.empty() ? *leaves++ : graph_.withOperands(form, std::move(operands));
    }

    Graph& graph_;
    NodeId sample_;
    std::vector<Found> terms_;
    LoopSum sum_{};
    std::set<NodeId> spanning_;
};

/// From the additions that loops replace, to those.
std::map<NodeId, NodeId> loopsFor(Graph& graph, std::span<const NodeId> roots) {
    std::unordered_map<NodeId, std::size_t> lengths;
    const auto lengthOf = [&](NodeId id) { return graph[id].op == Op::Add ? lengths[id] : 1; };
    for (const NodeId id : graph.neededBy(roots)) {
        if (const Node& node = graph[id]; node.op == Op::Add) {
            lengths[id] =
                std::min(lengthOf(node.operands[0]) + lengthOf(node.operands[1]), kFewestTerms);
        }
    }
    std::map<NodeId, NodeId> loops;
    std::set<NodeId> tried;
    std::set<NodeId, std::greater<>> needed(roots.begin(), roots.end());
    for (const NodeId id : needed) {
        if (lengthOf(id) == kFewestTerms && !tried.contains(id)) {
            // The shortest long part of the chain, since other things may follow the sum.
            NodeId link = id;
            while (lengthOf(graph[link].operands[0]) == kFewestTerms) {
                tried.insert(link = graph[link].operands[0]);
            }
            const NodeId item = graph[link].operands[1];
            TermGatherer terms(graph, lengthOf(item) > 2 ? graph[item].operands[1] : item);
            const std::optional<NodeId> last = terms.gather(id);
            if (const std::optional<NodeId> loop = last ? terms.loop() : std::nullopt;
                last && loop) {
                loops[*last] = *loop;
            }
        }
        if (!loops.contains(id)) {
            needed.insert(graph[id].operands.begin(), graph[id].operands.end());
        }
    }
    return loops;
}

} // namespace

std::vector<NodeId> withSumsAsLoops(Graph& graph, std::vector<NodeId> roots) {
    std::map<NodeId, NodeId> made = loopsFor(graph, roots);
    if (made.empty()) {
        return roots;
    }
    std::set<NodeId, std::greater<>> needed(roots.begin(), roots.end());
    for (const NodeId id : needed) {
        if (!made.contains(id)) {
            needed.insert(graph[id].operands.begin(), graph[id].operands.end());
        }
    }
    const auto remade = [&](std::vector<NodeId> ids) {
        std::ranges::transform(ids, ids.begin(), [&](NodeId id) { return made.at(id); });
        return ids;
    };
    std::for_each(needed.rbegin(), needed.rend(), [&](NodeId id) {
        if (!made.contains(id)) {
            made[id] = graph.withOperands(id, remade(graph[id].operands));
        }
    });
    return remade(std::move(roots));
}

std::vector<NodeId> loopSumsIn(const Graph& graph, std::span<const NodeId> roots) {
    std::vector<NodeId> nodes = graph.neededBy(roots);
    std::erase_if(nodes, [&](NodeId id) { return graph[id].op != Op::Sum; });
    return nodes;
}

} // namespace tessera::stencil
