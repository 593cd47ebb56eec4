#include "base/choice.h"
#include "base/files.h"
#include "cli/run_host.h"
#include "cli/terminal.h"
#include "device/gpu.h"
#include "distribute/backends.h"
#include "distribute/teams/workers.h"
#include "model/alarm.h"
#include "picture/charts/chart_files.h"
#include "study/benchmark_charts.h"
#include "study/benchmark_report.h"
#include "study/limits.h"
#include "study/wide_benchmark.h"

#include <nlohmann/json.hpp>
#include <ranges>

namespace tessera {
namespace {

enum class BenchPreset {
    /// The experiment of Millán et al. (2013).
    Classic,
    /// The MPAR benchmarks of Gebremedhin et al. (2012).
    Mpar,
    Wide
};
constexpr std::array kBenchPresets{BenchPreset::Classic, BenchPreset::Mpar, BenchPreset::Wide};

constexpr std::string_view nameOf(BenchPreset preset) {
    return std::array{"classic", "mpar", "wide"}.at(static_cast<std::size_t>(preset));
}
using tessera::nameOf;

struct BenchOptions {
    ModelOptions soup;
    std::vector<std::vector<Index>> sizes;
    std::vector<Backend> backends;
    Counts counts;
    std::vector<Scaling> scalings;
    Execution tuning;
    BenchmarkSettings settings;
    Backend baseline = Backend::Serial;
    std::optional<BenchPreset> preset;
    bool json = false;
    bool csv = false;
    std::optional<std::filesystem::path> plot;

