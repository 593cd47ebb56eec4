#include "kinds/automata/rules/files/rule_lines.h"

#include "base/text.h"
#include "kinds/automata/rules/files/tree_builder.h"

#include <fmt/format.h>

namespace tessera {
namespace {

constexpr int kTreeNodeLimit = 2'000'000;

struct TreeHeader {
    int states = 0;
    int neighbours = 0;
    int nodes = 0;
};

TreeHeader readTreeHeader(RuleLines& lines) {
    TreeHeader header;
    while (header.states == 0 || header.neighbours == 0 || header.nodes == 0) {
        const bool more = lines.next();
        const auto& words = lines.words("=:");
        const std::string key = more && words.size() == 2 ? lowerCase(words[0]) : "";
        if (key == "num_states") {
            header.states = lines.number(words[1], 2, kStateLimit, "a number of states");
        } else if (key == "num_neighbors" || key == "num_neighbours") {
            if (words[1] != "4" && words[1] != "8") {
                lines.fail(words[1], "a tree has 4 or 8 neighbours");
            }
            header.neighbours = words[1].front() - '0';
        } else if (key == "num_nodes") {
            header.nodes = lines.number(words[1], 1, kTreeNodeLimit, "a number of nodes");
        } else {
            lines.fail("a tree starts with num_states=, num_neighbors= and num_nodes=");
        }
    }
    return header;
}

struct ListedNode {
    int level = 0;
    /// In the builder.
    std::uint32_t number = 0;
};

std::uint32_t readTreeChild(const RuleLines& lines, std::string_view word, int level,
                            const std::vector<ListedNode>& earlier) {
    const auto index = parseNumber<std::size_t>(word);
    if (!index || *index >= earlier.size() || earlier[*index].level != level) {
        lines.fail(word,
                   fmt::format("{} is not an earlier node of level {}", inQuotes(word), level));
    }
    return earlier[*index].number;
}

} // namespace

TreeRule readRuleTree(RuleLines lines) {
    const TreeHeader header = readTreeHeader(lines);
    const int levels = header.neighbours + 1;
    const std::vector<Point> moore{{-1, -1}, {1, -1}, {-1, 1}, {1, 1}, {0, -1},
                                   {-1, 0},  {1, 0},  {0, 1},  {0, 0}};
    TreeBuilder builder(header.states, {moore.end() - levels, moore.end()});
    std::vector<ListedNode> nodes;
    std::vector<std::uint32_t> children(header.states);
    while (lines.next()) {
        if (std::ssize(nodes) == header.nodes) {
            lines.fail(fmt::format("num_nodes is {}, but there are more", header.nodes));
        }
        const auto& words = lines.words("");
        if (std::ssize(words) != header.states + 1) {
            lines.fail(fmt::format("a node is a level and {} entries, but this has {}",
                                   header.states, words.size() - 1));
        }
        const int level = lines.number(words[0], 1, levels, "a level");
        for (int state = 0; state < header.states; ++state) {
            const std::string_view word = words[state + 1];
            children[state] = level == 1 ? lines.number(word, 0, header.states - 1, "a state")
                                         : readTreeChild(lines, word, level - 1, nodes);
        }
        nodes.push_back({level, builder.node(levels - level, children)});
    }
    if (std::ssize(nodes) != header.nodes) {
        lines.fail(
            fmt::format("num_nodes is {}, but the tree ends after {}", header.nodes, nodes.size()));
    }
    if (nodes.back().level != levels) {
        lines.fail(fmt::format("the last node is the root, so its level must be {}", levels));
    }
    return builder.finish(nodes.back().number);
}

} // namespace tessera
