#include "cli/run_host.h"

#include "cli/terminal.h"
#include "model/capabilities.h"
#include "model/kind.h"

#include <fmt/format.h>

namespace tessera {
namespace {

struct IdentifyOptions {
    ModelOptions model;
    std::optional<Index> steps;
    bool json = false;
};

void printIdentityJson(const Model& model, const Identity& identity) {
    const auto ifKnown = [](bool known, const nlohmann::ordered_json& value) {
        return known ? value : nlohmann::ordered_json();
    };
    const bool repeats = identity.repeats();
    const std::string speed = speedOf(identity);
    printJson(
        {{"rule", model.name()},
         {"kind", nameOf(identity.kind)},
         {"period",
          ifKnown(repeats || identity.kind == Identity::Kind::LinearGrowth, identity.period)},
         {"displacement", ifKnown(repeats, {identity.displacement.x, identity.displacement.y})},
         {"speed", ifKnown(!speed.empty(), speed)},
         {"apgcode", ifKnown(!identity.apgcode.empty(), identity.apgcode)},
         {"heat", ifKnown(repeats, identity.heat)},
         {"volatility", ifKnown(repeats, identity.volatility)},
         {"population", ifKnown(repeats, {identity.leastPopulation, identity.mostPopulation})},
         {"settles_after",
          ifKnown(identity.kind != Identity::Kind::Unknown, identity.settlesAfter)},
         {"steps", identity.steps}});
}

void identify(const IdentifyOptions& options) {
    if (!options.model.source) {
        throw InputError("identify needs a pattern, as in: identify glider");
    }
    const Scenario scenario = loadScenario(options.model);
    std::ranges::for_each(scenario.warnings, printWarning);
    const Identity identity = identityOf(scenario, options.steps);
    if (options.json) {
        return printIdentityJson(*scenario.model, identity);
    }
    for (const auto& [name, text] : factsOf(identity)) {
        printResult(fmt::format("{:<11} {}\n", name, text));
    }
}

} // namespace

void addIdentifyCommand(Command program) {
    const auto owner = std::make_shared<IdentifyOptions>();
    IdentifyOptions& options = *owner;
    Command command =
        program.subcommand("identify", "Find a pattern's kind, period, speed, heat and apgcode",
                           [owner] { identify(*owner); });
    command.sourceArgument(options.model);
    command.option("--rule", "RULE", "Use this rule, and not the file's",
                   [&](const std::string& text) { options.model.rule = text; });
    command.option("--steps", "N",
                   "The most generations to run (default: as many as take some seconds)",
                   [&](const std::string& text) {
                       options.steps = std::max<Index>(1, parseGeneration(text).clamped());
                   });
    command.flag("--json", options.json, "Print one JSON object");
}

} // namespace tessera