    bool hasOwnModels() const { return preset == BenchPreset::Mpar || preset == BenchPreset::Wide; }
};

std::vector<std::vector<Index>> sizesOf(const BenchOptions& options) {
    if (!options.sizes.empty()) {
        return options.sizes;
    }
    // A rule may come with its own grid, after a colon.
    if (options.soup.source || options.soup.rule.value_or("").find(':') != std::string::npos) {
        return {{}};
    }
    if (options.preset == BenchPreset::Classic) {
        return {{500, 500}, {1000, 1000}, {2000, 2000}, {4000, 4000}, {6000, 6000}};
    }
    return {{1024, 1024}, {4096, 4096}};
}

template <class Value> nlohmann::ordered_json orNull(const std::optional<Value>& value) {
    return value ? nlohmann::ordered_json(*value) : nullptr;
}

nlohmann::ordered_json trialJson(const Trial& trial, Backend baseline,
                                 const std::vector<Trial>& trials) {
    nlohmann::ordered_json object{{"backend", nameOf(trial.execution.backend)},
                                  {"threads", trial.execution.threads},
                                  {"schedule", nameOf(trial.execution.schedule)},
                                  {"size", trial.size}};
    if (!trial.program.empty()) {
        object["program"] = trial.program;
    }
    if (trial.execution.backend == Backend::Mpi) {
        object["ranks"] = trial.execution.cluster.ranks;
        object["rank_backend"] = nameOf(trial.execution.cluster.backend);
    }
    if (!trial.problem.empty()) {
        object["problem"] = trial.problem;
        return object;
    }
    object.update(
        {{"steps", trial.steps},
         {"timed_size", trial.timedSize},
         {"seconds",
          {{"fill", trial.fillSeconds},
           {"evolve", trial.seconds},
           {"halo", trial.haloSeconds},
           {"transfer", trial.transferSeconds}}},
         {"spread", trial.spread},
         {"computed_cell_updates_per_second", trial.computedRate()},
         {"cell_updates_per_second", trial.totalRate()},
         {"skipped_share", trial.work.skippedShare()},
         {"speedup", orNull(factorOf(speedUp(trial, baseline, trials)))},
         {"speedup_over_reference", orNull(factorOf(speedUp(trial, Backend::Reference, trials)))},
         {"speedup_over_serial", orNull(factorOf(speedUp(trial, Backend::Serial, trials)))},
         {"checksum",
          trial.checksum ? nlohmann::ordered_json(formatChecksum(*trial.checksum)) : nullptr},
         {"check", nameOf(trial.check)}});
    if (trial.difference) {
        object["largest_difference"] = *trial.difference;
    }
    if (trial.limit) {
        object.update({{"share_of_limit", orNull(trial.shareOfLimit())},
                       {"limited_by", trial.limit->cause()}});
    }
    return object;
}

void printTrials(const BenchOptions& options, const std::vector<Trial>& trials,
                 const std::vector<ScalingStudy>& studies, bool agree) {
    if (options.csv) {
        printResult(benchmarkCsv(trials, options.baseline, studies));
        return;
    }
    if (!options.json) {
        printResult(options.preset == BenchPreset::Wide ? limitTable(trials)
                                                        : benchmarkTable(trials, options.baseline));
        std::ranges::for_each(studies, printResult, scalingTable);
        return;
    }
    nlohmann::ordered_json report{{"agree", agree},
                                  {"baseline", nameOf(options.baseline)},
                                  {"results", nlohmann::ordered_json::array()}};
    for (const Trial& trial : trials) {
        report["results"].push_back(trialJson(trial, options.baseline, trials));
    }
    for (const ScalingStudy& study : studies) {
        auto& results = report["scaling"][std::string(nameOf(study.kind))];
        for (const Trial& trial : study.trials) {
            results.push_back(trialJson(trial, options.baseline, trials));
            results.back()["efficiency"] = orNull(study.efficiency(trial));
        }
    }
    printJson(report);
}

/// A backend that was not asked for by name may sit out a size, as long as another ran it.
void requireResults(const BenchOptions& options, const std::vector<Trial>& trials) {
    for (const Trial& trial : trials) {
        const bool noneRan = std::none_of(trials.begin(), trials.end(), [&](const Trial& other) {
            return other.size == trial.size && other.program == trial.program &&
                   other.problem.empty();
        });
        if (noneRan && trial.badInput) {
            throw InputError(trial.problem);
        }
        if (noneRan || (!trial.problem.empty() && !options.backends.empty())) {
            throw Error(trial.problem);
        }
    }
}

/// The classic experiment also has MPI on the cores, and on the GPUs. Two ranks share a lone one.
void addClassicMpi(BenchOptions& options) {
    std::vector<Execution>& executions = options.settings.executions;
    Execution mpi = options.tuning;
    mpi.backend = Backend::Mpi;
    executions.push_back(mpi);
    if (gpu().available()) {
        mpi.cluster.backend = Backend::Cuda;
        mpi.cluster.ranks = std::max(2, gpu().count);
        executions.push_back(mpi);
    }
    if (options.scalings.empty()) {
        options.scalings.assign(kScalings.begin(), kScalings.end());
    }
}

std::vector<ScalingStudy> studiesFor(const BenchOptions& options, const Progress& progress) {
    Counts counts = options.counts;
    if (counts.ranks.empty()) {
        counts.ranks = doublingsUpTo(rankCountOf(options.tuning.cluster));
    }
    BenchmarkSettings settings = options.settings;
    settings.executions = executionsFor({Backend::Mpi}, counts, options.tuning);
    std::vector<ScalingStudy> studies;
    studies.reserve(options.scalings.size());
    for (const Scaling kind : options.scalings) {
        studies.push_back(studyScaling(kind, ofAnySize(options.soup), sizesOf(options).back(),
                                       settings, progress));
    }
    return studies;
}

/// `reference` would take hours, and `hybrid` differs from `openmp` only in `A * B`.
std::vector<Trial> sweepMpar(const BenchOptions& options, const Progress& progress) {
    struct Sweep {
        const char* program;
        const char* call;
        std::vector<std::vector<Index>> sizes;
        std::vector<std::pair<std::string, double>> inputs;
    };
    const std::vector<std::vector<Index>> products{{32}, {64}, {128}, {256}, {512}};
    const std::vector<Sweep> sweeps{
        {"matrix-product", "rows", products},
        {"matrix-product", "elements", products},
        {"matrix-product", "tiled", products},
        {"matrix-product", "blas", products},
        {"stationary-heat", "jacobi", {{128}, {256}, {512}, {1024}, {2048}}, {{"most", 200}}},
        {"eigenvalues",
         "bisect",
         {{128}, {256}, {512}, {1024}, {2048}, {4096}, {8192}},
         {{"tolerance", 1e-6}}}};
    std::vector<Trial> trials;
    double done = 0;
    for (const auto& [program, call, sizes, inputs] : sweeps) {
        BenchmarkSettings settings = options.settings;
        std::erase_if(settings.executions, [&, isBlas = call == std::string("blas")](
                                               const Execution& execution) {
            return options.backends.empty() && (execution.backend == Backend::Reference ||
                                                (execution.backend == Backend::Hybrid && !isBlas));
        });
        const ScenarioOfSize scenario = [&, file = program, function = call,
                                         given = inputs](const std::vector<Index>& sides) {
            return loadScenario(shippedSource(file).value(), {.size = formatSides(sides),
                                                              .parameters = given,
                                                              .declared = {{"--call", function}}});
        };
        for (Trial& trial :
             sweepSizes(scenario, options.sizes.empty() ? sizes : options.sizes, settings,
                        [&](double share) {
                            return progress((done + share) / static_cast<double>(sweeps.size()));
                        })) {
            trial.program = fmt::format("{} {}", program, call);
            trials.push_back(std::move(trial));
        }
        ++done;
    }
    return trials;
}

/// `reference` is slow on purpose, and would head the list.
std::vector<Trial> sweepWide(const BenchOptions& options, const Progress& progress) {
    BenchmarkSettings settings = options.settings;
    if (options.backends.empty()) {
        std::vector<Backend> backends = availableBackends();
        std::erase(backends, Backend::Reference);
        if (describe(Backend::Mpi).available) {
            backends.push_back(Backend::Mpi);
        }
        settings.executions = executionsFor(backends, options.counts, options.tuning);
    }
    std::vector<std::string> chosen;
    const std::string names = lowerCase(options.soup.source.value_or(""));
    for (const auto name : std::views::split(names, ',')) {
        chosen.emplace_back(name.begin(), name.end());
    }
    return benchmarkWidely(chosen, settings, progress);
}

std::vector<Trial> sweep(const BenchOptions& options, const Progress& progress) {
    if (options.hasOwnModels()) {
        return (options.preset == BenchPreset::Mpar ? sweepMpar : sweepWide)(options, progress);
    }
    return sweepSizes(ofAnySize(options.soup), sizesOf(options), options.settings, progress);
}

void plotTrials(const BenchOptions& options, std::vector<Trial> trials,
                const std::vector<ScalingStudy>& studies) {
    if (options.preset == BenchPreset::Mpar) {
        return saveCharts(*options.plot, sweepCharts(trials));
    }
    const std::shared_ptr<const Model> model =
        ofAnySize(options.soup)(sizesOf(options).back()).model;
    measureLimits(*model, trials);
    const bool isSweep = sizesOf(options).size() > 1 || options.counts.threads.size() > 1 ||
                         options.counts.ranks.size() > 1 || !studies.empty();
    saveCharts(*options.plot, isSweep ? sweepCharts(trials, studies)
                                      : backendCharts(trials, options.baseline, *model));
}

void checkOptions(const BenchOptions& options) {
    if (options.plot) {
        if (options.soup.source && isSameFile(*options.plot, *options.soup.source)) {
            throw InputError("--plot names the input: name another file");
        }
        const AtomicFile rehearsal(*options.plot);
    }
    if (options.preset == BenchPreset::Mpar) {
        options.soup.allowOnly({}, "--preset mpar");
        if (options.soup.source || !options.scalings.empty()) {
            throw InputError("--preset mpar has its own programs, and no --scaling");
        }
    }
    if (options.preset == BenchPreset::Wide) {
        options.soup.allowOnly({}, "--preset wide");
        if (!options.sizes.empty() || !options.scalings.empty() || options.plot) {
            throw InputError("--preset wide has its own sizes, and no --scaling or --plot");
        }
    }
    if (options.json && options.csv) {
        throw InputError("choose either --json or --csv");
    }
    for (const Backend backend : options.backends) {
        if (const BackendInfo info = describe(backend, options.tuning); !info.available) {
            throw UnavailableError(
                fmt::format("{} is unavailable: {}", nameOf(backend), info.detail));
        }
    }
}

void bench(BenchOptions options) {
    checkOptions(options);
    const bool scalingAskedFor = !options.scalings.empty();
    options.settings.executions =
        executionsFor(options.backends.empty() ? availableBackends() : options.backends,
                      options.counts, options.tuning);
    if (options.backends.empty() && !options.tuning.algorithm.empty() && !options.hasOwnModels()) {
        // Unless they are named, backends that cannot run the algorithm are left out.
        const std::shared_ptr<const Model> model =
            ofAnySize(options.soup)(sizesOf(options).front()).model;
        std::erase_if(options.settings.executions, [&](const Execution& each) {
            return each.backend != Backend::Serial &&
                   !model->obstacleTo(each.algorithm, each.backend).empty();
        });
    }
    if (options.preset == BenchPreset::Classic && !options.settings.steps) {
        options.settings.steps = 1000;
    }
    if (options.preset == BenchPreset::Classic && options.backends.empty() &&
        describe(Backend::Mpi).available) {
        addClassicMpi(options);
    }

    catchStopSignals();
    const Alarm alarm([](double) { return stopRequested(); });
    ProgressBar bar;
    const Progress progress = [&](double share) {
        bar.show(share);
        return stopRequested();
    };
    const std::vector<Trial> trials = sweep(options, progress);
    const std::vector<ScalingStudy> studies = studiesFor(options, progress);
    bar.clear();
    const bool agree =
        !anyDisagree(trials) && std::ranges::none_of(studies, anyDisagree, &ScalingStudy::trials);
    printTrials(options, trials, studies, agree);
    if (!agree) {
        throw Error("the backends disagree");
    }
    requireResults(options, trials);
    if (options.plot && !trials.empty()) {
        plotTrials(options, trials, studies);
    }
    for (const ScalingStudy& study : studies) {
        for (const Trial& trial : study.trials) {
            if (scalingAskedFor && !trial.problem.empty()) {
                throw Error(trial.problem);
            }
        }
    }
    if (stopRequested()) {
        throw Error("interrupted");
    }
}

} // namespace

void addBenchCommand(Command program) {
    const auto owner = std::make_shared<BenchOptions>();
    BenchOptions& options = *owner;
    Command command = program.subcommand(
        "bench", "Time the backends on soups or a model, and check that they agree",
        [owner] { bench(*owner); });
    command.option(
        "--preset", "classic|mpar|wide",
        "classic: sizes 500 to 6000 for 1000 generations, with MPI, after Millán et al.; mpar: the "
        "array benchmarks of ParModelica; wide: every kind of model, beside this machine's limits",
        [&](const std::string& text) {
            options.preset = parseChoice("preset", text, kBenchPresets);
        });
    command.list("--size,--sizes", "WxH,...", "Grid sizes (default 1024,4096, or a model's own)",
                 [&](const std::string& text) { options.sizes.push_back(parseSides(text)); });
    command.list("--backend,--backends", "NAME,...", "Default: all that are available but mpi",
                 [&](const std::string& text) {
                     options.backends.push_back(parseChoice("backend", text, kBackends));
                 });
    command.option("--baseline", "NAME", "The backend that speed-ups are over (default serial)",
                   [&](const std::string& text) {
                       options.baseline = parseChoice("backend", text, kBackends);
                   });
    command.list("--threads", "N,...", "Thread counts for openmp", [&](const std::string& text) {
        options.counts.threads.push_back(static_cast<int>(parseCount(text, 1, kThreadLimit)));
    });
    command.list("--ranks", "N,...", "Rank counts for mpi", [&](const std::string& text) {
        options.counts.ranks.push_back(static_cast<int>(parseCount(text, 1, kRankLimit)));
    });
    command.list("--scaling", "strong,weak",
                 "Also scale mpi over the rank counts, from the last size",
                 [&](const std::string& text) {
                     options.scalings.push_back(parseChoice("scaling", text, kScalings));
                 });
    command.deviceOptions(options.tuning);
    command.tuningOptions(options.tuning);
    command.option("model", "FILE|NAME", "A pattern or a model; without one, a soup",
                   [&](const std::string& text) { options.soup.source = text; });
    command.soupOptions(options.soup);
    command.parameterOptions(options.soup);
    command.option("--steps", "N", "Generations to time (default: to suit the size)",
                   [&](const std::string& text) {
                       const BigCount steps = parseGeneration(text);
                       options.settings.steps =
                           steps > 0 && steps.fitsIndex() ? steps.clamped() : parseCount(text, 1);
                   });
    command.option(
        "--repeats", "N", "The most timed runs of each backend (default 5)",
        [&](const std::string& text) { options.settings.repeats = parseCount(text, 1); });
    command.option(
        "--patience", "SECONDS", "Start no repeat, and stop reference, after this long (default 2)",
        [&](const std::string& text) { options.settings.patience = parseSeconds(text); });
    command.noSkipFlag(options.tuning);
    command.option(
        "--plot", "FILE",
        "Also draw the window's charts, as .png, .svg or .pdf, or save their numbers as .csv",
        [&](const std::string& text) {
            requireChartFormat(text);
            options.plot = text;
        });
    command.flag("--csv", options.csv, "Print CSV");
    command.flag("--json", options.json, "Print one JSON object");
}

} // namespace tessera
