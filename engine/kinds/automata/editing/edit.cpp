#include "kinds/automata/editing/edit.h"

#include "base/text.h"

#include <fmt/format.h>

namespace tessera {
namespace {

constexpr Size kHandySize{16384, 16384};

void clearCells(GridSimulation& grid, const Region& region) {
    if (const Region held = region.intersected(grid.extent()); !held.empty()) {
        grid.fill(held, {.density = 0});
    }
}

/// Before anything changes, so that a refusal for memory loses nothing.
void makeRoomFor(GridSimulation& grid, const Region& live) {
    if (const Region inside = live.intersected(grid.bounds()); !inside.empty()) {
        grid.reserve(inside);
    }
}

/// Replaces each cell of `onto` that is live in `cells`.
void layLiveCells(Bitmap& onto, const Bitmap& cells) {
    onto.addPlanes(cells.planes());
    onto.update(onto.region(), [&](CellWord old, Index word, Index y, int plane) {
        return blend(old, cells.word(word, y, plane), cells.cellsOtherThan(word, y));
    });
}

/// States combine bit by bit. A cell stays as it was if the rule lacks the result.
Bitmap exclusiveOr(const Bitmap& old, const Bitmap& cells, State highest) {
    Bitmap mixed(old.region(), planesFor(highest + 1));
    mixed.update(old.region(), [&](CellWord, Index word, Index y, int plane) {
        return old.word(word, y, plane) ^ cells.word(word, y, plane);
    });
    Bitmap result = mixed.limitedTo(highest);
    Bitmap lacking(old.region());
    for (int plane = 0; plane < mixed.planes(); ++plane) {
        lacking.update(old.region(), [&](CellWord bits, Index word, Index y, int) {
            return bits | (mixed.word(word, y, plane) ^ result.word(word, y, plane));
        });
    }
    result.update(old.region(), [&](CellWord bits, Index word, Index y, int plane) {
        return blend(bits, old.word(word, y, plane), lacking.word(word, y, 0));
    });
    return result;
}

void pasteInto(GridSimulation& grid, const Bitmap& cells, PasteMode mode) {
    makeRoomFor(grid, cells.liveBounds());
    const auto highest = static_cast<State>(grid.stateCount() - 1);
    for (const Region& piece : piecesOf(cells.region().intersected(grid.extent()))) {
        const Bitmap pasted = cells.cropped(piece).limitedTo(highest);
        if (mode == PasteMode::Copy) {
            grid.write(pasted);
        } else if (mode == PasteMode::Xor) {
            grid.write(exclusiveOr(grid.read(piece), pasted, highest));
        } else {
            Bitmap result = grid.read(piece);
            layLiveCells(result, pasted);
            grid.write(result);
        }
    }
}

/// Nothing outside the region changes.
Edit gridEdit(const Region& region, std::function<void(GridSimulation&)> change, Index bytes = 0) {
    const auto apply = [region, change = std::move(change)](Simulation& simulation) {
        auto& grid = simulation.expect<GridSimulation>();
        const Region touched = region.intersected(grid.bounds());
        if (touched.empty()) {
            return Edit::Outcome{.changed = false};
        }
        if (touched.size().area() > kMostCellsKept) {
            change(grid);
            return Edit::Outcome{};
        }
        return applyReversibly([&] { change(grid); }, [&] { return grid.read(touched); },
                               [](Simulation& changed, const Bitmap& old) {
                                   changed.expect<GridSimulation>().write(old);
                               },
                               static_cast<Index>(stateBytes(touched, grid.stateCount())));
    };
    return {apply, bytes};
}

Edit liftEdit(const Region& from, const Region& to, std::function<Bitmap(const Bitmap&)> carry) {
    return gridEdit(from.united(to), [from, carry = std::move(carry)](GridSimulation& grid) {
        requireHandySize(from);
        const Bitmap carried = carry(grid.read(from));
        const Region live = carried.liveBounds();
        if (!grid.bounds().contains(live)) {
            throw InputError("some of the selected cells would fall off the grid");
        }
        makeRoomFor(grid, live);
        clearCells(grid, from);
        pasteInto(grid, carried, PasteMode::Or);
    });
}

} // namespace

void requireHandySize(const Region& region) {
    if (region.size().area() > kHandySize.area()) {
        throw InputError(fmt::format("{} cells are too many to work on at once: the limit is {}",
                                     formatSize(region.size()), formatSize(kHandySize)));
    }
}

Edit paintEdit(Shape shape, State state) {
    const Region bounds = boundsOf(shape);
    const auto bytes = static_cast<Index>(shape.capacity() * sizeof(Region));
    return gridEdit(
        bounds,
        [shape = std::move(shape), bounds, state](GridSimulation& grid) {
            if (state != 0) {
                makeRoomFor(grid, bounds);
            }
            for (const Region& piece : piecesOf(bounds.intersected(grid.extent()))) {
                Region touched;
                for (const Region& part : shape) {
                    touched = touched.united(part.intersected(piece));
                }
                Bitmap cells = grid.read(touched);
                for (const Region& part : shape) {
                    cells.fill(part, state);
                }
                grid.write(cells);
            }
        },
        bytes);
}

Edit pasteEdit(Bitmap cells, PasteMode mode) {
    const auto shared = std::make_shared<const Bitmap>(std::move(cells));
    return gridEdit(
        shared->region(), [shared, mode](GridSimulation& grid) { pasteInto(grid, *shared, mode); },
        static_cast<Index>(shared->words().size_bytes()));
}

Edit soupEdit(const Region& region, const Soup& soup) {
    return gridEdit(region, [region, soup](GridSimulation& grid) {
        if (soup.density > 0) {
            makeRoomFor(grid, region);
            grid.fill(region.intersected(grid.bounds()), soup);
        } else {
            clearCells(grid, region);
        }
    });
}

Edit clearOutsideEdit(const Region& kept, const Region& bounds) {
    return gridEdit(bounds, [kept, bounds](GridSimulation& grid) {
        clearCells(grid, {bounds.left, bounds.top, bounds.right, kept.top});
        clearCells(grid, {bounds.left, kept.bottom, bounds.right, bounds.bottom});
        clearCells(grid, {bounds.left, kept.top, kept.left, kept.bottom});
        clearCells(grid, {kept.right, kept.top, bounds.right, kept.bottom});
    });
}

Edit floodEdit(Point start, State state, const Region& limit) {
    return gridEdit(limit, [start, state, limit](GridSimulation& grid) {
        const Region area = limit.intersected(grid.bounds());
        requireHandySize(area);
        Bitmap cells = grid.read(area);
        const Region filled = floodFill(cells, start, state);
        makeRoomFor(grid, filled);
        grid.write(cells.cropped(filled));
    });
}

Edit moveEdit(const Region& region, Point offset) {
    return liftEdit(region, region.moved(offset),
                    [offset](const Bitmap& cells) { return cells.moved(offset); });
}

Edit transformEdit(const Region& region, Transform transform) {
    return liftEdit(region, transformed(region, transform),
                    [transform](const Bitmap& cells) { return transformed(cells, transform); });
}

} // namespace tessera
