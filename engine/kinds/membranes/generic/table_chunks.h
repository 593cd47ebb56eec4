#pragma once

// A table and its carpet as chunks. Snapshots hold these, as docs/snapshots.md lays them out.

#include "kinds/membranes/carpet.h"
#include "kinds/membranes/generic/column_table.h"

namespace tessera::membrane {

Index countChunks(const ColumnTable& table, const Carpet& carpet);
Chunk chunkOf(const ColumnTable& table, const Carpet& carpet, Index index);
/// Into a table and a carpet that start empty. Throws InputError if it does not suit the system.
void restoreFrom(const Chunk& chunk, Index index, const System& system, ColumnTable& table,
                 Carpet& carpet);

} // namespace tessera::membrane
