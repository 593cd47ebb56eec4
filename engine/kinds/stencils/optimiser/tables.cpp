#include "kinds/stencils/optimiser/tables.h"

#include "kinds/stencils/optimiser/optimiser.h"
#include "kinds/stencils/stencil_simulation.h"

#include <bit>

namespace tessera::stencil {
namespace {

constexpr double kMostTableEntries = 256;

class TableMaker {
public:
    explicit TableMaker(Program& program)
        : program_(program), graph_(program.graph), finder_(program) {}

    /// Either those that have keys, or the uniforms. The largest expressions are taken.
    /// Returns whether it found any.
    bool make(bool withKeys) {
        const std::vector<NodeId> roots = program_.stepRoots();
        for (const NodeId id : graph_.neededBy(roots)) {
            finder_.isTabulable(id);
        }
        std::map<NodeId, NodeId> lookups;
        std::set<NodeId, std::greater<>> needed(roots.begin(), roots.end());
        for (const NodeId id : needed) {
            const std::vector<NodeId> operands = graph_[id].operands;
            const bool suits = !operands.empty() && finder_.isTabulable(id) &&
                               finder_.keysOf(id).empty() != withKeys;
            if (const auto lookup =
                    suits && (!withKeys || isCostly(id)) ? lookupOf(id) : std::nullopt) {
                lookups[id] = *lookup;
            } else {
                needed.insert(operands.begin(), operands.end());
            }
        }
        rewriteSteps(program_, [&](NodeId old, NodeId made) {
            return lookups.contains(old) ? lookups[old] : made;
        });
        return !lookups.empty();
    }

private:
    bool isCostly(NodeId root) {
        // A lookup takes several operations itself.
        constexpr Index kLeastCost = 10;
        Index cost = 0;
        std::set<NodeId, std::greater<>> needed{root};
        for (const NodeId id : needed) {
            if (finder_.isTabulable(id) && !finder_.keysOf(id).empty()) {
                cost += graph_[id].op == Op::Divide || graph_[id].op == Op::Sqrt
                            ? kLeastCost
                            : graph_.costOf({&id, 1});
                needed.insert(graph_[id].operands.begin(), graph_[id].operands.end());
            }
        }
        return cost >= kLeastCost;
    }

    /// Nothing if there is no room.
    std::optional<NodeId> lookupOf(NodeId id) {
        constexpr Index kKeptForUniforms = 32;
        if (made_.contains(id)) {
            return made_[id];
        }
        const Type type = graph_[id].type;
        Table table{.value = id,
                    .isWide = type == Type::F64 ||
                              (type == Type::Integer &&
                               !Bounds::of<int>().contains(finder_.bounds().of(id)))};
        std::optional<NodeId> index;
        for (const NodeId key : finder_.keysOf(id)) {
            const Bounds bounds = table.keys.emplace_back(key, finder_.bounds().of(key)).second;
            const NodeId number =
                graph_[key].type == Type::Truth
                    ? graph_.apply(Op::Select, {key, graph_.whole(1), graph_.whole(0)})
                    : key;
            const NodeId digit = graph_.apply(Op::Subtract, {number, graph_.whole(bounds.least)});
            index = index
                        ? graph_.apply(Op::Add,
                                       {*index, graph_.apply(Op::Multiply,
                                                             {digit, graph_.whole(table.entries)})})
                        : digit;
            table.entries *= bounds.most - bounds.least + 1;
        }
        Index& used = table.isWide ? wideUsed_ : narrowUsed_;
        if (used + table.entries + (index ? kKeptForUniforms : 0) >
            (table.isWide ? kWideLimit : kNarrowLimit)) {
            return std::nullopt;
        }
        table.first = std::exchange(used, used + table.entries);
        program_.tables.push_back(table);
        const Index number = std::ssize(program_.tables) - 1;
        return made_[id] = index ? graph_.intern({Op::Lookup, type, {*index}, number})
                                 : graph_.leaf(Op::Uniform, type, number);
    }

