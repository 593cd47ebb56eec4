#pragma once

#include "kinds/membranes/carpet.h"
#include "kinds/membranes/kernels/table_kernels.h"
#include "kinds/membranes/view.h"

namespace tessera::membrane {

struct Column {
    Index symbol;
    Index slot;
    /// Over all rows.
    Total total;
};

/// A column's counts, on the host.
struct ColumnCounts {
    std::vector<Word> words;
    bool wide;

    Count operator[](Index row) const {
        return static_cast<Count>(wide ? words[row] : Narrow::at(words[row / 8], row % 8));
    }
};

/// A configuration with a column for each symbol that is present, and a row for each membrane but
/// the outer ones. Counts take a byte until one passes 127, and eight from then on.
struct ColumnTable {
    Launcher* launcher = nullptr;
    Configuration outer;
    Index rows = 0;
    bool wide = false;
    /// By symbol.
    std::vector<Column> columns;
    /// One for each row, unless the system is flat.
    std::vector<Index> parents;
    /// There is room for so many columns. A step writes to those that are free.
    Index slots = 0;
    WordMemory memory;

    static ColumnTable of(const System& system, const Configuration& configuration,
                          Launcher& launcher);
    /// For `slots` and `rows`. Throws InputError.
    void allocate();

    Index words() const { return wide ? rows : ceilDiv(rows, Narrow::kCounts); }
    Sheet sheet() const { return {memory.get(), pitchFor(words())}; }
    ColumnCounts countsIn(Index slot) const {
        return {launcher->read(sheet()[slot], words()), wide};
    }
    View view(const System& system) const;

    struct Layout {
        Index rows;
        /// The old row for each new one. Empty keeps the order, and starts again at the end.
        std::vector<Index> sources;
        bool wide;
        Index slots;
    };
    /// A new table with copies of these columns, whose totals it keeps.
    ColumnTable gathered(std::vector<Column> kept, const Layout& layout) const;
};

/// A step of a flat system. No rule fired if it has halted. Throws CountOverflow, and InputError if
/// memory is short: the table then holds the same configuration as before.
Firings stepTable(const System& system, ColumnTable& table);

// A table and its carpet as chunks. Snapshots hold these, as docs/snapshots.md lays them out.

Index countChunks(const ColumnTable& table, const Carpet& carpet);
Chunk chunkOf(const ColumnTable& table, const Carpet& carpet, Index index);
/// Into a table and a carpet that start empty. Throws InputError if it does not suit the system.
void restoreFrom(const Chunk& chunk, Index index, const System& system, ColumnTable& table,
                 Carpet& carpet);

} // namespace tessera::membrane
