#pragma once

#include "base/big_count.h"
#include "base/cell_words.h"
#include "kinds/automata/quadtree/node_table.h"

#include <deque>
#include <functional>

namespace tessera {

/// A node's children: north-west, north-east, south-west and south-east.
using Quad = std::array<NodeId, 4>;

constexpr bool isEmpty(const Quad& quad) {
    return (quad[0] | quad[1] | quad[2] | quad[3]) == 0;
}

/// Where a node's child starts, from the node's own corner.
constexpr Point childOffset(int level, int child) {
    const Index half = Index{1} << (level - 1);
    return {child % 2 * half, child / 2 * half};
}

/// One of the four two by twos of a three by three.
template <class Part> std::array<Part, 4> quadrantOf(const Part* nine, int quadrant) {
    const Part* corner = nine + quadrant + quadrant / 2;
    return {corner[0], corner[1], corner[3], corner[4]};
}

/// The five nodes that straddle four children, given by their words, row by row.
inline std::array<Quad, 5> straddling(const NodeId* nw, const NodeId* ne, const NodeId* sw,
                                      const NodeId* se) {
    return {{{nw[1], ne[0], nw[3], ne[2]},
             {nw[2], nw[3], sw[0], sw[1]},
             {nw[3], ne[2], sw[1], se[0]},
             {ne[2], ne[3], se[0], se[1]},
             {sw[1], se[0], sw[3], se[2]}}};
}

/// Four children and the five nodes that straddle them, row by row.
inline std::array<NodeId, 9> interleaved(const NodeId* four, const NodeId* five) {
    return {four[0], five[0], four[1], five[1], five[2], five[3], four[2], five[4], four[3]};
}

/// The cells of a leaf: plane after plane, and row after row. Bit 0 of a row is its leftmost cell.
using LeafCells = std::array<std::uint32_t, std::size_t{8} * kPlaneLimit>;

/// A pattern of any size, as a tree of squares in which equal squares are one node. A node of level
/// n is 2^n cells a side. Nodes never change: an edit makes new ones, and a new root.
class Quadtree {
public:
    /// Coordinates have up to about 3,000 digits. The limit bounds the depth of recursion.
    static constexpr int kMostLevels = 10'000;

    struct Format {
        int planes = 1;
        /// 3 or 4.
        int leafLevel = 3;
        /// The row in which the root's southern half starts. Macrocell files have 1.
        int middleRow = 1;

        bool operator==(const Format&) const = default;
        int leafSide() const { return 1 << leafLevel; }
        int planeWords() const { return leafSide() * leafSide() / 32; }
        std::uint32_t row(const std::uint32_t* leaf, int plane, int y) const {
            const int bit = y << leafLevel;
            return (leaf[plane * planeWords() + bit / 32] >> (bit % 32)) & ((1U << leafSide()) - 1);
        }
        /// The row must be empty, and `bits` no wider than it.
        void addRow(LeafCells& leaf, int plane, int y, std::uint32_t bits) const {
            const int bit = y << leafLevel;
            leaf[plane * planeWords() + bit / 32] |= bits << (bit % 32);
        }
    };

    /// Some nodes of one level that a collection must keep, and whose numbers it then updates.
    struct Held {
        int level;
        std::span<NodeId> nodes;
    };

    /// What a node above the leaves has in each of its two words of memory, unless it is a node
    /// one level down.
    static constexpr NodeId kUnknown = ~NodeId{0};
    static constexpr NodeId kPending = kUnknown - 1;

    explicit Quadtree(const Format& format);

    const Format& format() const { return format_; }
    int leafLevel() const { return format_.leafLevel; }
    NodeId root() const { return root_; }
    /// Always above the leaves.
    int rootLevel() const { return rootLevel_; }
    /// Makes a node the root, and then drops any empty border round it.
    void setRoot(int level, NodeId node);
    /// The square of level `to` that has the same middle as a node: it adds empty space, or crops.
    NodeId recentred(int level, NodeId node, int to);
    NodeId widened(int level) { return recentred(rootLevel_, root_, level); }
    /// The top-left cell of a root of this level.
    BigPoint cornerAt(int level) const;

