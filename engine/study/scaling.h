#pragma once

#include "study/benchmark.h"

namespace tessera {

enum class Scaling {
    /// More ranks share the same grid.
    Strong,
    /// Each rank brings a grid's worth of rows, or in 3-D of slices.
    Weak
};

inline constexpr std::array kScalings{Scaling::Strong, Scaling::Weak};

constexpr std::string_view nameOf(Scaling scaling) {
    return scaling == Scaling::Strong ? "strong" : "weak";
}

/// The `mpi` backend at several rank counts.
struct ScalingStudy {
    Scaling kind;
    std::vector<Trial> trials;

    /// A trial's rate for each rank, divided by the first trial's. Nothing unless both ran.
    std::optional<double> efficiency(const Trial& trial) const;
};

/// 1, 2, 4 and so on, and `most`.
std::vector<int> doublingsUpTo(int most);

/// The settings' executions are the ones to time, and each is checked against `openmp`. If
/// cancelled, it returns the trials that were finished.
ScalingStudy studyScaling(Scaling kind, const ScenarioOfSize& scenario,
                          const std::vector<Index>& size, const BenchmarkSettings& settings,
                          const Progress& progress = {});

} // namespace tessera
