#include "kinds/automata/quadtree/tree_cells.h"

#include <map>
#include <tuple>

namespace tessera {
namespace {

/// The corners of nodes up to this level fit an Index, if they meet a region within the limit.
constexpr int kNearLevel = 52;

Region squareAt(Point corner, int level) {
    return Region::at(corner, {Index{1} << level, Index{1} << level});
}

/// A square whose corner may lie anywhere.
struct FarSquare {
    int level;
    mpz_class x;
    mpz_class y;

    static FarSquare ofRoot(const Quadtree& tree, int level, const BigPoint& origin) {
        const BigPoint corner = tree.cornerAt(level);
        return {level, (corner.x - origin.x).number(), (corner.y - origin.y).number()};
    }
    FarSquare child(int index) const {
        const mpz_class half = mpz_class(1) << (level - 1);
        return {level - 1, x + index % 2 * half, y + index / 2 * half};
    }
    /// The square in units of 2^shift cells, cut off far beyond the limit on coordinates.
    Region within(int shift) const {
        const auto unit = [shift](const mpz_class& cells) {
            return std::clamp(BigCount(cells >> shift).clamped(), -(Index{1} << 60),
                              Index{1} << 60);
        };
        const mpz_class last = (mpz_class(1) << level) - 1;
        return {unit(x), unit(y), unit(x + last) + 1, unit(y + last) + 1};
    }
};

void gatherNear(const Quadtree& tree, const FarSquare& square, NodeId node, const Region& region,
                int shift, std::vector<PlacedNode>& found) {
    const Region units = node == 0 ? Region{} : square.within(shift);
    if (units.intersected(region).empty()) {
        return;
    }
    if (square.level <= kNearLevel + shift) {
        return found.push_back({square.level, node, units.origin()});
    }
    for (int child = 0; child < 4; ++child) {
        gatherNear(tree, square.child(child), tree.childrenOf(square.level, node)[child], region,
                   shift, found);
    }
}

using NodeChange = std::function<NodeId(const PlacedNode&)>;

NodeId changeFar(Quadtree& tree, const FarSquare& square, NodeId node, const Region& region,
                 bool clearsTheRest, const NodeChange& change) {
    const Region cells = square.within(0);
    if (cells.intersected(region).empty()) {
        return clearsTheRest ? 0 : node;
    }
    if (square.level <= kNearLevel) {
        return change({square.level, node, cells.origin()});
    }
    Quad quad = tree.childrenOf(square.level, node);
    for (int child = 0; child < 4; ++child) {
        quad[child] =
            changeFar(tree, square.child(child), quad[child], region, clearsTheRest, change);
    }
    return tree.join(square.level, quad);
}

/// Replaces the near nodes that meet a region, after widening the root to cover that.
void changeNear(Quadtree& tree, const Region& region, const BigPoint& origin, bool clearsTheRest,
                const NodeChange& change) {
    const auto reach = [](const BigCount& from, Index first, Index end) {
        return BigCount(abs(from.number()) + std::max(std::abs(first), std::abs(end)) + 1).bits() +
               1;
    };
    const int level = std::max({tree.rootLevel(), reach(origin.x, region.left, region.right),
                                reach(origin.y, region.top, region.bottom)});
    tree.setRoot(level, changeFar(tree, FarSquare::ofRoot(tree, level, origin), tree.widened(level),
                                  region, clearsTheRest, change));
}

/// A leaf whose cells within `area` come from `bitsOf(y, plane)`, which starts at the leaf's left.
template <class Bits>
NodeId changedLeaf(Quadtree& tree, const PlacedNode& leaf, const Region& area, const Bits& bitsOf) {
    const Quadtree::Format format = tree.format();
    const std::uint32_t* old = tree.wordsOf(leaf.level, leaf.node);
    const CellWord columns = columnMask(0, area.left - leaf.corner.x, area.right - leaf.corner.x);
    LeafCells cells{};
    for (int plane = 0; plane < format.planes; ++plane) {
        for (int row = 0; row < format.leafSide(); ++row) {
            const Index y = leaf.corner.y + row;
            const CellWord kept = format.row(old, plane, row);
            format.addRow(cells, plane, row,
                          static_cast<std::uint32_t>(y >= area.top && y < area.bottom
                                                         ? blend(kept, bitsOf(y, plane), columns)
                                                         : kept));
        }
    }
    return tree.leaf(cells);
}

template <class Change>
NodeId withChildren(Quadtree& tree, const PlacedNode& parent, const Change& change) {
    Quad quad = tree.childrenOf(parent.level, parent.node);
    for (int child = 0; child < 4; ++child) {
        quad[child] = change(PlacedNode{parent.level - 1, quad[child],
                                        parent.corner + childOffset(parent.level, child)});
    }
    return tree.join(parent.level, quad);
}

bool isBlank(const Bitmap& cells, const Region& area) {
    for (Index word = wordOf(area.left); word <= wordOf(area.right - 1); ++word) {
        const CellWord mask = columnMask(word, area.left, area.right);
        for (int plane = 0; plane < cells.planes(); ++plane) {
            const CellWord* column = cells.source().at(word, area.top, plane);
            const Index pitch = wordsAcross(cells.region());
            CellWord any = 0;
            for (Index row = 0; row < area.height(); ++row) {
                any |= column[row * pitch];
            }
            if ((any & mask) != 0) {
                return false;
            }
        }
    }
    return true;
}

NodeId written(Quadtree& tree, const PlacedNode& placed, const Bitmap& cells) {
    constexpr int kWordLevel = 6;
    const Region area = squareAt(placed.corner, placed.level).intersected(cells.region());
    if (area.empty() || (placed.node == 0 && placed.level <= kWordLevel && isBlank(cells, area))) {
        return placed.node;
    }
    if (placed.level == tree.leafLevel()) {
        return changedLeaf(tree, placed, area,
                           [source = cells.source(), x = placed.corner.x](Index y, int plane) {
                               return source.cellsFrom({x, y}, plane);
                           });
    }
    return withChildren(tree, placed,
                        [&](const PlacedNode& child) { return written(tree, child, cells); });
}

/// Fills a region of nodes. Equal parts of equal nodes are done once, so a long edge costs little.
class Filler {
public:
    Filler(Quadtree& tree, const Region& region, State state)
        : tree_(tree), region_(region), state_(state) {}

