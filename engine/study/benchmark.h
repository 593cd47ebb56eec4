#pragma once

#include "model/kind.h"

namespace tessera {

struct BenchmarkSettings {
    std::vector<Execution> executions;
    /// The steps to time. When unset, enough are chosen to keep `serial` busy for a moment.
    std::optional<Index> steps;
    Index repeats = 5;
    /// No repeat starts once a backend has used this many seconds, and `reference` stops there.
    double patience = 2;
    /// Whether to take only a quick look. Every execution then makes as many steps as the first,
    /// which should be the slowest, makes in a few hundredths of a second.
    bool brief = false;
    /// Whether even a quick look waits for each backend to find its fastest way.
    bool alwaysTunes = false;
    /// The algorithm to prefer, for executions that name none. By default, the model's first.
    std::string algorithm;
};

/// Backends are compared on one algorithm: the preferred one, or the nearest that all can run.
Execution onCommonAlgorithm(const Model& model, const BenchmarkSettings& settings,
                            Execution execution);

enum class Check {
    /// There was nothing to compare with.
    None,
    Checksum,
    /// See Resizable::agreesOnLightCones. For a `reference` that could not make every step.
    LightCones,
    /// See Simulation::roundedResults. The checksums differ, as they may where BLAS or a Fourier
    /// transform has a part.
    Tolerance,
    Failed,
};

/// See Simulation::roundedResults.
using Results = std::vector<std::vector<double>>;
/// Compares, within a tolerance, the results of two runs whose checksums differ.
Check checkRounded(const Results& ones, const Results& others);

/// The most cell updates a second that a device could make of a model.
struct Limit {
    double rate;
    /// Whether memory sets it. Otherwise arithmetic does.
    bool isMemory;

    std::string_view cause() const { return isMemory ? "memory" : "arithmetic"; }
};

/// One backend on one grid.
struct Trial {
    Execution execution;
    /// The grid's side along each axis.
    std::vector<Index> size;
    /// The program's name, set only where one report covers several.
    std::string program;
    /// Why the trial could not run. Everything below is then empty.
    std::string problem;
    /// Whether the problem is an InputError.
    bool badInput = false;

    /// What was timed. `reference` may make fewer steps, on a part of the grid.
    Index steps = 0;
    std::vector<Index> timedSize;
    Work work;
    /// The steps in one pass through memory.
    Index depth = 1;
    /// Medians over the repeats. Compilation and a warm-up are left out.
    double seconds = 0;
    /// The part of `seconds` that went on halos.
    double haloSeconds = 0;
    double fillSeconds = 0;
    /// An array program's copies between host and parallel variables. Not part of `seconds`.
    double transferSeconds = 0;
    /// The slowest repeat less the fastest, as a share of the median.
    double spread = 0;
    /// Set only if the trial made every step on the whole grid.
    std::optional<std::uint64_t> checksum;
    Check check = Check::None;
    /// See Traits::roundingGrows. The largest after one step, as a share of its variable's size.
    std::optional<double> difference;
    /// Set only by `measureLimits`.
    std::optional<Limit> limit;

    bool ran() const { return seconds > 0; }
    /// Cell updates a second: `computedRate` leaves out skipped cells, and `totalRate` counts them.
    double computedRate() const { return ran() ? work.computed() / seconds : 0; }
    double totalRate() const { return ran() ? work.updates / seconds : 0; }
    std::optional<double> shareOfLimit() const {
        return limit ? std::optional(computedRate() / limit->rate) : std::nullopt;
    }
};

/// Times every execution from the same state, and checks that they agree. The trials are in the
/// order of the executions. Returns none if cancelled.
std::vector<Trial> compareBackends(const Scenario& scenario, const BenchmarkSettings& settings,
                                   const Progress& progress = {});

/// Makes a scenario, given a side for each axis or one for all. No sides keeps the model's own.
using ScenarioOfSize = std::function<Scenario(const std::vector<Index>& sides)>;
/// Loads the source again at each size.
ScenarioOfSize ofAnySize(ModelOptions options);

/// Runs `compareBackends` at each size in turn. If cancelled, returns the sizes that were finished.
std::vector<Trial> sweepSizes(const ScenarioOfSize& scenario,
                              const std::vector<std::vector<Index>>& sizes,
                              const BenchmarkSettings& settings, const Progress& progress = {});

struct Counts {
    /// For `openmp`.
    std::vector<int> threads;
    /// For `mpi`.
    std::vector<int> ranks;
};

/// One execution for each backend, or one for each of its counts.
std::vector<Execution> executionsFor(const std::vector<Backend>& backends, const Counts& counts,
                                     const Execution& base);
/// The backends that can run here, except `mpi`, whose workers are started only on request.
std::vector<Backend> availableBackends();

double median(std::vector<double> values);

} // namespace tessera
