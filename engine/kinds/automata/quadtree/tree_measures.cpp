#include "kinds/automata/quadtree/tree_measures.h"

#include "kinds/automata/cells/share_counter.h"
#include "kinds/automata/quadtree/tree_cells.h"

#include <cmath>
#include <utility>

namespace tessera {
namespace {

/// How far the outermost live cell lies from one side of the root. `near` is the two children on
/// that side, and `inLeaf` gives the distance within a leaf.
template <class InLeaf>
mpz_class distanceFromSide(const Quadtree& tree, std::array<int, 2> near, const InLeaf& inLeaf) {
    mpz_class distance;
    std::vector<NodeId> outermost{tree.root()};
    for (int level = tree.rootLevel(); level > tree.leafLevel(); --level) {
        std::array<std::vector<NodeId>, 2> halves;
        for (const NodeId node : outermost) {
            const Quad quad = tree.childrenOf(level, node);
            for (int child = 0; child < 4; ++child) {
                if (quad[child] != 0) {
                    halves[child == near[0] || child == near[1] ? 0 : 1].push_back(quad[child]);
                }
            }
        }
        if (halves[0].empty()) {
            mpz_setbit(distance.get_mpz_t(), level - 1);
        }
        outermost = std::move(halves[halves[0].empty() ? 1 : 0]);
        std::ranges::sort(outermost);
        outermost.erase(std::unique(outermost.begin(), outermost.end()), outermost.end());
    }
    Index least = tree.format().leafSide();
    for (const NodeId leaf : outermost) {
        Bitmap cells(Region::at({}, {tree.format().leafSide(), tree.format().leafSide()}),
                     tree.format().planes);
        drawNode(tree, {tree.leafLevel(), leaf, {}}, cells);
        least = std::min(least, inLeaf(cells.liveBounds()));
    }
    return distance + least;
}

/// A square of 64x64 cells, as a word for each row of each plane.
struct WordSquare {
    static constexpr int kLevel = 6;

    std::array<std::array<CellWord, kWordCells>, kPlaneLimit> rows;
    /// A bit for each row that `rows` has a value for. The others are empty.
    CellWord started = 0;

    void add(const Quadtree& tree, int level, NodeId node, Point corner) {
        if (level > tree.leafLevel()) {
            const Quad quad = tree.childrenOf(level, node);
            for (int child = 0; child < 4; ++child) {
                if (quad[child] != 0) {
                    add(tree, level - 1, quad[child], corner + childOffset(level, child));
                }
            }
            return;
        }
        const Quadtree::Format format = tree.format();
        const std::uint32_t* leaf = tree.wordsOf(level, node);
        const CellWord kept = (started >> corner.y & 1U) != 0 ? kAllCells : 0;
        started |= lowBits(format.leafSide()) << corner.y;
        for (int plane = 0; plane < format.planes; ++plane) {
            for (int y = 0; y < format.leafSide(); ++y) {
                CellWord& word = rows[plane][corner.y + y];
                word = (kept != 0 ? word : 0) | CellWord{format.row(leaf, plane, y)} << corner.x;
            }
        }
    }
};

/// The words of squares that are not zero. A large pattern has the same squares over and over, so
/// the latest are kept.
class LiveWords {
public:
    struct Word {
        CellWord bits;
        int y;
        int plane;
    };

