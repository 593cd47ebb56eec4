#pragma once

#include "study/scaling.h"

namespace tessera {

std::string_view nameOf(Check check);

struct SpeedUp {
    double factor;
    /// The noise of both trials together, as a share of the factor.
    double spread;
};

/// A trial's speed-up over the baseline's trial of the same steps and state, if there is one.
std::optional<SpeedUp> speedUp(const Trial& trial, Backend baseline,
                               const std::vector<Trial>& trials);
std::optional<double> factorOf(const std::optional<SpeedUp>& speedUp);
/// "1,240x" or "3.5x", and "3.5x ±20%" if it is noisy. "-" for nothing.
std::string formatSpeedUp(const std::optional<SpeedUp>& speedUp);
/// "1.2 G cells/s", or "1.2 G cells/s computed, 48 G with skipped"
std::string formatRates(const Work& work, double seconds, std::string_view unit);

bool anyDisagree(const std::vector<Trial>& trials);

std::string benchmarkTable(const std::vector<Trial>& trials, Backend baseline);
/// Each trial beside its limit.
std::string limitTable(const std::vector<Trial>& trials);
std::string scalingTable(const ScalingStudy& study);
std::string benchmarkCsv(const std::vector<Trial>& trials, Backend baseline,
                         const std::vector<ScalingStudy>& studies = {});

} // namespace tessera
