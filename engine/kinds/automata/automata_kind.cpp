#include "kinds/automata/automata_kind.h"

#include "base/choice.h"
#include "embedded/pattern_files.h"
#include "kinds/automata/formats/grid_suffix.h"
#include "kinds/automata/formats/pattern_reader.h"
#include "kinds/automata/formats/pattern_writer.h"
#include "kinds/automata/formats/readers/run_collector.h"
#include "kinds/automata/rules/files/rule_folders.h"
#include "kinds/automata/rules/state_conversion.h"

#include <fmt/format.h>

#include <fstream>

namespace tessera {
namespace {

constexpr Size kDefaultSize{1024, 1024};
constexpr Size kEmptyOpenSize{64, 64};
/// On each side of a pattern that is given edges but no size.
constexpr Index kRoomAround = 512;

/// The rule and grid of a file, or the defaults, with the options laid over them.
RuleOnGrid overridden(RuleOnGrid base, const ModelOptions& options, Size defaultSize) {
    if (options.rule) {
        const RuleOnGrid asked = parseRuleOnGrid(*options.rule, {.allowPath = true});
        base = {asked.rule, asked.grid ? asked.grid : base.grid};
    }
    if (options.size || options.edges) {
        Grid grid = base.grid.value_or(Grid{Region::centred(defaultSize), Edges::Plane});
        if (options.size) {
            grid.extent = Region::centred(parseSize(*options.size));
            grid.endless = Axis::None;
        }
        if (const Edges edges =
                options.edges ? parseChoice("edges", *options.edges, kEdges) : grid.edges;
            edges != grid.edges) {
            grid = {grid.extent, edges};
        }
        base.grid = grid;
    }
    return base;
}

Scenario soupOf(const ModelOptions& options) {
    const Soup soup{options.density.value_or(Soup{}.density), options.seed.value_or(Soup{}.seed)};
    if (const bool inRange = soup.density >= 0 && soup.density <= 1; !inRange) {
        throw InputError(fmt::format("the density must be from 0 to 1, not {}", soup.density));
    }
    const Grid standard{Region::centred(kDefaultSize)};
    const auto [rule, grid] =
        overridden({std::make_shared<Rule>(), standard}, options, kDefaultSize);
    const auto model = std::make_shared<Automaton>(rule, grid.value_or(standard));
    return soupScenario(model, model->soup(soup.density, soup.seed));
}

/// What centres a pattern on a grid that it was not made for, unless it has a position there.
Point offsetToFit(Pattern& pattern, const Region& live, const Grid& grid) {
    const Region extent = grid.bounds();
    const bool placed = pattern.positioned || pattern.grid || grid.edges == Edges::Open;
    if (placed && extent.contains(live)) {
        return {};
    }
    if (live.width() > extent.width() || live.height() > extent.height()) {
        throw InputError(fmt::format("the pattern is {} cells, and does not fit a {} grid",
                                     formatSize(live.size()), formatSize(extent.size())));
    }
    const Region& box = extent.contains(Region::centred(pattern.box.size())) ? pattern.box : live;
    if (placed) {
        pattern.warnings.emplace_back("the pattern's position is off the grid, so it was centred");
    }
    return Region::centred(box.size()).origin() - box.origin();
}

/// All of a scenario but its cells, and what moves those onto its grid.
std::pair<Scenario, Point> settingOf(Pattern& pattern, const Region& live, State highestState,
                                     const ModelOptions& options) {
    const auto [rule, asked] =
        overridden({pattern.rule, pattern.grid}, options, live.grown(kRoomAround).size());
    Grid grid = asked.value_or(Grid{Region::centred(kEmptyOpenSize), Edges::Open});
    const Point offset = offsetToFit(pattern, live, grid);
    grid.extent = wholeOf(grid, live.moved(offset));
    if (StateConversion(pattern.rule.get(), *rule).clamps(highestState)) {
        pattern.warnings.push_back(
            fmt::format("{} has only {} states, so the higher ones became state {}", rule->name,
                        rule->stateCount(), rule->stateCount() - 1));
    }
    return {{.model = std::make_shared<Automaton>(rule, grid),
             .generation = pattern.generation,
             .comments = std::move(pattern.comments),
             .warnings = std::move(pattern.warnings)},
            offset};
}

void addToGrid(GridSimulation& grid, const Bitmap& piece) {
    Bitmap cells = grid.read(piece.region());
    addLiveCells(cells, piece);
    grid.write(cells);
}

StateConversion conversionOf(const Pattern& pattern, const Scenario& scenario) {
    return {pattern.rule.get(), *scenario.model->expect<Automaton>().rule()};
}

/// Its `fill` reads the file again, a piece at a time, so the pattern may be as large as `room`.
/// Nothing if the cells must be cropped or translated.
std::optional<Scenario> scannedScenario(const std::filesystem::path& path,
                                        const ModelOptions& options, Index room) {
    const auto scanFile = [=](CellScan& scan) {
        return readPattern(Source::ofFile(path),
                           {.needsRule = !options.rule, .scan = &scan, .availableBytes = room});
    };
    CellScan look;
    Pattern pattern = scanFile(look);
    if (!look.faithful) {
        return std::nullopt;
    }
    auto [scenario, toFit] =
        settingOf(pattern, look.bounds.moved(look.offset), look.highestState, options);
    scenario.fill = [scanFile, bounds = look.bounds, converted = conversionOf(pattern, scenario),
                     offset = look.offset + toFit](Simulation& simulation) {
        auto& grid = simulation.expect<GridSimulation>();
        grid.reserve(bounds.moved(offset));
        CellScan scan{
            [&](const Bitmap& piece) { addToGrid(grid, converted(piece.moved(offset))); }};
        scanFile(scan);
    };
    return scenario;
}

/// Whether a snapshot is of the first version, and not compressed, so that ranks can seek in it.
bool holdsBits(const std::filesystem::path& path) {
    std::string start(kSnapshotMagic.size() + 1, '\0');
    std::ifstream(path).read(start.data(), std::ssize(start));
    return start == std::string(kSnapshotMagic) + '\1';
}

/// Its `fill` has each rank read only its own pieces.
Scenario snapshotOnRanks(const Source& source, const std::filesystem::path& path) {
    Pattern header = readPattern(source, {.headerOnly = true});
    Scenario scenario = settingOf(header, header.box, 0, {}).first;
    scenario.fill = [path, box = header.box](Simulation& simulation) {
        auto& grid = simulation.expect<GridSimulation>();
        grid.reserve(box);
        if (!naming(path, [&] { return grid.loadOnRanks(path); })) {
            grid.write(readPattern(Source::ofFile(path)).cells.read(box));
        }
    };
    return scenario;
}

Keys listPatterns() {
    Keys lines;
    for (const EmbeddedFile& file : patternFiles()) {
        const Pattern pattern = readPattern(file.bytes, file.name);
        lines.emplace_back(
            std::filesystem::path(file.name).stem(),
            fmt::format("{:<14} {}", pattern.rule->name, commentText(pattern.comments, 'O')));
    }
    return lines;
}

Keys listRules() {
    Keys lines;
    for (const auto& [name, rule] : namedRules()) {
        lines.emplace_back(name, rule);
    }
    for (const std::filesystem::path& file : ruleFilesInFolders()) {
        lines.emplace_back(file.stem(), file);
    }
    return lines;
}

class AutomataKind final : public Kind {
public:
    AutomataKind()
        : Kind({.snapshot = {"automaton", 1, true},
                .noun = "a pattern",
                .extensions = {".rle", ".cells", ".lif", ".life", ".mc", ".mcl", ".tessera"}}) {}

