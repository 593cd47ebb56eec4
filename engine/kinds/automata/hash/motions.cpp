#include "kinds/automata/hash/motions.h"

namespace tessera {
namespace {

constexpr int kLeafSide = 1 << Motions::kLeafLevel;
/// The cells moved in four generations: at rest, four ways forward, and their opposites.
constexpr std::array<Point, 9> kVelocities{
    {{0, 0}, {2, 0}, {1, 1}, {0, 2}, {-1, 1}, {-2, 0}, {-1, -1}, {0, -2}, {1, -1}}};
constexpr int kForwardHeadings = 4;
constexpr std::uint16_t kAtRest = 1;
constexpr std::uint16_t kAnyHeading = 0x1FF;
constexpr std::uint16_t kBackward = 0x1E0;
/// Set in every note of headings that has been made.
constexpr std::uint16_t kNoted = 0x8000;
/// A node with more ranges of lanes is treated as if it filled the gaps between the last ones.
constexpr std::size_t kMostRanges = 48;

Index laneOf(Point cell, int heading) {
    const Point velocity = kVelocities[heading];
    return cell.x * std::clamp<Index>(velocity.y, -1, 1) -
           cell.y * std::clamp<Index>(velocity.x, -1, 1);
}

/// Headings are checked every eight generations. In between, each layer might spread by seven
/// cells, and cells that are two apart share a neighbour.
Index laneMarginOf(int heading) {
    return Index{2 * 7 + 2} *
           (std::abs(laneOf({1, 0}, heading)) + std::abs(laneOf({0, 1}, heading)));
}

bool fliesBackward(std::uint16_t headings) {
    return (headings & kBackward) != 0 && (headings & ~kBackward) == 0;
}

} // namespace

std::optional<Layers> Motions::coast(int level, const Layers& layers) {
    if (level > kMostLevel) {
        return std::nullopt;
    }
    const Headings forward = headingsOf(level, layers.forward);
    const Headings backward = forward != 0 ? headingsOf(level, layers.backward) : 0;
    if (backward == 0) {
        return std::nullopt;
    }
    if (layers.forward == 0 || layers.backward == 0) {
        const Headings headings = forward & backward;
        const NodeId result =
            moved(level, layers.forward | layers.backward, std::countr_zero(headings));
        return fliesBackward(headings) ? Layers{0, result} : Layers{result, 0};
    }
    for (int heading = 1; heading <= kForwardHeadings; ++heading) {
        const int opposite = heading + kForwardHeadings;
        const Headings alongAxis = forward & (kAtRest | 1U << heading | 1U << opposite);
        if ((backward & 1U << opposite) != 0 && alongAxis != 0 &&
            keepApart(level, layers, heading)) {
            return Layers{moved(level, layers.forward, std::countr_zero(alongAxis)),
                          moved(level, layers.backward, opposite)};
        }
    }
    return std::nullopt;
}

Layers Motions::sortedResult(int level, NodeId node) {
    const NodeId result = node == 0 ? 0 : resultOf_(level, node);
    if (result == 0) {
        return {};
    }
    if (level == kLeafLevel + 1) {
        return fliesBackward(headingsOf(level, node)) ? Layers{0, result} : Layers{result, 0};
    }
    if (const Layers known = sorted_.at(level, node); known != Layers{}) {
        return known;
    }
    std::array<NodeId, 9> halfway = tree_.nineOf(level, node);
    for (NodeId& part : halfway) {
        part = part == 0 ? 0 : resultOf_(level - 1, part);
    }
    std::array<Quad, 4> keys{};
    for (int quadrant = 0; quadrant < 4; ++quadrant) {
        keys[quadrant] = quadrantOf(halfway.data(), quadrant);
    }
    Quad four{};
    tree_.table(level - 1).internMany(keys.front().data(), four);
    Quad forward{};
    Quad backward{};
    for (int quadrant = 0; quadrant < 4; ++quadrant) {
        const Layers part = sortedResult(level - 1, four[quadrant]);
        forward[quadrant] = part.forward;
        backward[quadrant] = part.backward;
    }
    return sorted_.at(level, node) = isEmpty(backward) ? Layers{result, 0}
                                                       : Layers{tree_.join(level - 1, forward),
                                                                tree_.join(level - 1, backward)};
}

Index Motions::bytes() const {
    return headings_.bytes() + laneLists_.bytes() + sorted_.bytes() +
           static_cast<Index>(lanes_.capacity() * sizeof(Lanes));
}

/// If every square of four leaves in a node has moved alike after eight generations, then so has
/// all that the node's cells determine, and that goes on for as long as any is left.
Motions::Headings Motions::headingsOf(int level, NodeId node) {
    if (node == 0) {
        return kAnyHeading;
    }
    if (const Headings known = headings_.at(level, node); known != 0) {
        return known & kAnyHeading;
    }
    Headings headings = kAnyHeading;
    const auto narrowBy = [&](const auto& parts) {
        for (const NodeId part : parts) {
            if (headings != 0) {
                headings &= headingsOf(level - 1, part);
            }
        }
    };
    if (level == kLeafLevel + 1) {
        headings = headingsOfLeaves(node);
    } else if (narrowBy(tree_.childrenOf(level, node)); headings != 0) {
        narrowBy(tree_.nineOf(level, node));
    }
    headings_.at(level, node) = headings | kNoted;
    return headings;
}

Motions::Headings Motions::headingsOfLeaves(NodeId node) {
    const NodeId result = resultOf_(kLeafLevel + 1, node);
    const Quad leaves = tree_.childrenOf(kLeafLevel + 1, node);
    const Quadtree::Format& format = tree_.format();
    const auto hasMoved = [&](Point by) {
        for (int plane = 0; plane < format.planes; ++plane) {
            for (int y = 0; y < kLeafSide; ++y) {
                const int from = y + kLeafSide / 2 - static_cast<int>(by.y);
                const auto rowOf = [&](int east) {
                    return format.row(
                        tree_.wordsOf(kLeafLevel, leaves[from / kLeafSide * 2 + east]), plane,
                        from % kLeafSide);
                };
                const std::uint32_t before = rowOf(0) | rowOf(1) << kLeafSide;
                if (static_cast<std::uint16_t>(before >> (kLeafSide / 2 - by.x)) !=
                    format.row(tree_.wordsOf(kLeafLevel, result), plane, y)) {
                    return false;
                }
            }
        }
        return true;
    };
    Headings headings = 0;
    for (std::size_t heading = 0; heading < kVelocities.size(); ++heading) {
        if (hasMoved(kVelocities[heading] + kVelocities[heading])) {
            headings |= static_cast<Headings>(1U << heading);
        }
    }
    return headings;
}

Motions::Lanes Motions::lanesOfLeaf(NodeId leaf, int heading) const {
    Lanes lanes{kCoordinateLimit, -kCoordinateLimit};
    for (int plane = 0; plane < tree_.format().planes; ++plane) {
        for (int y = 0; y < kLeafSide; ++y) {
            for (std::uint32_t row = tree_.format().row(tree_.wordsOf(kLeafLevel, leaf), plane, y);
                 row != 0; row &= row - 1) {
                const Index lane = laneOf({std::countr_zero(row), y}, heading);
                lanes = {std::min(lanes.first, lane), std::max(lanes.last, lane)};
            }
        }
    }
    return lanes;
}

Motions::LaneList Motions::lanesOf(int level, NodeId node, int heading) {
    if (const LaneList known = laneLists_.at(level, node); node == 0 || known.heading == heading) {
        return known;
    }
    std::array<LaneList, 4> parts;
    for (int child = 0; child < 4 && level > kLeafLevel; ++child) {
        parts[child] = lanesOf(level - 1, tree_.childrenOf(level, node)[child], heading);
    }
    const std::size_t start = lanes_.size();
    if (level == kLeafLevel) {
        lanes_.push_back(lanesOfLeaf(node, heading));
    }
    for (int child = 0; child < 4; ++child) {
        const Index offset = laneOf(childOffset(level, child), heading);
        for (std::size_t at = parts[child].start; at < parts[child].start + parts[child].count;
             ++at) {
            lanes_.push_back({lanes_[at].first + offset, lanes_[at].last + offset});
        }
    }
    std::ranges::sort(std::span(lanes_).subspan(start), {}, &Lanes::first);
    // Nothing could pass through a gap of less than two margins, so it is closed.
    std::size_t last = start;
    for (const Lanes next : std::span(lanes_).subspan(start + 1)) {
        if (next.first - lanes_[last].last > 2 * laneMarginOf(heading) &&
            last + 1 - start < kMostRanges) {
            lanes_[++last] = next;
        }
        lanes_[last].last = std::max(lanes_[last].last, next.last);
    }
    lanes_.resize(last + 1);
    return laneLists_.at(level, node) = {static_cast<std::uint32_t>(start),
                                         static_cast<std::uint16_t>(last + 1 - start),
                                         static_cast<std::uint16_t>(heading)};
}

bool Motions::keepApart(int level, const Layers& layers, int heading) {
    const LaneList forward = lanesOf(level, layers.forward, heading);
    const LaneList backward = lanesOf(level, layers.backward, heading);
    const Index margin = laneMarginOf(heading);
    for (const Lanes& one : std::span(lanes_).subspan(forward.start, forward.count)) {
        for (const Lanes& other : std::span(lanes_).subspan(backward.start, backward.count)) {
            if (one.first <= other.last + margin && other.first <= one.last + margin) {
                return false;
            }
        }
    }
    return true;
}

/// A whole result is four eighths of a child from the node's corner, and a glider moves by one.
NodeId Motions::moved(int level, NodeId node, int heading) {
    return squareAmong(level - 1, tree_.childrenOf(level, node),
                       Point{4, 4} - kVelocities[heading]);
}

/// The square that starts so many eighths of its side from the corner of four of its own level.
NodeId Motions::squareAmong(int level, const Quad& around, Point eighths) {
    if (eighths == Point{} || isEmpty(around)) {
        return around[0];
    }
    std::array<NodeId, 16> children{};
    for (int part = 0; part < 4; ++part) {
        const std::uint32_t* words = tree_.wordsOf(level, around[part]);
        std::copy_n(words, 2, &children[part / 2 * 8 + part % 2 * 2]);
        std::copy_n(words + 2, 2, &children[part / 2 * 8 + part % 2 * 2 + 4]);
    }
    Quad quad{};
    for (int child = 0; child < 4; ++child) {
        const NodeId* corner =
            children.data() + 4 * (eighths.y / 4 + child / 2) + eighths.x / 4 + child % 2;
        quad[child] = squareAmong(level - 1, {corner[0], corner[1], corner[4], corner[5]},
                                  {eighths.x % 4 * 2, eighths.y % 4 * 2});
    }
    return tree_.join(level, quad);
}

} // namespace tessera
