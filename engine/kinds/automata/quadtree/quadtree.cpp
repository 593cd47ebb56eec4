#include "kinds/automata/quadtree/quadtree.h"

#include "base/errors.h"

#include <utility>

namespace tessera {

Quadtree::Quadtree(const Format& format) : format_(format), rootLevel_(format.leafLevel + 1) {
    tables_.emplace_back(
        static_cast<int>(4 * ceilDiv(Index{format.planes} * format.planeWords(), 4)), false);
    table(rootLevel_);
}

NodeTable& Quadtree::table(int level) {
    if (level > kMostLevels) {
        throw InputError("the pattern passes the limit of 2^10000 cells a side");
    }
    while (highestLevel() < level) {
        tables_.emplace_back(4, true);
    }
    return tables_[level - leafLevel()];
}

void Quadtree::setRoot(int level, NodeId node) {
    const auto hasEmptyBorder = [&](const Quad& quad) {
        return std::ranges::all_of(std::array{0, 1, 2, 3}, [&](int child) {
            Quad inner = childrenOf(level - 1, quad[child]);
            inner[3 - child] = 0;
            return inner == Quad{};
        });
    };
    table(level);
    for (; level > leafLevel() + 1 && hasEmptyBorder(childrenOf(level, node)); --level) {
        node = middleOf(level - 1, childrenOf(level, node));
    }
    root_ = node;
    rootLevel_ = level;
}

NodeId Quadtree::recentred(int level, NodeId node, int to) {
    table(to);
    for (; level > to; --level) {
        node = middleOf(level - 1, childrenOf(level, node));
    }
    for (; level < to; ++level) {
        const Quad quad = childrenOf(level, node);
        node = join(level + 1, {join(level, {0, 0, 0, quad[0]}), join(level, {0, 0, quad[1], 0}),
                                join(level, {0, quad[2], 0, 0}), join(level, {quad[3], 0, 0, 0})});
    }
    return node;
}

std::array<NodeId, 9> Quadtree::nineOf(int level, NodeId node) {
    if (node == 0) {
        return {};
    }
    const Quad quad = childrenOf(level, node);
    NodeTable& lower = table(level - 1);
    const std::array<Quad, 5> keys =
        straddling(lower.at(quad[0]), lower.at(quad[1]), lower.at(quad[2]), lower.at(quad[3]));
    std::array<NodeId, 5> five{};
    lower.internMany(keys.front().data(), five);
    return interleaved(quad.data(), five.data());
}

BigPoint Quadtree::cornerAt(int level) const {
    const BigCount corner(mpz_class(-1) << (level - 1));
    return {corner, corner + format_.middleRow};
}

NodeId Quadtree::middleOf(int level, const Quad& quad) {
    if (level > leafLevel()) {
        return join(level, {wordsOf(level, quad[0])[3], wordsOf(level, quad[1])[2],
                            wordsOf(level, quad[2])[1], wordsOf(level, quad[3])[0]});
    }
    const int side = format_.leafSide();
    LeafCells cells{};
    for (int plane = 0; plane < format_.planes; ++plane) {
        for (int y = 0; y < side; ++y) {
            const int west = y < side / 2 ? 0 : 2;
            const int from = (y + side / 2) % side;
            const std::uint32_t wide = format_.row(wordsOf(level, quad[west]), plane, from) |
                                       format_.row(wordsOf(level, quad[west + 1]), plane, from)
                                           << side;
            format_.addRow(cells, plane, y, (wide >> side / 2) & ((1U << side) - 1));
        }
    }
    return leaf(cells);
}

Index Quadtree::nodeCount() const {
    Index count = 0;
    for (const NodeTable& level : tables_) {
        count += level.size() - 1;
    }
    return count;
}

Index Quadtree::bytes() const {
    Index total = 0;
    for (const NodeTable& level : tables_) {
        total += level.bytes();
    }
    return total;
}

Quadtree::Entries Quadtree::markNeeded(std::span<const Held> held, bool keepsMemory) const {
    Entries entries(highestLevel() + 1);
    for (int level = leafLevel(); level <= highestLevel(); ++level) {
        entries[level].resize(nodesAt(level));
    }
    const auto markBelow = [&](int level, NodeId node, int words) {
        for (const NodeId below : std::span(wordsOf(level, node), words)) {
            entries[level - 1][below < kPending ? below : 0] = 1;
        }
    };
    entries[rootLevel_][root_] = 1;
    for (const auto& [level, nodes] : held) {
        for (const NodeId node : nodes) {
            entries[level][node] = 1;
            markBelow(level, node, 6);
        }
    }
    for (int level = highestLevel(); level > leafLevel(); --level) {
        for (NodeId node = 1; node < nodesAt(level); ++node) {
            markBelow(level, node, entries[level][node] == 0 ? 0 : (keepsMemory ? 6 : 4));
        }
    }
    return entries;
}

void Quadtree::collect(std::span<const Held> held, bool keepsMemory) {
    densities_.clear();
    ++collections_;
    Entries entries = markNeeded(held, keepsMemory);
    tables_.front().keepOnly(entries[leafLevel()], [](std::uint32_t*) {});
    for (int level = leafLevel() + 1; level <= highestLevel(); ++level) {
        table(level).keepOnly(entries[level], [&below = entries[level - 1]](std::uint32_t* words) {
            for (NodeId& node : std::span(words, 6)) {
                if (node != 0 && node < kPending) {
                    node = below[node] != 0 ? below[node] : kUnknown;
                }
            }
        });
    }
    root_ = entries[rootLevel_][root_];
    for (const auto& [level, nodes] : held) {
        for (NodeId& node : nodes) {
            node = entries[level][node];
        }
    }
}

float Quadtree::densityOf(int level, NodeId node) const {
    if (node == 0) {
        return 0;
    }
    densities_.resize(std::max<std::size_t>(densities_.size(), highestLevel() + 1));
    std::vector<float>& known = densities_[level];
    known.resize(std::max<std::size_t>(known.size(), nodesAt(level)));
    if (known[node] != 0) {
        return known[node];
    }
    const std::uint32_t* words = wordsOf(level, node);
    float sum = 0;
    if (level > leafLevel()) {
        for (const NodeId child : childrenOf(level, node)) {
            sum += densityOf(level - 1, child) / 4;
        }
    } else {
        sum = static_cast<float>(populationOf(words)) / static_cast<float>(1 << 2 * level);
    }
    return known[node] = std::max(sum, 1e-30F);
}

int Quadtree::populationOf(const std::uint32_t* leaf) const {
    int population = 0;
    for (int word = 0; word < format_.planeWords(); ++word) {
        std::uint32_t live = 0;
        for (int plane = 0; plane < format_.planes; ++plane) {
            live |= leaf[plane * format_.planeWords() + word];
        }
        population += std::popcount(live);
    }
    return population;
}

} // namespace tessera
