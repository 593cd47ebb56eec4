#include "kinds/automata/cells/grid_simulation.h"

#include "kinds/automata/quadtree/tree_cells.h"
#include "kinds/automata/quadtree/tree_measures.h"
#include "kinds/automata/quadtree/tree_records.h"

namespace tessera {

namespace {

std::vector<Index> placeOf(const Region& region) {
    return {region.left, region.top, region.right, region.bottom};
}

Region regionAt(const Record& record) {
    requireUndamaged(record.place.size() == 4);
    return {record.place[0], record.place[1], record.place[2], record.place[3]};
}

} // namespace

void GridSimulation::write(const Bitmap& cells) {
    if (1 << cells.planes() > stateCount_) {
        writeCells(cells.limitedTo(static_cast<State>(stateCount_ - 1)));
    } else {
        writeCells(cells);
    }
}

void GridSimulation::fill(const Region& region, Soup soup) {
    soup.highestState = std::clamp(soup.highestState, 1, stateCount_ - 1);
    fillCells(region, soup);
}

Index GridSimulation::advanceInner(GridSimulation& inner, Index steps, const Interrupt& interrupt) {
    const Timings before = inner.timings();
    const Work workBefore = inner.work();
    inner.setGeneration(clock());
    // Stopping after each portion keeps this generation true to the cells.
    const Interrupt portionDone = [&] { return inner.clock() != clock() || interrupt(); };
    const Index made = inner.advance(steps, portionDone).steps.clamped();
    ownTimings().evolve += inner.timings().evolve - before.evolve;
    ownTimings().halo += inner.timings().halo - before.halo;
    addWork(inner.work() - workBefore);
    return made;
}

void GridSimulation::keepOnly(const Region& region) {
    const Region all = extent();
    for (const Region& outside : {Region{all.left, all.top, all.right, region.top},
                                  Region{all.left, region.bottom, all.right, all.bottom},
                                  Region{all.left, region.top, region.left, region.bottom},
                                  Region{region.right, region.top, all.right, region.bottom}}) {
        if (const Region held = outside.intersected(all); !held.empty()) {
            fill(held, {.density = 0});
        }
    }
}

void GridSimulation::forEachOccupied(const Region& within,
                                     const std::function<void(const Region&)>& visit) const {
    for (const Region& piece : occupied()) {
        if (const Region part = piece.intersected(within); !part.empty()) {
            visit(part);
        }
    }
}

CellBuffer GridSimulation::makeBuffer(Index words, Residence /*residence*/) const {
    const int planes = planesFor(stateCount_);
    const auto memory = std::make_shared<std::vector<CellWord>>(planes * words);
    return {planes, {memory, memory->data()}};
}

void GridSimulation::pack(const CellTarget& cells) const {
    std::ranges::copy(read(cells.region).words(), cells.words);
}

void GridSimulation::unpack(const CellSource& cells, Point offset) {
    Bitmap moved(cells.region.moved(offset).intersected(extent()), cells.planes);
    moved.update(moved.region(), [&](CellWord, Index word, Index y, int plane) {
        return cells.cellsFrom(Point{word * kWordCells, y} - offset, plane);
    });
    writeCells(moved);
}

Summary GridSimulation::summary() const {
    const Census counted = census();
    const Size held = isSparse() ? counted.bounds.size() : extent().size();
    return {.values = {{"population", counted.population}},
            .content = counted.bounds,
            .reach = grid_.grows() ? std::optional(BigRegion::of(counted.bounds)) : std::nullopt,
            .checksum = counted.checksum,
            .sides = {held.width, held.height}};
}

std::shared_ptr<const Quadtree> GridSimulation::tree() const {
    auto tree = std::make_shared<Quadtree>(Quadtree::Format{planesFor(stateCount_), 4});
    for (const Region& piece : occupied()) {
        tessera::writeCells(*tree, read(piece));
    }
    return tree;
}

void GridSimulation::plant(const Quadtree& tree) {
    const BigRegion live = liveBoundsOf(tree);
    if (!Lens{}.reaches(live)) {
        throw MemoryError(
            "the pattern reaches past 2^48 cells from the origin, where only hash can run it");
    }
    reserve(Lens{}.covering(live));
    forEachSquare(tree, bounds(), {}, [&](const PlacedNode& placed, const Region& area) {
        Bitmap cells(area, tree.format().planes);
        drawNode(tree, placed, cells);
        write(cells);
    });
}

Sight GridSimulation::sightAt(const FieldView& /*view*/, std::optional<Point> point) const {
    return point ? Sight{.value = read(Region::at(*point, {1, 1})).get(*point)} : Sight{};
}

void GridSimulation::save(const RecordSink& sink) const {
    // A small pattern is saved in the form that every release can open.
    constexpr double kSmallArea = 1 << 24;
    const BigRegion all = reach();
    const Region live = Lens{}.covering(all);
    if (isSparse() && (!Lens{}.reaches(all) || live.size().area() > kSmallArea)) {
        return saveTree(*tree(), sink);
    }
    sink({Record::Type::Bounds, placeOf(live)});
    saveCells(live, stateCount_, std::bind_front(&GridSimulation::read, this), sink);
}

void GridSimulation::restore(const Record& record) {
    if (record.type == Record::Type::Bounds) {
        reserve(regionAt(record));
    } else if (record.type == Record::Type::Nodes) {
        restorer_ = restorer_ ? restorer_ : std::make_shared<TreeRestorer>();
        if (const std::unique_ptr<Quadtree> tree = restorer_->take(record)) {
            plant(*tree);
        }
    } else {
        writeCells(cellsOf(record, stateCount_, bounds()));
    }
}

void saveCells(const Region& box, int states, const std::function<Bitmap(const Region&)>& read,
               const RecordSink& sink) {
    for (const Region& piece : piecesOf(box)) {
        Bitmap cells = read(piece);
        if (std::ranges::any_of(cells.words(), std::identity())) {
            cells.addPlanes(planesFor(states));
            sink({Record::Type::Bits, placeOf(piece), rawBytesOf(cells.words())});
        }
    }
}

Bitmap cellsOf(const Record& record, int states, const Region& bounds) {
    const Region region = regionAt(record);
    requireUndamaged(!region.empty() && bounds.contains(region) &&
                     stateBytes(region, states) == static_cast<double>(record.bytes.size()));
    Bitmap cells(region, planesFor(states));
    record.bytes.copy(reinterpret_cast<char*>(cells.words().data()), record.bytes.size());
    return cells;
}

Index wordsToCopy(const Region& region) {
    // A piece that starts within a word touches one more.
    return std::min(wordsIn(region), kPieceWords + 1);
}

void copyCells(const GridSimulation& from, const Region& region, const CellBuffer& through,
               GridSimulation& to, Point offset) {
    for (const Region& piece : piecesOf(region)) {
        from.pack(through.target(piece));
        if (!through.onDevice) {
            from.awaitTransfers();
        }
        to.unpack(through.source(piece), offset);
        if (!through.onDevice) {
            to.awaitTransfers();
        }
    }
}

} // namespace tessera
