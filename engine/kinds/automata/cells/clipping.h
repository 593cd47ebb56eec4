#pragma once

#include "kinds/automata/cells/bitmap.h"

namespace tessera {

class GridSimulation;

/// A rectangle of cells that has been copied. A large one keeps only the pieces that have live
/// cells, so its cost follows its content.
class Clipping {
public:
    /// With no live cells yet.
    explicit Clipping(const Region& box = {}) : box_(box) {}
    explicit Clipping(Bitmap cells) : box_(cells.region()) { pieces_.push_back(std::move(cells)); }
    /// Throws as `add` does.
    Clipping(const GridSimulation& grid, const Region& box);

    const Region& box() const { return box_; }
    /// They lie within the box, and no cell is in two.
    const std::vector<Bitmap>& pieces() const { return pieces_; }
    Region liveBounds() const;
    Index bytes() const;

    /// Throws InputError once the pieces are too many to work on at once.
    void add(const Bitmap& piece);
    Clipping moved(Point offset) const;

private:
    Region box_;
    std::vector<Bitmap> pieces_;
    /// The cells of the pieces, and an allowance for each piece itself.
    double weight_ = 0;
};

/// Throws InputError for a region too large to hold as one bitmap while editing.
void requireHandySize(const Region& region);

} // namespace tessera