    Program& program_;
    Graph& graph_;
    TableFinder finder_;
    std::map<NodeId, NodeId> made_;
    Index narrowUsed_ = 0;
    Index wideUsed_ = 0;
};

/// A table's value and all that it needs, down to its keys, in order.
std::set<NodeId> nodesOf(const Graph& graph, const Table& table) {
    std::set<NodeId, std::greater<>> needed{table.value};
    for (const NodeId id : needed) {
        if (std::ranges::count(table.keys, id, &std::pair<NodeId, Bounds>::first) == 0) {
            needed.insert(graph[id].operands.begin(), graph[id].operands.end());
        }
    }
    return {needed.begin(), needed.end()};
}

Value entryOf(const Graph& graph, const Table& table, const std::set<NodeId>& nodes,
              const Call& call, Index entry) {
    std::map<NodeId, Value> values;
    for (const auto& [key, bounds] : table.keys) {
        const Index count = bounds.most - bounds.least + 1;
        values[key] = {.whole = bounds.least + entry % count};
        entry /= count;
    }
    for (const NodeId id : nodes) {
        if (const Node& node = graph[id]; !values.contains(id)) {
            std::array<Value, 3> operands{};
            std::ranges::transform(node.operands, operands.begin(),
                                   [&](NodeId each) { return values[each]; });
            values[id] =
                node.operands.empty() ? leafValue(node, call, {}) : graph.evaluate(node, operands);
        }
    }
    return values[table.value];
}

} // namespace

const TableFinder::Dependence& TableFinder::dependenceOf(NodeId id) {
    if (const auto found = known_.find(id); found != known_.end()) {
        return found->second;
    }
    const Node& node = graph_[id];
    Dependence dependence =
        node.op >= Op::Add
            ? ofOperation(node)
            : Dependence{.isTabulable = node.op == Op::Constant || node.op == Op::Parameter ||
                                        node.op == Op::Seed};
    if (!dependence.isTabulable && node.type <= Type::Integer &&
        Bounds::of<int>().contains(bounds_.of(id)) && bounds_.of(id).count() <= kMostTableEntries) {
        dependence.keys = {id};
    }
    return known_[id] = std::move(dependence);
}

TableFinder::Dependence TableFinder::ofOperation(const Node& node) {
    std::set<NodeId> keys;
    // Plain arithmetic on small numbers is cheap, and its result makes the better key.
    bool involvesReals = node.type >= Type::F32;
    for (const NodeId operand : node.operands) {
        const Dependence& own = dependenceOf(operand);
        if (!own.isTabulable && own.keys.empty()) {
            return {};
        }
        keys.insert(own.keys.begin(), own.keys.end());
        involvesReals |= own.isTabulable && !own.keys.empty();
    }
    double entries = 1;
    for (const NodeId key : keys) {
        entries *= bounds_.of(key).count();
    }
    return keys.empty() || (involvesReals && entries <= kMostTableEntries) ? Dependence{keys, true}
                                                                           : Dependence{};
}

void makeTables(Program& program) {
    TableMaker maker(program);
    // A key may hold another costly expression.
    while (maker.make(true)) {
    }
    maker.make(false);
}

TableEntries tableEntriesFor(const Program& program, const Call& call) {
    const DenormalsFlushed flushed;
    TableEntries entries{};
    for (const Table& table : program.tables) {
        const std::set<NodeId> nodes = nodesOf(program.graph, table);
        const bool isReal = program.graph[table.value].type >= Type::F32;
        for (Index entry = 0; entry < table.entries; ++entry) {
            const auto [whole, real] = entryOf(program.graph, table, nodes, call, entry);
            if (table.isWide) {
                entries.wide[table.first + entry] = isReal ? std::bit_cast<Index>(real) : whole;
            } else {
                entries.narrow[table.first + entry] =
                    isReal ? std::bit_cast<unsigned>(static_cast<float>(real))
                           : static_cast<unsigned>(whole);
            }
        }
    }
    return entries;
}

} // namespace tessera::stencil