    NodeId operator()(PlacedNode placed) {
        const Region square = squareAt(placed.corner, placed.level);
        const Region area = square.intersected(region_);
        if (area.empty()) {
            return placed.node;
        }
        placed.node = area == square ? 0 : placed.node;
        if (placed.node == 0 && state_ == 0) {
            return 0;
        }
        const Region own = area.moved(Point{} - placed.corner);
        const auto [entry, isNew] = done_.try_emplace(
            {placed.level, placed.node, own.left, own.top, own.right, own.bottom});
        if (isNew) {
            entry->second =
                placed.level == tree_.leafLevel()
                    ? changedLeaf(tree_, placed, area,
                                  [this](Index, int plane) { return planeOf(state_, plane); })
                    : withChildren(tree_, placed, std::ref(*this));
        }
        return entry->second;
    }

private:
    Quadtree& tree_;
    Region region_;
    State state_;
    std::map<std::tuple<int, NodeId, Index, Index, Index, Index>, NodeId> done_;
};

void visitSquares(const Quadtree& tree, const PlacedNode& placed, const Region& region,
                  const std::function<void(const PlacedNode&, const Region&)>& visit) {
    // A busy square is best handled whole, and a sparse one in parts.
    constexpr int kSmallLevel = 6;
    constexpr int kLargeLevel = 11;
    constexpr float kBusyDensity = 0.005F;
    const Region area = squareAt(placed.corner, placed.level).intersected(region);
    if (placed.node == 0 || area.empty()) {
        return;
    }
    if (placed.level <= kSmallLevel ||
        (placed.level <= kLargeLevel && tree.densityOf(placed.level, placed.node) > kBusyDensity)) {
        return visit(placed, area);
    }
    for (int child = 0; child < 4; ++child) {
        visitSquares(tree,
                     {placed.level - 1, tree.childrenOf(placed.level, placed.node)[child],
                      placed.corner + childOffset(placed.level, child)},
                     region, visit);
    }
}

} // namespace

std::vector<PlacedNode> nodesNear(const Quadtree& tree, const Region& region, const Lens& lens) {
    std::vector<PlacedNode> found;
    gatherNear(tree, FarSquare::ofRoot(tree, tree.rootLevel(), lens.origin), tree.root(), region,
               lens.shift, found);
    return found;
}

void drawNode(const Quadtree& tree, const PlacedNode& placed, Bitmap& cells) {
    const auto& [level, node, corner] = placed;
    const Region area = node == 0 ? Region{} : squareAt(corner, level).intersected(cells.region());
    if (area.empty()) {
        return;
    }
    if (level > tree.leafLevel()) {
        const Quad quad = tree.childrenOf(level, node);
        for (int child = 0; child < 4; ++child) {
            drawNode(tree, {level - 1, quad[child], corner + childOffset(level, child)}, cells);
        }
        return;
    }
    const Quadtree::Format format = tree.format();
    const std::uint32_t* leaf = tree.wordsOf(level, node);
    const CellWord columns = lowBits(area.width());
    const Index pitch = wordsAcross(cells.region());
    const Index bit = bitOf(area.left);
    for (int plane = 0; plane < format.planes; ++plane) {
        CellWord* to = cells.target().at(wordOf(area.left), area.top, plane);
        for (Index y = area.top; y < area.bottom; ++y, to += pitch) {
            const CellWord bits = (format.row(leaf, plane, static_cast<int>(y - corner.y)) >>
                                   (area.left - corner.x)) &
                                  columns;
            to[0] |= bits << bit;
            if (bit + area.width() > kWordCells) {
                to[1] |= bits >> (kWordCells - bit);
            }
        }
    }
}

Bitmap readCells(const Quadtree& tree, const Region& region, const BigPoint& origin) {
    Bitmap cells(region, tree.format().planes);
    for (const PlacedNode& placed : nodesNear(tree, region, {origin})) {
        drawNode(tree, placed, cells);
    }
    return cells;
}

void writeCells(Quadtree& tree, const Bitmap& cells, const BigPoint& origin) {
    changeNear(tree, cells.region(), origin, false,
               [&](const PlacedNode& placed) { return written(tree, placed, cells); });
}

void fillCells(Quadtree& tree, const Region& region, State state, const BigPoint& origin) {
    changeNear(tree, region, origin, false, Filler(tree, region, state));
}

void cropCells(Quadtree& tree, const Region& region, const BigPoint& origin) {
    changeNear(tree, region, origin, true, [&](PlacedNode placed) {
        const Region all = squareAt(placed.corner, placed.level);
        for (const Region& outside : {Region{all.left, all.top, all.right, region.top},
                                      Region{all.left, region.bottom, all.right, all.bottom},
                                      Region{all.left, all.top, region.left, all.bottom},
                                      Region{region.right, all.top, all.right, all.bottom}}) {
            placed.node = Filler(tree, outside, 0)(placed);
        }
        return placed.node;
    });
}

void forEachSquare(const Quadtree& tree, const Region& region, const BigPoint& origin,
                   const std::function<void(const PlacedNode&, const Region&)>& visit) {
    for (const PlacedNode& placed : nodesNear(tree, region, {origin})) {
        visitSquares(tree, placed, region, visit);
    }
}

void copyTree(const Quadtree& from, Quadtree& to, const std::function<Bitmap(Bitmap)>& convert) {
    const auto cellsOf = [&](const PlacedNode& placed, const Region& area) {
        Bitmap cells(area, from.format().planes);
        drawNode(from, placed, cells);
        return convert ? convert(std::move(cells)) : cells;
    };
    if (from.format().middleRow != to.format().middleRow || from.rootLevel() <= to.leafLevel()) {
        to.setRoot(to.rootLevel(), 0);
        return forEachSquare(from, Region{}.grown(kCoordinateLimit), {},
                             [&](const PlacedNode& placed, const Region& area) {
                                 writeCells(to, cellsOf(placed, area));
                             });
    }
    const int lowest = std::max(from.leafLevel(), to.leafLevel());
    const auto bottom = [&](NodeId node) {
        return from.format() == to.format() && !convert
                   ? to.table(lowest).intern(from.wordsOf(lowest, node))
                   : written(to, {lowest, 0, {}},
                             cellsOf({lowest, node, {}}, squareAt({}, lowest)));
    };
    const auto above = [&](int level, const std::array<const NodeId*, 4>& children) {
        return to.join(level, {*children[0], *children[1], *children[2], *children[3]});
    };
    to.setRoot(from.rootLevel(), from.fold(lowest, NodeId{0}, bottom, above));
}

} // namespace tessera
