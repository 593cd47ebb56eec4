#pragma once

#include "model/kind.h"

namespace tessera {

struct BenchmarkSettings {
    std::vector<Execution> executions;
    /// Nothing picks enough to keep `serial` busy for a moment.
    std::optional<Index> steps;
    Index repeats = 5;
    /// No repeat starts once a backend has used this many seconds, and `reference` stops there.
    double patience = 2;
    /// For a glance: the first execution, which should be the slowest, picks a few hundredths of a
    /// second's steps, and every one makes those.
    bool brief = false;
};

enum class Check {
    /// There was nothing to compare with.
    None,
    Checksum,
    /// See Resizable::agreesOnLightCones. For a `reference` that could not make every step.
    LightCones,
    /// See Simulation::roundedResults. The checksums differ, as they may where BLAS has a part.
    Tolerance,
    Failed,
};

/// See Simulation::roundedResults.
using Results = std::vector<std::vector<double>>;
/// For two runs whose checksums differ.
Check checkRounded(const Results& ones, const Results& others);

/// One backend on one grid.
struct Trial {
    Execution execution;
    /// One for each axis.
    std::vector<Index> size;
    /// Only where one report has several programs.
    std::string program;
    /// Why it could not run. Everything below is then empty.
    std::string problem;
    /// Whether the problem is an InputError.
    bool badInput = false;

    /// What was timed. `reference` may make fewer steps, on a part of the grid.
    Index steps = 0;
    std::vector<Index> timedSize;
    Work work;
    /// Medians over the repeats. Compilation and a warm-up are left out.
    double seconds = 0;
    /// A part of `seconds`.
    double haloSeconds = 0;
    double fillSeconds = 0;
    /// An array program's, which is no part of `seconds`.
    double transferSeconds = 0;
    /// The slowest repeat less the fastest, as a share of the median.
    double spread = 0;
    /// Only after every step on the whole grid.
    std::optional<std::uint64_t> checksum;
    Check check = Check::None;

    bool ran() const { return seconds > 0; }
    /// Of the cells that were computed, and of all, skipped or not.
    double computedRate() const { return ran() ? work.computed() / seconds : 0; }
    double totalRate() const { return ran() ? work.updates / seconds : 0; }
};

/// Times every execution from the same state, and checks that they agree. The trials are in the
/// order of the executions. Returns none if cancelled.
std::vector<Trial> compareBackends(const Scenario& scenario, const BenchmarkSettings& settings,
                                   const Progress& progress = {});

/// Given one side for each axis, or one for all. None keeps the model's own.
using ScenarioOfSize = std::function<Scenario(const std::vector<Index>& sides)>;
/// Loads the source again at each size.
ScenarioOfSize ofAnySize(ModelOptions options);

/// The same at each size in turn. If cancelled, returns the sizes that were finished.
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
/// Without `mpi`, whose workers are started only when they are asked for.
std::vector<Backend> availableBackends();

double median(std::vector<double> values);

} // namespace tessera
