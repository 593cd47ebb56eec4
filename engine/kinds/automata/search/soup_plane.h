#pragma once

#include "kinds/automata/search/soup_stepper.h"

#include <map>
#include <memory>

namespace tessera::search {

using CellList = std::vector<Point>;

/// An endless plane for one small pattern, whose cost follows what changes. A step of a few
/// generations skips whatever the last such step left as it was.
class SoupPlane : Pinned {
public:
    static constexpr Index kLongestStep = cpu_pass::kSoupHalo;

    explicit SoupPlane(SoupStepper stepper) : stepper_(std::move(stepper)) {}

    void clear();
    /// Turns dead cells on, and live ones off.
    void toggle(const CellList& cells, Point offset = {});

    void step(Index generations = kLongestStep, bool marks = false);
    /// By any number of generations.
    void advance(Index generations);
    /// Whether the last step changed nothing.
    bool isQuiet() const { return changed_.empty(); }
    /// The tiles that were stepped since `clear`.
    Index effort() const { return effort_; }

    Index population();
    /// Holds all that has lived since `clear`.
    const Region& reach() const { return reach_; }
    bool isEmpty(const Region& region) const;
    /// Lists the live cells of a region, in no order. Returns false at once if there are more.
    bool list(const Region& region, Index most, CellList& cells) const;
    /// The places where the last step changed only a patch that fits in this width and two bands.
    void findSmallChanges(Index widest, std::vector<Region>& patches) const;

    /// Visits the live cells of each group of marks that lie within two cells of each other, and
    /// wipes the marks.
    void takeClusters(const std::function<void(CellList&)>& visit);

private:
    using Lane = cpu_pass::Lane;

    /// A column's first band and the one after its last are copies, from the chunks above and
    /// below.
    struct Chunk {
        cpu_pass::SoupColumn words{};
        Point corner;
        /// West, east, north and south, if they have been made.
        std::array<Chunk*, 4> beside{};
        /// These have a bit for each band.
        Lane awake = 0;
        Lane changed = 0;
        Lane occupied = 0;
        Lane marked = 0;
        /// Negative if it must be counted.
        Index population = 0;
        bool isUsed = false;

        Lane& cellsAt(Index row) { return words.cells[row % kBandRows][1 + row / kBandRows]; }
        Lane& marksAt(Index row) { return words.marks[row % kBandRows][1 + row / kBandRows]; }
    };
    /// Marks of one row that are known to belong to a cluster.
    struct MarkedRun {
        Chunk* chunk;
        Index row;
        Lane marks;
    };

    static constexpr Index kBandRows = cpu_pass::kSoupHalo;
    static constexpr Index kChunkBands = 60;
    static constexpr Size kChunkSize{cpu_pass::kColumnWidth, kChunkBands* kBandRows};

    static Point cornerOver(Point cell);
    Chunk* findChunk(Point corner) const;
    Chunk& chunkAt(Point corner);
    Chunk& chunkBeside(Chunk& chunk, std::size_t side);
    void use(Chunk& chunk);

    /// Wakes these bands and those beside them.
    void wakeAround(Chunk& chunk, Lane bands);
    void wake(Chunk& chunk, Lane bands);
    void wakeAll();
    void noteChanged(Chunk& chunk, Lane bands, Lane west, Lane east);
    Index gatherTiles();
    /// Calls `visit(chunk, band, rows, columns)` for the bands that may have cells in a region,
    /// with masks of what lies in it, for as long as that returns true.
    template <class Visit> bool visitBands(const Region& region, const Visit& visit) const;

    void takeMarksNear(Chunk* chunk, Index row, Lane near);

    SoupStepper stepper_;
    std::map<std::pair<Index, Index>, std::unique_ptr<Chunk>> chunks_;
    /// Those that are not as `clear` left them.
    std::vector<Chunk*> used_;
    std::vector<Chunk*> awake_;
    std::vector<Chunk*> changed_;
    std::vector<cpu_pass::SoupTile> tiles_;
    std::vector<Chunk*> tileChunks_;
    /// What the last step was like. Another kind must not skip anything.
    std::pair<Index, bool> lastStep_{kLongestStep, false};
    Region reach_;
    Index effort_ = 0;
    std::vector<MarkedRun> runs_;
    CellList cluster_;
};

} // namespace tessera::search