    /// Makes the table if need be. Throws InputError past kMostLevels.
    NodeTable& table(int level);
    const std::uint32_t* wordsOf(int level, NodeId node) const {
        return tables_[level - leafLevel()].at(node);
    }
    Quad childrenOf(int level, NodeId node) const {
        const std::uint32_t* words = wordsOf(level, node);
        return {words[0], words[1], words[2], words[3]};
    }
    NodeId leaf(const LeafCells& cells) { return tables_.front().intern(cells.data()); }
    NodeId join(int level, const Quad& children) {
        return isEmpty(children) ? 0 : table(level).intern(children.data());
    }
    /// The squares of half a node's side that start every quarter of it, row by row.
    std::array<NodeId, 9> nineOf(int level, NodeId node);
    /// The node of this level that lies in the middle of four such.
    NodeId middleOf(int level, const Quad& quad);

    int highestLevel() const { return leafLevel() + static_cast<int>(tables_.size()) - 1; }
    NodeId nodesAt(int level) const { return tables_[level - leafLevel()].size(); }
    Index nodeCount() const;
    Index bytes() const;
    /// Frees the nodes that neither the root nor `held` needs. A held node keeps the nodes in its
    /// memory, and with `keepsMemory` so does every other. Numbers change.
    void collect(std::span<const Held> held, bool keepsMemory);

    /// How often that has happened.
    Index collections() const { return collections_; }

    int populationOf(const std::uint32_t* leaf) const;
    /// The share of a node's cells that live. It is above zero if any does.
    float densityOf(int level, NodeId node) const;

    /// Computes a value for each distinct node under the root, children first, and returns the
    /// root's. `bottom(node)` serves the lowest level, and `above(level, children)` the others.
    template <class Value, class Bottom, class Above>
    Value fold(int lowest, const Value& empty, const Bottom& bottom, const Above& above) const;

private:
    /// By level and node: first whether it is needed, and then its new number.
    using Entries = std::vector<std::vector<NodeId>>;

    Entries markNeeded(std::span<const Held> held, bool keepsMemory) const;

    Format format_;
    /// From the leaves up. A deque, so that references to tables last.
    std::deque<NodeTable> tables_;
    NodeId root_ = 0;
    int rootLevel_;
    Index collections_ = 0;
    /// By level and node, or zero where it has not been asked for.
    mutable std::vector<std::vector<float>> densities_;
};

template <class Value, class Bottom, class Above>
Value Quadtree::fold(int lowest, const Value& empty, const Bottom& bottom,
                     const Above& above) const {
    // Fresh pages cost nothing until they are touched, and most nodes may be long out of use.
    std::vector<std::unique_ptr<NodeId, void (*)(void*)>> places;
    for (int level = lowest; level <= rootLevel_; ++level) {
        if (!places.emplace_back(static_cast<NodeId*>(std::calloc(nodesAt(level), sizeof(NodeId))),
                                 std::free)) {
            throw std::bad_alloc();
        }
    }
    std::deque<Value> values{empty};
    const auto visit = [&](const auto& self, int level, NodeId node) -> const Value* {
        NodeId& place = places[level - lowest].get()[node];
        if (node != 0 && place == 0) {
            if (level == lowest) {
                values.push_back(bottom(node));
            } else {
                const Quad quad = childrenOf(level, node);
                const std::array children{
                    self(self, level - 1, quad[0]), self(self, level - 1, quad[1]),
                    self(self, level - 1, quad[2]), self(self, level - 1, quad[3])};
                values.push_back(above(level, children));
            }
            place = static_cast<NodeId>(values.size() - 1);
        }
        return &values[place];
    };
    return *visit(visit, rootLevel_, root_);
}

} // namespace tessera
