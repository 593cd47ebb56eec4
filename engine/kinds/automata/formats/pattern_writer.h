#pragma once

#include "kinds/automata/cells/grid_simulation.h"
#include "kinds/automata/formats/pattern.h"

#include <filesystem>

namespace tessera {

/// A state to save, whose cells are read a piece at a time.
struct PatternSource {
    /// Without the grid.
    std::string rule;
    std::string gridSuffix;
    /// See Model::definition.
    std::string definition;
    std::vector<StateStyle> states;
    Index generation = 0;
    std::vector<std::string> comments;
    /// Holds every live cell.
    Region box;
    std::function<Bitmap(const Region&)> read;
};

/// The source refers to the simulation or the pattern, which must outlive it.
PatternSource sourceOf(const Model& model, const GridSimulation& simulation,
                       const std::vector<std::string>& comments);
PatternSource sourceOf(const Pattern& pattern);

/// Takes a file's bytes, in order.
using ByteSink = std::function<void(std::string_view)>;

struct PatternFormat {
    std::string_view name;
    /// In lower case, with the dot.
    std::string_view extension;
    int mostStates;
    void (*write)(const PatternSource&, const ByteSink&);

    /// Throws InputError if it cannot hold that many.
    void requireStates(int states) const;
};

/// Those that can be written. RLE is the first.
std::span<const PatternFormat> patternFormats();
/// By the extension. Null if that is no format's.
const PatternFormat* findFormat(const std::filesystem::path& path);
/// The same, but it throws InputError.
const PatternFormat& formatOf(const std::filesystem::path& path);

/// Atomically, in the format of the extension or else as RLE. Returns false, leaving any old file
/// as it was, if `progress` cancels.
bool savePattern(const std::filesystem::path& path, PatternSource source,
                 const Progress& progress = {});

/// For the clipboard: the bitmap's whole rectangle, with no grid.
std::string rleText(const Bitmap& cells, const Model& model);

} // namespace tessera
