#include "study/many/sweep.h"

#include "base/files.h"
#include "base/text.h"
#include "cli/study_options.h"
#include "cli/terminal.h"
#include "picture/charts/figure.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace tessera {
namespace {

struct SweepOptions {
    SweepPlan plan;
    std::optional<std::filesystem::path> out;
    std::optional<std::filesystem::path> sheet;
    StudyOptions study;
};

void runSweep(const RunHost& host, SweepOptions options) {
    if (options.plan.axes.empty() && !options.plan.seeds) {
        throw InputError("a sweep needs --vary or --seeds, as in: sweep gray-scott --vary "
                         "feed=0.01:0.06:11 --steps 5000");
    }
    if (options.study.json && !options.out) {
        throw InputError("with --json, the table needs --out");
    }
    requireOutputsApart(options.plan.model, {options.out, options.sheet, options.study.checkpoint});
    options.plan.hasPictures = options.sheet.has_value();
    ParameterSweep sweep(options.plan);
    options.study.complete(sweep, host, "sweep");
    options.out ? writeFile(*options.out, sweep.csv()) : printResult(sweep.csv());
    if (options.sheet) {
        sweep.saveContactSheet(*options.sheet);
    }
    const Index failed = std::ranges::count_if(
        sweep.rows(), [](const auto& row) { return !row.second.failure.empty(); });
    if (options.study.json) {
        printJson({{"runs", sweep.runs()},
                   {"failed", failed},
                   {"runs_per_second", sweep.runsPerSecond()}});
    } else if (options.out) {
        printResult(fmt::format("{}, at {:.3g} a second\n", formatCount(sweep.runs(), "run"),
                                sweep.runsPerSecond()));
    }
    if (failed > 0) {
        printWarning(formatCount(failed, "run") + " failed: the last column says why");
    }
}

} // namespace

void addSweepCommand(RunHost& host, Command program) {
    const auto owner = std::make_shared<SweepOptions>();
    SweepOptions& options = *owner;
    Command command =
        program.subcommand("sweep", "Run a model for each of many parameters, seeds or rules",
                           [&host, owner] { runSweep(host, *owner); });
    command.repeatable(
        "--vary", "NAME=FROM:TO:COUNT|NAME=A,B,C",
        "A parameter, rule, or random for a soup's density",
        [&](const std::string& text) { options.plan.axes.push_back(SweepAxis::parse(text)); });
    command.option("--seeds", "N", "Run each so many times, with seeds from --seed on",
                   [&](const std::string& text) { options.plan.seeds = parseCount(text, 1); });
    command.option("--steps", "N",
                   "Of each run (a program or a membrane system may run to its end)",
                   [&](const std::string& text) { options.plan.steps = parseLargeCount(text, 0); });
    command.option("--out", "FILE", "The table, as CSV (default: standard output)",
                   [&](const std::string& text) { options.out = text; });
    command.option(
        "--sheet", "FILE", "A contact sheet, as .png, .svg or .pdf",
        [&](const std::string& text) { requireFigureFormat(options.sheet.emplace(text)); });
    command.modelOptions(options.plan.model);
    options.study.declareCheckpoint(command);
    options.study.declare(command, host);
}

} // namespace tessera
