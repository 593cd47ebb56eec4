#include "study/many/census.h"

#include "base/files.h"
#include "base/text.h"
#include "cli/study_options.h"
#include "cli/terminal.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace tessera {
namespace {

struct CensusOptions {
    /// With a pattern, that is counted in place of soups.
    ModelOptions pattern;
    std::optional<std::string> root;
    CensusPlan plan;
    std::optional<Index> shownSoup;
    std::optional<std::filesystem::path> out;
    StudyOptions study;
};

/// To the file if there is one, and otherwise to the terminal, where rare objects have their soups.
void reportObjects(const CensusOptions& options, const ObjectCounts& objects,
                   nlohmann::ordered_json facts) {
    std::string file;
    std::string table;
    facts["objects"] = facts["samples"] = nlohmann::ordered_json::object();
    for (const auto& [code, own] : commonestFirst(objects)) {
        facts["objects"][code] = own.count;
        facts["samples"][code] = own.samples;
        file += fmt::format("{} {}\n", code, own.count);
        const bool isRare = own.count <= Index{ObjectCount::kMostSamples} && !own.samples.empty();
        table +=
            fmt::format("{:>14}  {}{}\n", formatCount(own.count), code,
                        isRare ? fmt::format("  in soup {}", fmt::join(own.samples, ", ")) : "");
    }
    if (options.out) {
        writeFile(*options.out, file);
    }
    if (options.study.json) {
        printJson(facts);
    } else if (!options.out) {
        printResult(table);
    }
}

void countPattern(const CensusOptions& options) {
    if (options.root || options.plan.count > 0 || options.study.checkpoint) {
        throw InputError("a census is of a pattern or of soups, and not of both");
    }
    const Scenario scenario = loadScenario(options.pattern);
    std::ranges::for_each(scenario.warnings, printWarning);
    const auto* model = scenario.model->as<Searchable>();
    if (model == nullptr) {
        throw InputError(fmt::format("only a pattern has a census, and this is {}",
                                     scenario.model->kind().facts().noun));
    }
    const auto counter = model->makeCounter({});
    reportObjects(options, counter->inState(*scenario.start({})),
                  {{"rule", scenario.model->name()}});
}

void takeCensus(const RunHost& host, CensusOptions options) {
    requireOutputsApart(options.pattern, {options.out, options.study.checkpoint});
    if (options.pattern.source) {
        return countPattern(options);
    }
    if (!options.root || (options.plan.count == 0 && !options.shownSoup)) {
        throw InputError("a census needs a root and a number of soups, as in: census --root mine "
                         "--soups 100000");
    }
    options.plan.soups.root = *options.root;
    options.plan.rule = options.pattern.rule.value_or(options.plan.rule);
    SoupCensus census(options.plan);
    if (options.shownSoup) {
        const std::string text = census.soupText(*options.shownSoup);
        return options.out ? writeFile(*options.out, text) : printResult(text);
    }
    options.study.complete(census, host, "census");
    const CensusPlan& plan = census.plan();
    reportObjects(options, census.objects(),
                  {{"rule", census.ruleName()},
                   {"symmetry", plan.soups.symmetry},
                   {"root", plan.soups.root},
                   {"first", plan.first},
                   {"soups", plan.count},
                   {"soups_per_second", census.runsPerSecond()}});
    if (!options.study.json) {
        printResult(fmt::format("{} from {} of {}, {}, at {} a second\n",
                                formatCount(std::ssize(census.objects()), "kind"),
                                formatCount(plan.count, "soup"), census.ruleName(),
                                plan.soups.symmetry,
                                formatCount(std::llround(census.runsPerSecond()))));
    }
}

Index soupNumberIn(const std::string& text, Index least) {
    return parseLargeCount(text, least, SoupCensus::kSoupLimit);
}

} // namespace

void addCensusCommand(RunHost& host, Command program) {
    const auto owner = std::make_shared<CensusOptions>();
    CensusOptions& options = *owner;
    Command command =
        program.subcommand("census", "Count the objects that soups, or a pattern, settle into",
                           [&host, owner] { takeCensus(host, *owner); });
    command.sourceArgument(options.pattern);
    command.option("--root", "TEXT", "What the soups are made from, as in apgsearch",
                   [&](const std::string& text) { options.root = text; });
    command.option("--soups", "N", "How many, as in 1e6",
                   [&](const std::string& text) { options.plan.count = soupNumberIn(text, 1); });
    command.option("--first", "I", "The first soup's number (default 0)",
                   [&](const std::string& text) { options.plan.first = soupNumberIn(text, 0); });
    command.option("--rule", "RULE", "Any with two states and no B0 (default B3/S23)",
                   [&](const std::string& text) { options.pattern.rule = text; });
    command.option("--symmetry", "NAME", "One of apgsearch's (default C1)",
                   [&](const std::string& text) { options.plan.soups.symmetry = text; });
    command.option("--show-soup", "I", "Only write this soup, as RLE",
                   [&](const std::string& text) { options.shownSoup = soupNumberIn(text, 0); });
    command.option("--out", "FILE", "A line for each apgcode, with its count",
                   [&](const std::string& text) { options.out = text; });
    options.study.declareCheckpoint(command);
    options.study.declare(command, host);
}

} // namespace tessera
