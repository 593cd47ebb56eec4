#pragma once

#include "desktop/widgets/bar_chart.h"
#include "desktop/widgets/plot.h"
#include "study/benchmark.h"

namespace tessera {

/// On a logarithmic scale, since backends lie orders of magnitude apart.
std::vector<BarChart::Bar> trialBars(const std::vector<Trial>& trials, Backend baseline,
                                     std::string_view unit);
/// Each backend's rate against the side of the grid.
Plot::Data rateBySize(const std::vector<Trial>& trials);
/// OpenMP's rate against its threads, for each size.
Plot::Data rateByThreads(const std::vector<Trial>& trials);
/// Whether the backends agreed, in a sentence.
QString verdictOn(const std::vector<Trial>& trials);

/// The side of a square or a cube with as many cells as a grid of these sides.
double meanSideOf(const std::vector<Index>& sides);

} // namespace tessera
