#include "kinds/automata/formats/pattern_cells.h"

#include "kinds/automata/quadtree/tree_cells.h"
#include "kinds/automata/quadtree/tree_measures.h"

namespace tessera {

PatternCells PatternCells::of(std::shared_ptr<const Quadtree> tree) {
    constexpr double kSmallArea = 1 << 22;
    const BigRegion live = liveBoundsOf(*tree);
    if (Lens{}.reaches(live) && Lens{}.covering(live).size().area() <= kSmallArea) {
        return {readCells(*tree, Lens{}.covering(live))};
    }
    return {{}, std::move(tree)};
}

BigRegion PatternCells::reach() const {
    return tree ? liveBoundsOf(*tree) : BigRegion::of(dense.liveBounds());
}

BigCount PatternCells::population() const {
    return tree ? populationOf(*tree) : dense.population();
}

State PatternCells::highestState() const {
    return tree ? highestStateOf(*tree) : dense.highestState();
}

Bitmap PatternCells::read(const Region& region) const {
    return tree ? readCells(*tree, region) : dense.cropped(region);
}

Clipping PatternCells::clipped(const Region& box) const {
    Clipping result(box);
    if (tree) {
        forEachSquare(*tree, box, {}, [&](const PlacedNode& placed, const Region& area) {
            Bitmap piece(area, tree->format().planes);
            drawNode(*tree, placed, piece);
            result.add(piece);
        });
    } else {
        result.add(dense.cropped(box.intersected(dense.region())));
    }
    return result;
}

PatternCells PatternCells::croppedTo(const Region& region) const {
    if (!tree) {
        const Bitmap inside = dense.cropped(region.intersected(dense.region()));
        return {inside.cropped(inside.liveBounds())};
    }
    auto inside = std::make_shared<Quadtree>(tree->format());
    copyTree(*tree, *inside);
    cropCells(*inside, region);
    return of(std::move(inside));
}

PatternCells PatternCells::converted(const std::function<Bitmap(Bitmap)>& convert, int states) && {
    if (!tree) {
        return {convert(std::move(dense))};
    }
    auto changed = std::make_shared<Quadtree>(
        Quadtree::Format{planesFor(states), tree->leafLevel(), tree->format().middleRow});
    copyTree(*tree, *changed, convert);
    return {{}, std::move(changed)};
}

} // namespace tessera
