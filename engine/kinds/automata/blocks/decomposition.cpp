#include "kinds/automata/blocks/decomposition.h"

#include "base/cell_words.h"
#include "base/errors.h"
#include "base/text.h"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

namespace tessera {
namespace {

/// Where a part starts, without overflowing.
Index partStart(Index total, Index part, Index parts) {
    return total / parts * part + total % parts * part / parts;
}

} // namespace

void requireCuttable(const Grid& grid) {
    if (grid.joinsEdges() && !grid.isPlainTorus()) {
        throw InputError(
            fmt::format("a {} grid cannot be cut into blocks: only a plane, an open grid or a "
                        "torus with no shift can",
                        grid.edges == Edges::Torus ? "shifted torus" : nameOf(grid.edges)));
    }
}

Grid partOf(Grid grid, const Region& extent) {
    grid.extent = extent;
    grid.edges = grid.edges == Edges::Open ? Edges::Plane : grid.edges;
    grid.endless = Axis::None;
    return grid;
}

Decomposition::Decomposition(const Grid& grid, const Cutting& cutting, Index radius) : grid_(grid) {
    if (cutting.blocks.area() > 1) {
        requireCuttable(grid);
    }
    if (cutting.shares.empty()) {
        cutEvenly(cutting.blocks);
    } else {
        cutByShares(cutting.shares, radius);
    }
    if (holders_.size() > 1 && leastThickness() < radius) {
        throw InputError(fmt::format(
            "a {} grid is too small for {} across and {} down: each needs {}, and columns are cut "
            "only at multiples of 64",
            formatSize(grid.extent.size()), formatCount(cutting.blocks.width, "rank"),
            cutting.blocks.height, formatCount(radius, "row")));
    }
}

void Decomposition::cutEvenly(Size blocks) {
    const Region& all = grid_.extent;
    for (Index column = 0; column <= blocks.width; ++column) {
        const Index word = wordOf(all.left) + partStart(wordsAcross(all), column, blocks.width);
        columns_.push_back(std::clamp(word * kWordCells, all.left, all.right));
    }
    for (Index row = 0; row <= blocks.height; ++row) {
        rows_.push_back(all.top + partStart(all.height(), row, blocks.height));
    }
    holders_.resize(blocks.width * blocks.height);
    std::iota(holders_.begin(), holders_.end(), 0);
}

void Decomposition::cutByShares(const std::vector<double>& shares, Index radius) {
    const Region& all = grid_.extent;
    std::vector<Index> heights;
    for (const double share : shares) {
        const auto height = static_cast<Index>(share * static_cast<double>(all.height()));
        heights.push_back(height < radius ? 0 : height);
    }
    heights[std::ranges::max_element(shares) - shares.begin()] +=
        all.height() - std::reduce(heights.begin(), heights.end());

    columns_ = {all.left, all.right};
    rows_ = {all.top};
    for (int rank = 0; rank < std::ssize(heights); ++rank) {
        if (heights[rank] > 0) {
            rows_.push_back(rows_.back() + heights[rank]);
            holders_.push_back(rank);
        }
    }
}

std::optional<Point> Decomposition::placeOf(int rank) const {
    const auto found = std::ranges::lower_bound(holders_, rank);
    if (found == holders_.end() || *found != rank) {
        return std::nullopt;
    }
    const Index index = found - holders_.begin();
    return Point{index % counts().width, index / counts().width};
}

Region Decomposition::block(int rank) const {
    const std::optional<Point> place = placeOf(rank);
    return place ? Region{columns_[place->x], rows_[place->y], columns_[place->x + 1],
                          rows_[place->y + 1]}
                 : Region{};
}

Index Decomposition::leastThickness() const {
    std::optional<Index> least;
    for (const std::vector<Index>* starts : {&columns_, &rows_}) {
        for (std::size_t index = 1; index < starts->size() && starts->size() > 2; ++index) {
            const Index thickness = (*starts)[index] - (*starts)[index - 1];
            least = std::min(thickness, least.value_or(thickness));
        }
    }
    return least.value_or(0);
}

Index Decomposition::meanThickness() const {
    return counts().width == 1 && counts().height > 1 ? grid_.extent.height() / counts().height
                                                      : leastThickness();
}

std::vector<Decomposition::Neighbour> Decomposition::neighboursOf(int rank) const {
    const Size blocks = counts();
    const Point own = placeOf(rank).value_or(Point{});
    const Region directions{blocks.width > 1 ? -1 : 0, blocks.height > 1 ? -1 : 0,
                            blocks.width > 1 ? 2 : 1, blocks.height > 1 ? 2 : 1};
    std::vector<Neighbour> neighbours;
    for (Index down = directions.top; down < directions.bottom; ++down) {
        for (Index across = directions.left; across < directions.right; ++across) {
            const Point place = own + Point{across, down};
            const Point laps{floorDiv(place.x, blocks.width), floorDiv(place.y, blocks.height)};
            if (place != own && (laps == Point{} || grid_.joinsEdges())) {
                neighbours.push_back(
                    {holders_[floorMod(place.y, blocks.height) * blocks.width +
                              floorMod(place.x, blocks.width)],
                     {across, down},
                     {laps.x * grid_.extent.width(), laps.y * grid_.extent.height()}});
            }
        }
    }
    return neighbours;
}

} // namespace tessera
