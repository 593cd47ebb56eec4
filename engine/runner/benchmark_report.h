#pragma once

#include "runner/scaling.h"

namespace tessera {

std::string_view nameOf(Check check);

/// How many times faster a trial is than the baseline's on the same size, if there is one.
std::optional<double> speedUp(const Trial& trial, Backend baseline,
                              const std::vector<Trial>& trials);
/// "1,240x", "3.5x", or "-" for nothing.
std::string formatSpeedUp(std::optional<double> factor);

bool anyDisagree(const std::vector<Trial>& trials);

std::string benchmarkTable(const std::vector<Trial>& trials);
std::string scalingTable(const ScalingStudy& study);
std::string benchmarkCsv(const std::vector<Trial>& trials,
                         const std::vector<ScalingStudy>& studies = {});

} // namespace tessera