    std::vector<EmbeddedFile> shipped() const override {
        return {patternFiles().begin(), patternFiles().end()};
    }
    std::vector<Listing> listings() const override {
        return {{"patterns", listPatterns}, {"rules", listRules}};
    }
    Likeness recognise(std::string_view start) const override { return likenessToPattern(start); }

    Scenario load(const Source& source, const ModelOptions& options,
                  const Loading& loading) const override {
        options.allowOnly({"--rule", "--size", "--edges", "--random", "--seed"},
                          source.name().empty() ? "a soup" : facts().noun);
        if (source.name().empty()) {
            return soupOf(options);
        }
        if (options.density) {
            throw InputError("a grid starts from either a pattern or --random, not both");
        }
        // A pipe cannot be read twice.
        std::error_code unknown;
        if (const std::filesystem::path path = source.path().value_or("");
            loading.roomOnRanks && is_regular_file(path, unknown)) {
            // With another rule or grid, the cells may have to be moved or changed on their way in.
            if (source.isSnapshot() && !options.rule && !options.size && !options.edges &&
                holdsBits(path)) {
                return snapshotOnRanks(source, path);
            }
            if (std::optional<Scenario> scanned =
                    scannedScenario(path, options, *loading.roomOnRanks)) {
                return std::move(*scanned);
            }
        }
        return scenarioOf(readPattern(source, {.needsRule = !options.rule}), options);
    }

