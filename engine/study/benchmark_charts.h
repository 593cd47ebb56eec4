#pragma once

#include "picture/charts/chart.h"
#include "study/scaling.h"

namespace tessera {

// The charts of the window's comparisons and of `bench --plot`.

/// "OpenMP, 8 threads, static"
std::string titleOf(const Execution& execution);

/// The side of a square or a cube with as many cells as a grid of these sides.
double meanSideOf(const std::vector<Index>& sides);

/// The share of the work that more workers do not speed up, by Amdahl's law. It is fitted by least
/// squares to the times, which are 1 / speed-up. A sample's x is its workers, and y its speed-up.
double serialShareOf(std::span<const Chart::Sample> speedUps);

/// A bar for each trial's rate, and one for its share of its limit, if any has one.
std::vector<Chart> backendCharts(const std::vector<Trial>& trials, Backend baseline,
                                 const Model& model);

/// Rate against size, speed-up and efficiency against threads and ranks, and the shares of the
/// limits at the largest size. Those that the trials say nothing about are left out.
std::vector<Chart> sweepCharts(const std::vector<Trial>& trials,
                               const std::vector<ScalingStudy>& studies = {});

} // namespace tessera
