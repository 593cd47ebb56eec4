#include "kinds/automata/range/edge_lines.h"

namespace tessera {
namespace {

/// The weights by which two neighbourhoods differ, and that are not yet in a line.
class EdgeWeights {
public:
    explicit EdgeWeights(const RangeRule& rule)
        : area_{-rule.radius, -rule.radius - 1, rule.radius + 1, rule.radius + 1} {
        for (int dy = -rule.radius - 1; dy <= rule.radius; ++dy) {
            for (int dx = -rule.radius; dx <= rule.radius; ++dx) {
                weights_.push_back(rule.weightAt(dx, dy) - rule.weightAt(dx, dy + 1));
            }
        }
    }

    const Region& area() const { return area_; }
    int at(Point cell) const { return area_.contains(cell) ? weights_[indexOf(cell)] : 0; }

    EdgeLine takeLongestLineFrom(Point first) {
        std::array<int, kLineDirections.size()> lengths{};
        const int weight = at(first);
        for (std::size_t direction = 0; direction < lengths.size(); ++direction) {
            for (Point cell = first; at(cell) == weight; cell = cell + kLineDirections[direction]) {
                ++lengths[direction];
            }
        }
        const auto direction = std::ranges::max_element(lengths) - lengths.begin();
        const Point step = kLineDirections[direction];
        EdgeLine line{static_cast<int>(direction), first - step, first - step, weight};
        while (at(line.last + step) == weight) {
            line.last = line.last + step;
            weights_[indexOf(line.last)] = 0;
        }
        return line;
    }

private:
    Index indexOf(Point cell) const {
        return (cell.y - area_.top) * area_.width() + cell.x - area_.left;
    }

    Region area_;
    std::vector<int> weights_;
};

} // namespace

std::vector<EdgeLine> edgeLinesOf(const RangeRule& rule) {
    EdgeWeights weights(rule);
    std::vector<EdgeLine> lines;
    for (Index y = weights.area().top; y < weights.area().bottom; ++y) {
        for (Index x = weights.area().left; x < weights.area().right; ++x) {
            if (weights.at({x, y}) != 0) {
                lines.push_back(weights.takeLongestLineFrom({x, y}));
            }
        }
    }
    return lines;
}

} // namespace tessera
