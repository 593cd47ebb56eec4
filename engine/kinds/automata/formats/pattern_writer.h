#pragma once

#include "base/byte_source.h"
#include "kinds/automata/automaton.h"
#include "kinds/automata/formats/pattern.h"
#include "kinds/automata/quadtree/tree_runs.h"

#include <filesystem>

namespace tessera {

/// A state to save, whose cells are read a piece at a time.
struct PatternSource {
    /// Without the grid.
    std::string rule;
    std::string gridSuffix;
    /// What a file must carry, besides the name, to run elsewhere. Usually nothing.
    std::string definition;
    std::vector<StateStyle> states;
    BigCount generation;
    std::vector<std::string> comments;
    /// Holds every live cell.
    Region box;
    std::function<Bitmap(const Region&)> read;
    /// Set for a sparse pattern, whose box may be far too large to read, or may not hold it all.
    std::shared_ptr<const Quadtree> tree;
};

/// Calls `visit(x, y, length, state)` for runs of live cells, in reading order. One may continue
/// the last. The box must hold every cell.
template <class Visit> void forEachRun(const PatternSource& source, const Visit& visit) {
    if (source.tree) {
        return TreeRuns<Index>(*source.tree, visit).run();
    }
    for (const Region& piece : piecesOf(source.box)) {
        source.read(piece).forEachRun([&](Point start, Index length, State state) {
            visit(start.x, start.y, length, state);
        });
    }
}

/// The source refers to the simulation or the pattern, which must outlive it.
PatternSource sourceOf(const Automaton& model, const GridSimulation& simulation,
                       const std::vector<std::string>& comments);
PatternSource sourceOf(const Pattern& pattern);

struct PatternFormat {
    std::string_view name;
    /// In lower case, with the dot.
    std::string_view extension;
    int mostStates;
    /// Null for .tessera, which is written by the writer that all kinds share.
    void (*write)(const PatternSource&, const ByteSink&);

    /// Why the format cannot hold this many states. Empty if it can.
    std::string obstacleTo(int states) const;
};

/// The formats that can be written, RLE first. One with no name is a second spelling.
std::span<const PatternFormat> patternFormats();
/// By the extension. Null if that is no format's.
const PatternFormat* findFormat(const std::filesystem::path& path);
/// Like `findFormat`, but throws InputError if the extension is unknown.
const PatternFormat& formatOf(const std::filesystem::path& path);

/// Atomically, in the format of the extension or else as RLE. If `progress` cancels, it throws
/// Cancelled.
void savePattern(const std::filesystem::path& path, PatternSource source,
                 const Progress& progress = {});

// The lines of a snapshot's header.
Keys keysOfRule(const std::string& ruleOnGrid, std::size_t states, const std::string& definition);
Keys::value_type keyOfBox(const Region& box);

/// For the clipboard: the whole rectangle, with no grid.
std::string rleText(const Clipping& cells, const Automaton& model);

void writeRle(const PatternSource& source, const ByteSink& sink);
void writePlaintext(const PatternSource& source, const ByteSink& sink);
void writeLife106(const PatternSource& source, const ByteSink& sink);
void writeMacrocell(const PatternSource& source, const ByteSink& sink);
void writePngPattern(const PatternSource& source, const ByteSink& sink);

/// "CXRLE Pos=-1,-1 Gen=0 Rule=B3/S23", for a format that has no place for these.
std::string settingsProse(const PatternSource& source);
/// The comments and the rule's definition, as PatternDraft::addProse reads them. Each line starts
/// with the marker.
std::string proseLines(const PatternSource& source, std::string_view marker);

} // namespace tessera
