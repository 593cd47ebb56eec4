#pragma once

#include "kinds/membranes/generic/column_table.h"

namespace tessera::membrane {

/// A step of a flat system. No rule fired if it has halted. Throws CountOverflow, and InputError if
/// memory is short: the table then holds the same configuration as before.
Firings stepTable(const System& system, ColumnTable& table);

} // namespace tessera::membrane