    std::shared_ptr<const Model> modelOf(const Keys& keys) const override {
        std::string name;
        std::string definition;
        for (const auto& [key, value] : keys) {
            name = key == "rule" ? value : name;
            definition += key == "definition" ? value + '\n' : "";
        }
        const auto [rule, grid] = parseRuleOnGrid(name, {.attached = definition});
        return std::make_shared<Automaton>(
            rule, grid.value_or(Grid{Region::centred(kEmptyOpenSize), Edges::Open}));
    }

    std::vector<std::string> convert(const Source& source, const ModelOptions& options,
                                     const std::filesystem::path& to) const override {
        options.allowOnly({"--rule"}, facts().noun);
        // Better to find out before reading a large file.
        formatOf(to);
        Pattern pattern = readPattern(source, {.needsRule = !options.rule});
        if (options.rule) {
            const auto [rule, grid] = parseRuleOnGrid(*options.rule, {.allowPath = true});
            const StateConversion converted(std::exchange(pattern.rule, rule).get(), *rule);
            pattern.grid = grid ? grid : pattern.grid;
            if (converted.clamps(pattern.cells.highestState())) {
                throw InputError("--rule: " + rule->name + " lacks some of the pattern's states");
            }
            pattern.cells = std::move(pattern.cells).converted(converted, rule->stateCount());
            const BigRegion live = pattern.cells.reach();
            if (grid && !(Lens{}.reaches(live) && grid->bounds().contains(Lens{}.covering(live)))) {
                throw InputError("--rule: some of the pattern lies outside that grid");
            }
        }
        savePattern(to, sourceOf(pattern));
        return pattern.warnings;
    }
};

} // namespace

const Kind& automataKind() {
    static const AutomataKind kKind;
    return kKind;
}

Scenario scenarioOf(Pattern pattern, const ModelOptions& options) {
    const BigRegion reach = pattern.cells.reach();
    const bool isVast = !Lens{}.reaches(reach);
    const Region live = isVast ? Region{} : Lens{}.covering(reach);
    auto [scenario, offset] = settingOf(pattern, live, pattern.cells.highestState(), options);
    if (isVast && scenario.model->expect<Automaton>().grid().edges != Edges::Open) {
        throw InputError(
            "the pattern reaches past 2^48 cells from the origin, so it needs an open grid");
    }
    const Rule& rule = *scenario.model->expect<Automaton>().rule();
    const bool keepsStates = pattern.rule.get() == &rule;
    const auto cells = std::make_shared<PatternCells>(std::move(pattern.cells));
    if (offset != Point{}) {
        requireRoomFor(live, planesFor(rule.stateCount()), availableHostMemory());
        *cells = {cells->read(live).moved(offset)};
    }
    if (!keepsStates) {
        *cells = std::move(*cells).converted(conversionOf(pattern, scenario), rule.stateCount());
    }
    scenario.fill = [cells](Simulation& simulation) {
        auto& grid = simulation.expect<GridSimulation>();
        cells->tree ? grid.plant(*cells->tree) : grid.write(cells->dense);
    };
    scenario.bytes = [cells] {
        return cells->tree ? cells->tree->bytes()
                           : static_cast<Index>(cells->dense.words().size_bytes());
    };
    return scenario;
}

} // namespace tessera
