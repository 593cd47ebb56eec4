#include "base/errors.h"
#include "base/files.h"
#include "cli/subcommands.h"
#include "cli/terminal.h"
#include "kinds/automata/formats/grid_suffix.h"
#include "kinds/automata/formats/pattern_library.h"
#include "kinds/automata/formats/pattern_writer.h"
#include "kinds/automata/rules/state_conversion.h"
#include "kinds/membranes/membrane_scenario.h"

namespace tessera {
namespace {

struct ConvertOptions {
    std::string from;
    std::string to;
    std::optional<std::string> rule;
    ModelOptions system;
};

void convert(const ConvertOptions& options) {
    if (options.to.empty()) {
        throw InputError(
            "convert needs a pattern and a file to write, as in: convert in.mcl out.rle");
    }
    ModelOptions asked = options.system;
    asked.source = options.from;
    if (hasExtension(options.to, ".pli")) {
        asked.rule = options.rule;
        const std::optional<Scenario> system = loadMembraneScenario(asked);
        if (!system) {
            throw InputError("only a membrane system, such as a .cnf file or factor, becomes .pli");
        }
        return writeFile(options.to, system->model->definition());
    }
    if (asked.design || !asked.parameters.empty()) {
        throw InputError("--set and --design apply only when writing .pli");
    }
    // Better to find out before reading a large file.
    formatOf(options.to);
    Pattern pattern = loadPattern(options.from, {.needsRule = !options.rule});
    std::ranges::for_each(pattern.warnings, printWarning);
    if (options.rule) {
        const auto [rule, grid] = parseRuleOnGrid(*options.rule, {.allowPath = true});
        const StateConversion converted(std::exchange(pattern.rule, rule).get(), *rule);
        pattern.grid = grid ? grid : pattern.grid;
        if (converted.clamps(pattern.cells.highestState())) {
            throw InputError("--rule: " + rule->name + " lacks some of the pattern's states");
        }
        pattern.cells = converted(std::move(pattern.cells));
        pattern.cells = pattern.cells.cropped(pattern.cells.liveBounds());
        if (grid && !grid->bounds().contains(pattern.cells.region())) {
            throw InputError("--rule: some of the pattern lies outside that grid");
        }
    }
    savePattern(options.to, sourceOf(pattern));
}

} // namespace

void addConvertCommand(Command program) {
    const auto owner = std::make_shared<ConvertOptions>();
    ConvertOptions& options = *owner;
    Command command = program.subcommand("convert", "Write a pattern in another format",
                                         [owner] { convert(*owner); });
    command.option("from", "FILE|NAME", "A file, a shipped pattern or an apgcode",
                   [&](const std::string& text) { options.from = text; });
    command.option(
        "to,--out", "FILE",
        "Ending in .rle, .tessera, .mc, .cells, .lif or .png; for a membrane system, .pli",
        [&](const std::string& text) { options.to = text; });
    command.option("--rule", "RULE", "Write this rule, and not the file's",
                   [&](const std::string& text) { options.rule = text; });
    command.parameterOptions(options.system);
}

} // namespace tessera
