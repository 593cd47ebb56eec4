#include "base/errors.h"
#include "base/files.h"
#include "base/text.h"
#include "kinds/automata/formats/format_writers.h"
#include "kinds/automata/formats/grid_suffix.h"
#include "kinds/automata/formats/pattern_input.h"

#include <fmt/format.h>

namespace tessera {
namespace {

constexpr std::array kPatternFormats{
    PatternFormat{"RLE", ".rle", kStateLimit, writeRle},
    PatternFormat{"Tessera snapshot", ".tessera", kStateLimit, writeSnapshot},
    PatternFormat{"Macrocell", ".mc", kStateLimit, writeMacrocell},
    PatternFormat{"Plaintext", ".cells", 2, writePlaintext},
    PatternFormat{"Life 1.06", ".lif", 2, writeLife106},
    PatternFormat{"PNG", ".png", kStateLimit, writePngPattern}};

/// Unwinds a writer whose caller has cancelled.
struct SavingCancelled : std::exception {};

PatternSource describedBy(const Model& model) {
    return {.rule = model.name(), .definition = model.definition(), .states = model.states()};
}

} // namespace

PatternSource sourceOf(const Model& model, const GridSimulation& simulation,
                       const std::vector<std::string>& comments) {
    PatternSource source = describedBy(model);
    source.gridSuffix = gridSuffix(model.grid());
    source.generation = simulation.generation();
    source.comments = comments;
    source.box = simulation.census().bounds;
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
            .box = pattern.cells.region(),
            .read = [&pattern](const Region& region) { return pattern.cells.cropped(region); }};
}

void PatternFormat::requireStates(int states) const {
    if (states > mostStates) {
        throw InputError(
            fmt::format("a {} file holds only {} states, and the rule has {}: use .rle", extension,
                        mostStates, states));
    }
}

std::span<const PatternFormat> patternFormats() {
    return kPatternFormats;
}

const PatternFormat* findFormat(const std::filesystem::path& path) {
    const std::string extension = lowerCase(path.extension().string());
    const auto* found = std::ranges::find(
        kPatternFormats, extension == ".life" ? ".lif" : extension, &PatternFormat::extension);
    return found != kPatternFormats.end() ? found : nullptr;
}

const PatternFormat& formatOf(const std::filesystem::path& path) {
    if (const PatternFormat* format = findFormat(path)) {
        return *format;
    }
    throw InputError(fmt::format("{} must end in .rle, .tessera, .mc, .cells, .lif or .png",
                                 inQuotes(path.filename().string())));
}

bool savePattern(const std::filesystem::path& path, PatternSource source,
                 const Progress& progress) {
    const PatternFormat& format =
        findFormat(path) != nullptr ? formatOf(path) : kPatternFormats.front();
    format.requireStates(static_cast<int>(source.states.size()));
    double done = 0;
    source.read = [&, read = std::move(source.read)](const Region& region) {
        if (progress && progress(std::min(done / std::max(1.0, source.box.size().area()), 1.0))) {
            throw SavingCancelled();
        }
        done += region.intersected(source.box).size().area();
        return read(region);
    };
    AtomicFile file(path);
    try {
        format.write(source, [&](std::string_view bytes) { file.write(bytes); });
    } catch (const SavingCancelled&) {
        return false;
    }
    file.commit();
    return true;
}

std::string rleText(const Bitmap& cells, const Model& model) {
    PatternSource source = describedBy(model);
    source.box = cells.region();
    source.read = [&](const Region& region) { return cells.cropped(region); };
    std::string text;
    writeRle(source, [&](std::string_view bytes) { text += bytes; });
    return text;
}

std::string settingsProse(const PatternSource& source) {
    return fmt::format("CXRLE Pos={},{} Gen={} Rule={}{}", source.box.left, source.box.top,
                       source.generation, source.rule, source.gridSuffix);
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
