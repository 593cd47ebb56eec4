#pragma once

#include "device/host/host_memory.h"
#include "kinds/automata/formats/cell_scan.h"
#include "kinds/automata/formats/pattern.h"
#include "model/simulation.h"

#include <filesystem>

namespace tessera {

struct ReadOptions {
    /// If not, the cells are read even if their rule is unknown, or lacks some of their states.
    bool needsRule = true;
    /// Of a snapshot: gives its box and no cells.
    bool headerOnly = false;
    /// If there is one, it gets the cells and the pattern has none.
    CellScan* scan = nullptr;
    Index availableBytes = availableHostMemory();
    /// If it cancels, reading throws Error.
    Progress progress;
};

/// The content decides the format. These throw InputError with "name:line:column: cause".
Pattern readPattern(std::string_view text, std::string_view name, const ReadOptions& options = {});
Pattern readPatternFile(const std::filesystem::path& path, const ReadOptions& options = {});

/// Whether the text starts like the name that Catagolue gives an object, such as "xq4_153".
bool looksLikeApgcode(std::string_view text);

} // namespace tessera
