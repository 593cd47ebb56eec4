#pragma once

#include "device/host/host_memory.h"
#include "kinds/automata/formats/pattern.h"
#include "model/kind.h"

#include <filesystem>
#include <functional>

namespace tessera {

/// Takes a file's cells as they are read, so that they are never all in memory. Where they belong
/// is known only at the end, so a file is scanned once to learn that, and again for its cells.
struct CellScan {
    /// Receives pieces of a few megabytes, which may overlap: only live cells count. May be unset.
    std::function<void(const Bitmap&)> take;

    /// The live cells' bounds in the pieces' coordinates, and the offset to their true place.
    Region bounds;
    Point offset;
    State highestState = 0;
    /// False if the cells must be cropped or translated, which only reading them whole does.
    bool faithful = true;

    void add(const Bitmap& piece) {
        bounds = bounds.united(piece.liveBounds());
        highestState = std::max(highestState, piece.highestState());
        if (take) {
            take(piece);
        }
    }
};

struct ReadOptions {
    /// When false, the cells are read even if their rule is unknown or lacks some of their states.
    bool needsRule = true;
    /// Of a snapshot: gives its box and no cells.
    bool headerOnly = false;
    /// When set, the scan receives the cells and the returned pattern has none.
    CellScan* scan = nullptr;
    Index availableBytes = availableHostMemory();
};

/// The content decides the format. These throw InputError with "name:line:column: cause".
Pattern readPattern(std::string_view text, std::string_view name, const ReadOptions& options = {});
Pattern readPattern(const Source& source, const ReadOptions& options = {});
/// See `openSource`. It refuses a model of another kind.
Pattern loadPattern(const std::string& fileOrName, const ReadOptions& options = {});
/// Whether the start of a file looks like any format of patterns.
Kind::Likeness likenessToPattern(std::string_view start);

/// Whether the text starts like the name that Catagolue gives an object, such as "xq4_153".
bool looksLikeApgcode(std::string_view text);

} // namespace tessera
