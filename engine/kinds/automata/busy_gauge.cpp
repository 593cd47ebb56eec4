#include "kinds/automata/busy_gauge.h"

#include <cmath>
#include <utility>

namespace tessera {
namespace {

/// The samples cover about one part in this many of a small grid.
constexpr double kSampleRarity = 32;
constexpr double kMostSamples = 64;
constexpr Index kLongestRest = 16384;

} // namespace

BusyGauge::BusyGauge(const Region& extent, Size sampleSize, double breakEven, double spread)
    : breakEven_(breakEven), spread_(spread) {
    const auto count = static_cast<int>(
        std::clamp(extent.size().area() / sampleSize.area() / kSampleRarity, 4.0, kMostSamples));
    for (int index = 0; index < count; ++index) {
        // Steps of the golden ratio across, and even ones down, leave no large gap.
        const double across = std::fmod(0.5 + index * 0.6180339887, 1.0);
        const double down = (index + 0.5) / count;
        const Point offset{static_cast<Index>(across * static_cast<double>(extent.width())),
                           static_cast<Index>(down * static_cast<double>(extent.height()))};
        samples_.push_back(
            Region::centred(sampleSize).moved(extent.origin() + offset).intersected(extent));
    }
    last_.resize(samples_.size());
    beforeLast_.resize(samples_.size());
}

bool BusyGauge::looksQuiet(std::span<const std::uint64_t> signatures, Index generation) {
    if (runSteps_ > 0) {
        endRun(runAwakeSteps_ <= breakEven_ * runSteps_, generation);
    }
    // After going back, a sample may be as it was only because it is the same moment.
    if (std::exchange(lookedAt_, generation) >= generation) {
        std::ranges::fill(last_, 0);
        std::ranges::fill(beforeLast_, 0);
    }
    Index busy = 0;
    for (std::size_t index = 0; index < samples_.size(); ++index) {
        const std::uint64_t now = signatures[index];
        busy += now != 0 && now != last_[index] && now != beforeLast_[index] ? 1 : 0;
        beforeLast_[index] = std::exchange(last_[index], now);
    }
    const bool resting =
        gaveUpAt_ >= 0 && generation >= gaveUpAt_ && generation - gaveUpAt_ < rest_;
    return !resting && spread_ * shareOf(busy, std::ssize(samples_)) < breakEven_;
}

bool BusyGauge::isTooBusy(double awakeShare, Index generation) {
    if (awakeShare > breakEven_) {
        endRun(false, generation);
    }
    return awakeShare > breakEven_;
}

void BusyGauge::notePatches(Index steps, double awakeShare) {
    runSteps_ += static_cast<double>(steps);
    runAwakeSteps_ += awakeShare * static_cast<double>(steps);
}

void BusyGauge::endRun(bool paid, Index generation) {
    runSteps_ = runAwakeSteps_ = 0;
    rest_ = paid ? kShortestRest / 2 : std::min(2 * rest_, kLongestRest);
    gaveUpAt_ = paid ? -1 : generation;
}

} // namespace tessera
