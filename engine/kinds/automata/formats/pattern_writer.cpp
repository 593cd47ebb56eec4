#include "kinds/automata/formats/pattern_writer.h"

#include "kinds/automata/formats/grid_suffix.h"
#include "kinds/automata/formats/readers/pattern_input.h"
#include "kinds/automata/quadtree/tree_cells.h"
#include "kinds/automata/quadtree/tree_measures.h"
#include "kinds/automata/quadtree/tree_records.h"
#include "model/kind.h"

#include <fmt/format.h>

namespace tessera {
namespace {

constexpr std::array kPatternFormats{
    PatternFormat{"RLE", ".rle", kStateLimit, writeRle},
    PatternFormat{"Tessera snapshot", ".tessera", kStateLimit, nullptr},
    PatternFormat{"Macrocell", ".mc", kStateLimit, writeMacrocell},
    PatternFormat{"Plaintext", ".cells", 2, writePlaintext},
    PatternFormat{"Life 1.06", ".lif", 2, writeLife106},
    PatternFormat{"", ".life", 2, writeLife106},
    PatternFormat{"PNG", ".png", kStateLimit, writePngPattern}};

void writeSnapshot(const std::filesystem::path& path, const PatternSource& source) {
    Keys keys =
        keysOfRule(source.rule + source.gridSuffix, source.states.size(), source.definition);
    keys.push_back(keyOfBox(source.box));
    for (const std::string& comment : source.comments) {
        keys.emplace_back("comment", comment);
    }
    SnapshotWriter writer(path, automataKind().facts().snapshot, source.generation, keys);
    const RecordSink sink = std::bind_front(&SnapshotWriter::add, &writer);
    source.tree ? saveTree(*source.tree, sink)
                : saveCells(source.box, static_cast<int>(source.states.size()), source.read, sink);
    writer.commit();
}

/// A sparse pattern may be far too large for a format that lists its cells.
void requireWritable(const Quadtree& tree, const Region& box, const PatternFormat& format) {
    constexpr Index kMostListedCells = Index{1} << 32;
    constexpr double kMostSpeltCells = 0x1p34;
    if (format.write == writeMacrocell || format.write == nullptr) {
        return;
    }
    const bool spellsAll = format.write == writePlaintext || format.write == writePngPattern;
    const bool isTooLarge = populationOf(tree) > kMostListedCells ||
                            (spellsAll && box.size().area() > kMostSpeltCells) ||
                            (format.write != writeRle && !Lens{}.reaches(liveBoundsOf(tree)));
    if (isTooLarge) {
        throw InputError(fmt::format(
            "the pattern is too large, or too far out, for a {} file: use .mc or .tessera",
            format.extension));
    }
}

PatternSource describedBy(const Automaton& model) {
    return {.rule = model.name(), .definition = model.rule()->definition, .states = model.states()};
}

} // namespace

PatternSource sourceOf(const Automaton& model, const GridSimulation& simulation,
                       const std::vector<std::string>& comments) {
    PatternSource source = describedBy(model);
    source.gridSuffix = gridSuffix(model.grid());
    source.generation = simulation.generation();
    source.comments = comments;
    source.box = Lens{}.covering(simulation.reach());
    source.tree = simulation.isSparse() ? simulation.tree() : nullptr;
    source.read = [&simulation](const Region& region) { return simulation.read(region); };
    return source;
}

PatternSource sourceOf(const Pattern& pattern) {
    return {.rule = pattern.rule->name,
            .gridSuffix = pattern.grid ? gridSuffix(*pattern.grid) : "",
            .definition = pattern.rule->definition,
            .states = pattern.rule->states,
            .generation = pattern.generation,
            .comments = pattern.comments,
            .box = Lens{}.covering(pattern.cells.reach()),
            .read = [&pattern](const Region& region) { return pattern.cells.read(region); },
            .tree = pattern.cells.tree};
}

std::string PatternFormat::obstacleTo(int states) const {
    return states <= mostStates
               ? ""
               : fmt::format("a {} file holds only {} states, and the rule has {}: use .rle",
                             extension, mostStates, states);
}

std::span<const PatternFormat> patternFormats() {
    return kPatternFormats;
}

const PatternFormat* findFormat(const std::filesystem::path& path) {
    const std::string extension = lowerCase(path.extension().string());
    const auto* found = std::ranges::find(kPatternFormats, extension, &PatternFormat::extension);
    return found != kPatternFormats.end() ? found : nullptr;
}

const PatternFormat& formatOf(const std::filesystem::path& path) {
    if (const PatternFormat* format = findFormat(path)) {
        return *format;
    }
    throw InputError(fmt::format("{} must end in .rle, .tessera, .mc, .cells, .lif or .png",
                                 inQuotes(path.filename().string())));
}

void savePattern(const std::filesystem::path& path, PatternSource source,
                 const Progress& progress) {
    const PatternFormat& format =
        findFormat(path) != nullptr ? formatOf(path) : kPatternFormats.front();
    if (const std::string obstacle = format.obstacleTo(static_cast<int>(source.states.size()));
        !obstacle.empty()) {
        throw InputError(obstacle);
    }
    if (source.tree) {
        requireWritable(*source.tree, source.box, format);
    }
    double done = 0;
    source.read = [&, read = std::move(source.read)](const Region& region) {
        if (progress && progress(std::min(done / std::max(1.0, source.box.size().area()), 1.0))) {
            throw Cancelled();
        }
        done += region.intersected(source.box).size().area();
        return read(region);
    };
    if (format.write == nullptr) {
        return writeSnapshot(path, source);
    }
    AtomicFile file(path);
    format.write(source, [&](std::string_view bytes) {
        file.write(source.tree && progress && progress(0) ? throw Cancelled() : bytes);
    });
    file.commit();
}

Keys keysOfRule(const std::string& ruleOnGrid, std::size_t states, const std::string& definition) {
    return {{"rule", ruleOnGrid}, {"states", std::to_string(states)}, {"definition", definition}};
}

Keys::value_type keyOfBox(const Region& box) {
    return {"box", fmt::format("{} {} {} {}", box.left, box.top, box.right, box.bottom)};
}

std::string rleText(const Clipping& cells, const Automaton& model) {
    const auto tree =
        std::make_shared<Quadtree>(Quadtree::Format{planesFor(model.rule()->stateCount()), 4});
    for (const Bitmap& piece : cells.pieces()) {
        writeCells(*tree, piece);
    }
    PatternSource source = describedBy(model);
    source.box = cells.box();
    source.tree = tree;
    std::string text;
    writeRle(source, [&](std::string_view bytes) { text += bytes; });
    return text;
}

std::string settingsProse(const PatternSource& source) {
    return fmt::format("CXRLE Pos={},{} Gen={} Rule={}{}", source.box.left, source.box.top,
                       source.generation.digits(), source.rule, source.gridSuffix);
}

std::string proseLines(const PatternSource& source, std::string_view marker) {
    std::string text;
    for (const std::string& comment : source.comments) {
        const std::string prose = proseOf(comment);
        // A comment that only looks like a setting must not become one.
        text += fmt::format("{}{}{}\n", marker, prose.starts_with("CXR") ? " " : "", prose);
    }
    PatternInput definition(bytesOf(source.definition), "");
    while (const auto line = definition.nextLine()) {
        text += fmt::format("{}CXRULE|{}\n", marker, *line);
    }
    return text;
}

} // namespace tessera
