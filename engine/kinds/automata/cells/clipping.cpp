#include "kinds/automata/cells/clipping.h"

#include "base/text.h"
#include "kinds/automata/cells/grid_simulation.h"

#include <fmt/format.h>

namespace tessera {
namespace {

constexpr Size kHandySize{16384, 16384};

} // namespace

Clipping::Clipping(const GridSimulation& grid, const Region& box) : box_(box) {
    constexpr double kReadAtOnce = 1 << 22;
    if (box.size().area() <= kReadAtOnce) {
        add(grid.read(box));
    } else {
        grid.forEachOccupied(box, [&](const Region& piece) { add(grid.read(piece)); });
    }
}

Region Clipping::liveBounds() const {
    Region live;
    for (const Bitmap& piece : pieces_) {
        live = live.united(piece.liveBounds());
    }
    return live;
}

Index Clipping::bytes() const {
    Index total = 0;
    for (const Bitmap& piece : pieces_) {
        total += static_cast<Index>(sizeof piece + piece.words().size_bytes());
    }
    return total;
}

void Clipping::add(const Bitmap& piece) {
    constexpr double kPieceWeight = 1024;
    constexpr double kMostWeight = 0x1p31;
    const Region live = piece.liveBounds();
    if (live.empty()) {
        return;
    }
    weight_ += live.size().area() + kPieceWeight;
    if (weight_ > kMostWeight) {
        throw InputError("there are too many live cells to work on at once: the limit is an area "
                         "of 46000x46000, or two million scattered objects");
    }
    pieces_.push_back(piece.cropped(live));
}

Clipping Clipping::moved(Point offset) const {
    Clipping result(box_.moved(offset));
    result.weight_ = weight_;
    for (const Bitmap& piece : pieces_) {
        result.pieces_.push_back(piece.moved(offset));
    }
    return result;
}

void requireHandySize(const Region& region) {
    if (region.size().area() > kHandySize.area()) {
        throw InputError(fmt::format("{} cells are too many to work on at once: the limit is {}",
                                     formatSize(region.size()), formatSize(kHandySize)));
    }
}

} // namespace tessera
