#include "model/scenario.h"

#include "base/choice.h"
#include "distribute/backends/backends.h"
#include "kinds/arrays/array_scenario.h"
#include "kinds/automata/automaton.h"
#include "kinds/automata/formats/grid_suffix.h"
#include "kinds/automata/formats/pattern_library.h"
#include "kinds/automata/rules/state_conversion.h"
#include "kinds/membranes/membrane_scenario.h"
#include "kinds/stencils/field_scenario.h"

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
    Soup soup{options.density.value_or(Soup{}.density), options.seed.value_or(Soup{}.seed)};
    if (const bool inRange = soup.density >= 0 && soup.density <= 1; !inRange) {
        throw InputError(fmt::format("the density must be from 0 to 1, not {}", soup.density));
    }
    const Grid standard{Region::centred(kDefaultSize)};
    const auto [rule, grid] =
        overridden({std::make_shared<Rule>(), standard}, options, kDefaultSize);
    const auto model = std::make_shared<Automaton>(rule, grid.value_or(standard));
    soup.highestState = model->highestSoupState();
    return soupScenario(model, soup);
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

void addLiveCells(GridSimulation& grid, const Bitmap& piece) {
    Bitmap cells = grid.read(piece.region());
    cells.addPlanes(piece.planes());
    cells.update(piece.region(), [&](CellWord bits, Index word, Index y, int plane) {
        return bits | piece.word(word, y, plane);
    });
    grid.write(cells);
}

} // namespace

void ModelOptions::allowOnly(const std::vector<std::string_view>& allowed,
                             std::string_view subject) const {
    for (const auto& [name, given] : {std::pair{"--rule", rule.has_value()},
                                      {"--size", size.has_value()},
                                      {"--edges", edges.has_value()},
                                      {"--random", density.has_value()},
                                      {"--seed", seed.has_value()},
                                      {"--preset", preset.has_value()},
                                      {"--start", !starts.empty()},
                                      {"--set", !parameters.empty()},
                                      {"--design", design.has_value()},
                                      {"--call", call.has_value()}}) {
        if (given && std::ranges::count(allowed, name) == 0) {
            throw InputError(fmt::format("{} does not apply to {}", name, subject));
        }
    }
}

Scenario soupScenario(const std::shared_ptr<const Model>& model, const Soup& soup) {
    return {.model = model, .fill = [soup, extent = model->grid().extent](Simulation& simulation) {
                if (soup.density > 0) {
                    simulation.grid()->fill(extent, soup);
                }
            }};
}

Scenario scenarioOf(Pattern pattern, const ModelOptions& options) {
    auto [scenario, offset] =
        settingOf(pattern, pattern.cells.region(), pattern.cells.highestState(), options);
    const auto cells = std::make_shared<const Bitmap>(
        StateConversion(pattern.rule.get(), *ruleOf(*scenario.model))(
            offset == Point{} ? std::move(pattern.cells) : pattern.cells.moved(offset)));
    scenario.fill = [cells](Simulation& simulation) { simulation.grid()->write(*cells); };
    scenario.bytes = [cells] { return static_cast<Index>(cells->words().size_bytes()); };
    return scenario;
}

std::optional<Scenario> loadModelScenario(const ModelOptions& options, const Progress& progress) {
    for (const auto load : {loadArrayScenario, loadMembraneScenario, loadFieldScenario}) {
        if (std::optional<Scenario> scenario = load(options, progress)) {
            return scenario;
        }
    }
    return std::nullopt;
}

Scenario scanScenario(const ModelOptions& options, Index availableBytes) {
    if (std::optional<Scenario> model = loadModelScenario(options)) {
        return std::move(*model);
    }
    std::error_code unknown;
    // A pipe cannot be read twice.
    if (!options.source || options.density ||
        !std::filesystem::is_regular_file(*options.source, unknown)) {
        return loadScenario(options);
    }
    const auto scanFile = [=, path = *options.source](CellScan& scan) {
        return readPatternFile(
            path, {.needsRule = !options.rule, .scan = &scan, .availableBytes = availableBytes});
    };
    CellScan look;
    Pattern pattern = scanFile(look);
    if (!look.faithful) {
        return loadScenario(options);
    }
    auto [scenario, toFit] =
        settingOf(pattern, look.bounds.moved(look.offset), look.highestState, options);
    scenario.fill = [scanFile, bounds = look.bounds,
                     converted = StateConversion(pattern.rule.get(), *ruleOf(*scenario.model)),
                     offset = look.offset + toFit](Simulation& simulation) {
        simulation.grid()->reserve(bounds.moved(offset));
        CellScan scan{[&](const Bitmap& piece) {
            addLiveCells(*simulation.grid(), converted(piece.moved(offset)));
        }};
        scanFile(scan);
    };
    return scenario;
}

void Scenario::applyTo(Simulation& empty, const Interrupt& interrupt) const {
    fill(empty);
    if (catchUp) {
        catchUp(empty, interrupt);
    }
    empty.setGeneration(generation);
}

std::unique_ptr<Simulation> Scenario::start(const Execution& execution) const {
    std::unique_ptr<Simulation> simulation = instantiateOn(*model, execution);
    applyTo(*simulation);
    return simulation;
}

Scenario loadScenario(const ModelOptions& options, const Progress& progress) {
    if (std::optional<Scenario> model = loadModelScenario(options, progress)) {
        return std::move(*model);
    }
    if (!options.source) {
        return soupOf(options);
    }
    if (options.density) {
        throw InputError("a grid starts from either a pattern or --random, not both");
    }
    return scenarioOf(
        loadPattern(*options.source, {.needsRule = !options.rule, .progress = progress}), options);
}

} // namespace tessera