    const std::vector<Word>& of(const Quadtree& tree, int level, NodeId node) {
        auto& [key, words] = kept_[node % kept_.size()];
        if (std::exchange(key, {level, node}) != std::pair(level, node)) {
            WordSquare square;
            square.add(tree, level, node, {});
            words.clear();
            for (int plane = 0; plane < tree.format().planes; ++plane) {
                for (CellWord rows = square.started; rows != 0; rows &= rows - 1) {
                    if (const int y = std::countr_zero(rows); square.rows[plane][y] != 0) {
                        words.push_back({square.rows[plane][y], y, plane});
                    }
                }
            }
        }
        return words;
    }

private:
    std::vector<std::pair<std::pair<int, NodeId>, std::vector<Word>>> kept_{2039};
};

std::uint64_t checksumWithin(const Quadtree& tree, const PlacedNode& placed, LiveWords& words) {
    const auto& [level, node, corner] = placed;
    std::uint64_t sum = 0;
    if (level > WordSquare::kLevel) {
        const Quad quad = tree.childrenOf(level, node);
        for (int child = 0; child < 4; ++child) {
            sum += quad[child] == 0
                       ? 0
                       : checksumWithin(
                             tree, {level - 1, quad[child], corner + childOffset(level, child)},
                             words);
        }
        return sum;
    }
    // A small root straddles two words.
    if (bitOf(corner.x) != 0) {
        return checksumOf(readCells(tree, Region::at(corner, {kWordCells, kWordCells})));
    }
    for (const auto& [bits, y, plane] : words.of(tree, level, node)) {
        sum += checksumTerm(bits, wordOf(corner.x), corner.y + y, plane);
    }
    return sum;
}

class TreeSampler {
public:
    TreeSampler(const Quadtree& tree, const Viewport& viewport, int shift)
        : tree_(tree), viewport_(viewport), shift_(shift),
          counter_(viewport, tree.format().planes) {}

    void add(const PlacedNode& placed) {
        constexpr Index kRoughStride = 32;
        const auto& [level, node, corner] = placed;
        const int unitLevel = std::max(level - shift_, 0);
        const Index side = Index{1} << unitLevel;
        if (node == 0 || Region::at(corner, {side, side}).intersected(viewport_.cells()).empty()) {
            return;
        }
        if (viewport_.stride >= kRoughStride && side <= viewport_.stride &&
            (2 * side <= viewport_.stride || counter_.isWithinOneSample(corner, side))) {
            counter_.add(corner + Point{side / 2, side / 2},
                         Size{side, side}.area() * tree_.densityOf(level, node),
                         someStateOf(level, node));
        } else if (level > tree_.leafLevel()) {
            const Quad quad = tree_.childrenOf(level, node);
            for (int child = 0; child < 4; ++child) {
                add({level - 1, quad[child], corner + childOffset(unitLevel, child)});
            }
        } else {
            addLeaf(tree_.wordsOf(level, node), corner);
        }
    }

    const ShareCounter& counter() const { return counter_; }

private:
    /// The state of the first live cell in a node's first quarter that has any.
    State someStateOf(int level, NodeId node) const {
        const Quadtree::Format& format = tree_.format();
        if (format.planes == 1) {
            return 1;
        }
        for (; level > tree_.leafLevel(); --level) {
            const Quad quad = tree_.childrenOf(level, node);
            node = *std::ranges::find_if(quad, std::identity());
        }
        const std::uint32_t* leaf = tree_.wordsOf(level, node);
        unsigned state = 0;
        for (int y = 0; state == 0 && y < format.leafSide(); ++y) {
            std::uint32_t live = 0;
            for (int plane = 0; plane < format.planes; ++plane) {
                live |= format.row(leaf, plane, y);
            }
            for (int plane = 0; plane < format.planes && live != 0; ++plane) {
                state |= (format.row(leaf, plane, y) >> std::countr_zero(live) & 1U) << plane;
            }
        }
        return static_cast<State>(state);
    }

    void addLeaf(const std::uint32_t* leaf, Point corner) {
        const Quadtree::Format& format = tree_.format();
        for (int y = 0; y < format.leafSide(); ++y) {
            counter_.addRow(corner + Point{0, y},
                            [&](int plane) { return format.row(leaf, plane, y); });
        }
    }

