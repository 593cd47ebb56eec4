#include "kinds/automata/editing/edit.h"
#include "base/text.h"
#include "kinds/automata/cells/share_counter.h"

namespace tessera {
namespace {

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

void pasteInto(GridSimulation& grid, const Clipping& cells, PasteMode mode) {
    makeRoomFor(grid, cells.liveBounds());
    if (mode == PasteMode::Copy) {
        clearCells(grid, cells.box());
    }
    const auto highest = static_cast<State>(grid.stateCount() - 1);
    for (const Bitmap& part : cells.pieces()) {
        for (const Region& piece : piecesOf(part.region().intersected(grid.extent()))) {
            const Bitmap pasted = part.cropped(piece).limitedTo(highest);
            if (mode == PasteMode::Xor) {
                grid.write(exclusiveOr(grid.read(piece), pasted, highest));
            } else {
                Bitmap result = grid.read(piece);
                layLiveCells(result, pasted);
                grid.write(result);
            }
        }
    }
}

void paintEachPart(GridSimulation& grid, const Shape& shape, State state) {
    for (const Region& part : state > 1 ? shape : Shape()) {
        requireHandySize(part);
    }
    for (const Region& part : shape) {
        Bitmap cells(state > 1 ? part : Region{});
        cells.fill(part, state);
        state > 1 ? grid.write(cells) : grid.fill(part, {.density = static_cast<double>(state)});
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

Edit liftEdit(const Region& from, const Region& to,
              std::function<Clipping(const Clipping&)> carry) {
    return gridEdit(from.united(to), [from, carry = std::move(carry)](GridSimulation& grid) {
        const Clipping carried = carry(Clipping(grid, from));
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

Edit paintEdit(Shape shape, State state) {
    const Region bounds = boundsOf(shape);
    const auto bytes = static_cast<Index>(shape.capacity() * sizeof(Region));
    return gridEdit(
        bounds,
        [shape = std::move(shape), bounds, state](GridSimulation& grid) {
            if (state != 0) {
                makeRoomFor(grid, bounds);
            }
            // A long stroke on a sparse grid crosses little of its bounding box.
            if (grid.isSparse() && bounds.size().area() > 64 * kMostCellsKept) {
                return paintEachPart(grid, shape, state);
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

Edit pasteEdit(Clipping cells, PasteMode mode) {
    const auto shared = std::make_shared<const Clipping>(std::move(cells));
    return gridEdit(
        shared->box(), [shared, mode](GridSimulation& grid) { pasteInto(grid, *shared, mode); },
        shared->bytes());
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
    return gridEdit(bounds, [kept](GridSimulation& grid) { grid.keepOnly(kept); });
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
                    [offset](const Clipping& cells) { return cells.moved(offset); });
}

Edit transformEdit(const Region& region, Transform transform) {
    return liftEdit(region, transformed(region, transform),
                    [transform](const Clipping& cells) { return transformed(cells, transform); });
}

Edit tileEdit(const Region& region, const Clipping& tile) {
    requireHandySize(region);
    requireHandySize(tile.box());
    Bitmap cells(tile.box());
    for (const Bitmap& piece : tile.pieces()) {
        addLiveCells(cells, piece);
    }
    cells = cells.moved(region.origin() - tile.box().origin())
                .cropped(region.intersected(Region::at(region.origin(), tile.box().size())));
    const auto fill = [region, first = cells](GridSimulation& grid) {
        // Doubling takes few copies, however small the tile.
        Bitmap tiled = first;
        while (tiled.region() != region) {
            const Region done = tiled.region();
            const Bitmap copy = tiled.moved(done.right < region.right ? Point{done.width(), 0}
                                                                      : Point{0, done.height()});
            tiled = tiled.cropped(done.united(copy.region()).intersected(region));
            tiled.paste(copy);
        }
        pasteInto(grid, Clipping(std::move(tiled)), PasteMode::Copy);
    };
    return gridEdit(region, fill, std::ssize(std::as_bytes(cells.words())));
}

Edit symmetricSoupEdit(const Region& region, const Soup& soup, Symmetry::Kind kind) {
    constexpr Size kLargest{4096, 4096};
    const Symmetry symmetry = Symmetry::about(kind, region);
    if (kind == Symmetry::Kind::None) {
        return soupEdit(region, soup);
    }
    if (region.size().area() > kLargest.area()) {
        throw InputError("a symmetric fill covers at most " + formatSize(kLargest) + " cells");
    }
    if (symmetry.turnsQuarters() && region.width() != region.height()) {
        throw InputError("this symmetry needs a square selection: hold Shift while you drag");
    }
    return gridEdit(region, [=](GridSimulation& grid) {
        const Bitmap drawn = soupIn(region, soup);
        Bitmap cells(region);
        for (Index y = region.top; y < region.bottom; ++y) {
            for (Index x = region.left; x < region.right; ++x) {
                if (const State state = drawn.get(symmetry.firstImageOf({x, y})); state != 0) {
                    cells.set({x, y}, state);
                }
            }
        }
        pasteInto(grid, Clipping(std::move(cells)), PasteMode::Copy);
    });
}

} // namespace tessera
