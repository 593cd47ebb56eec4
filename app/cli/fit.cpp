#include "study/many/fit.h"

#include "base/text.h"
#include "cli/study_options.h"
#include "cli/terminal.h"

#include "base/choice.h"
#include "model/alarm.h"
#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace tessera {
namespace {

struct FitOptions {
    FitPlan plan;
    int goals = 0;
    StudyOptions study;

    void aim(FitGoal::Kind kind, std::string name, std::string file) {
        plan.goal = {kind, std::move(name), std::move(file), plan.goal.steps};
        ++goals;
    }
};

void printFit(const FitResult& result, bool asJson) {
    const bool converged = result.ending == FitResult::Ending::Converged;
    nlohmann::ordered_json parameters;
    std::string text;
    for (const auto& [name, value] : result.parameters) {
        parameters[name] = value;
        text += fmt::format("{:<11} {:.10g}\n", name, value);
    }
    if (asJson) {
        return printJson({{"parameters", parameters},
                          {"objective", result.objective},
                          {"evaluations", result.evaluations},
                          {"converged", converged}});
    }
    printResult(text + fmt::format("\nobjective   {:.10g}\nevaluations {}\n", result.objective,
                                   formatCount(result.evaluations)));
}

void runFit(RunHost& host, const FitOptions& options) {
    if (!options.plan.model.source || options.plan.free.empty() || options.goals != 1) {
        throw InputError(
            "a fit needs a model, --free, and one of --match, --match-series and --minimise");
    }
    ProgressBar bar;
    catchStopSignals();
    const Alarm alarm([](double) { return stopRequested(); });
    const FitResult result = fitParameters(
        options.plan, host.settingFor(options.study.execution),
        [&](const Model& model) { return host.instantiate(model, options.study.execution, {}); },
        [&](const FitResult& sofar) {
            bar.show(shareOf(sofar.evaluations, options.plan.evaluationLimit()));
            return stopRequested();
        });
    bar.clear();
    printFit(result, options.study.json);
    if (result.ending == FitResult::Ending::Stopped) {
        throw Error("it was stopped. To go on from here, give these values with --set");
    }
    if (result.ending == FitResult::Ending::OutOfEvaluations) {
        printWarning("it has not converged: allow more --evaluations");
    }
}

} // namespace

void addFitCommand(RunHost& host, Command program) {
    using enum FitGoal::Kind;
    const auto owner = std::make_shared<FitOptions>();
    FitOptions& options = *owner;
    Command command =
        program.subcommand("fit", "Find the parameters that minimise a report, or match data",
                           [&host, owner] { runFit(host, *owner); });
    command.list(
        "--free", "NAME[=FROM:TO],...",
        "The parameters to find, within the model's ranges or these",
        [&](const std::string& text) { options.plan.free.push_back(FreeParameter::parse(text)); });
    command.option("--match", "FIELD=FILE",
                   "A .npy array or a PNG image, for the field after the last step",
                   [&](const std::string& text) {
                       const auto [field, file] = assignmentIn(text, "u=measured.npy");
                       options.aim(Field, field, file);
                   });
    command.option("--match-series", "FILE", "A CSV table of generations and reports",
                   [&](const std::string& text) { options.aim(Series, "", text); });
    command.option("--minimise", "REPORT", "A report, or a program's scalar output",
                   [&](const std::string& text) { options.aim(Report, text, ""); });
    command.option(
        "--steps", "N", "Of each run (default 0, or all of a program)",
        [&](const std::string& text) { options.plan.goal.steps = parseLargeCount(text, 0); });
    command.option("--method", "NAME",
                   "nelder-mead, or levenberg-marquardt (the default with data)",
                   [&](const std::string& text) {
                       options.plan.method = parseChoice("method", text, kFitMethods);
                   });
    command.option(
        "--evaluations", "N", "The most runs (default 1000 for each parameter)",
        [&](const std::string& text) { options.plan.mostEvaluations = parseCount(text, 1); });
    command.modelOptions(options.plan.model);
    options.study.declare(command, host);
}

} // namespace tessera