    const Quadtree& tree_;
    Viewport viewport_;
    int shift_;
    ShareCounter counter_;
};

} // namespace

BigCount populationOf(const Quadtree& tree) {
    /// Most nodes are low, and need no big number.
    struct Count {
        Index low = 0;
        mpz_class high;
    };
    constexpr int kLastLowLevel = 31;
    const auto bottom = [&](NodeId leaf) {
        return Count{tree.populationOf(tree.wordsOf(tree.leafLevel(), leaf))};
    };
    const auto above = [](int level, const std::array<const Count*, 4>& children) {
        Count sum;
        for (const Count* child : children) {
            if (level <= kLastLowLevel) {
                sum.low += child->low;
            } else {
                sum.high += child->high + child->low;
            }
        }
        return sum;
    };
    const Count total = tree.fold(tree.leafLevel(), Count{}, bottom, above);
    return BigCount(total.high + total.low);
}

BigRegion liveBoundsOf(const Quadtree& tree) {
    if (tree.root() == 0) {
        return {};
    }
    const Index leaf = tree.format().leafSide();
    const BigPoint first = tree.cornerAt(tree.rootLevel());
    const mpz_class side = mpz_class(1) << tree.rootLevel();
    return {{first.x + BigCount(distanceFromSide(tree, {0, 2},
                                                 [](const Region& live) { return live.left; })),
             first.y + BigCount(distanceFromSide(tree, {0, 1},
                                                 [](const Region& live) { return live.top; }))},
            {first.x + BigCount(side - distanceFromSide(
                                           tree, {1, 3},
                                           [&](const Region& live) { return leaf - live.right; })),
             first.y + BigCount(side - distanceFromSide(tree, {2, 3}, [&](const Region& live) {
                                    return leaf - live.bottom;
                                }))}};
}

State highestStateOf(const Quadtree& tree) {
    const auto bottom = [&](NodeId leaf) {
        Bitmap cells(Region::at({}, {tree.format().leafSide(), tree.format().leafSide()}),
                     tree.format().planes);
        drawNode(tree, {tree.leafLevel(), leaf, {}}, cells);
        return cells.highestState();
    };
    if (tree.format().planes == 1) {
        return tree.root() != 0 ? 1 : 0;
    }
    return tree.fold(tree.leafLevel(), State{0}, bottom,
                     [](int, const std::array<const State*, 4>& children) {
                         return std::max({*children[0], *children[1], *children[2], *children[3]});
                     });
}

double squaresInUse(const Quadtree& tree, int level) {
    return tree.fold(
        std::min(level, tree.rootLevel()), 0.0, [](NodeId) { return 1.0; },
        [](int, const std::array<const double*, 4>& children) {
            return *children[0] + *children[1] + *children[2] + *children[3];
        });
}

std::uint64_t checksumOf(const Quadtree& tree) {
    LiveWords words;
    std::uint64_t sum = 0;
    for (const PlacedNode& placed : nodesNear(tree, Region{}.grown(kCoordinateLimit), {})) {
        sum += checksumWithin(tree, placed, words);
    }
    return sum;
}

std::uint64_t digestOf(const Quadtree& tree) {
    const auto bottom = [&](NodeId leaf) {
        std::uint64_t digest = 0;
        for (const std::uint32_t word :
             std::span(tree.wordsOf(tree.leafLevel(), leaf),
                       Index{tree.format().planes} * tree.format().planeWords())) {
            digest = scramble(digest + word);
        }
        return digest;
    };
    return tree.fold(tree.leafLevel(), std::uint64_t{0}, bottom,
                     [](int, const std::array<const std::uint64_t*, 4>& children) {
                         return scramble(scramble(scramble(scramble(*children[0]) + *children[1]) +
                                                  *children[2]) +
                                         *children[3]);
                     });
}

void sampleTree(const Quadtree& tree, const Viewport& viewport, const Lens& lens,
                const Region& grid, std::span<std::uint8_t> values) {
    TreeSampler sampler(tree, viewport, lens.shift);
    for (const PlacedNode& placed : nodesNear(tree, viewport.cells(), lens)) {
        sampler.add(placed);
    }
    sampler.counter().finish(grid, values);
}

} // namespace tessera
