#include "distribute/split_tuner.h"

#include <cmath>
#include <numeric>
#include <utility>

namespace tessera {
namespace {

constexpr double kMeasurementSeconds = 0.04;
/// This many measurements are enough for the shares to find their balance.
constexpr int kBalancingMeasurements = 4;
/// The cut moves only for a predicted gain of this much.
constexpr double kWorthMoving = 0.03;
/// A device whose share would be less than this only gets in the way.
constexpr double kLeastShare = 0.02;
/// Once settled, moving cells takes at most one part in this many of the time.
constexpr double kMoveRarity = 50;
/// Each trial comes this many times later than the last.
constexpr double kTrialRarity = 16;

std::vector<double> normalised(std::vector<double> weights) {
    const double total = std::reduce(weights.begin(), weights.end());
    for (double& weight : weights) {
        weight /= total;
    }
    return weights;
}

} // namespace

SplitTuner::SplitTuner(std::vector<double> shares)
    : shares_(normalised(std::move(shares))), devices_(shares_.size()), sums_(shares_.size()) {}

bool SplitTuner::note(double seconds, std::span<const BlockCosts> devices) {
    elapsed_ += seconds;
    if (!std::exchange(warm_, true)) {
        return false;
    }
    seconds_ += seconds;
    for (std::size_t index = 0; index < devices.size(); ++index) {
        sums_[index].stepping += devices[index].stepping;
        sums_[index].halo += devices[index].halo;
        sums_[index].work = sums_[index].work + devices[index].work;
    }
    if (seconds_ < kMeasurementSeconds) {
        return false;
    }
    learn();

    const std::vector<double> before = shares_;
    const bool measured = ++measurements_ >= (alone_ ? 1 : kBalancingMeasurements);
    if (measured && onTrial_) {
        onTrial_ = false;
        nextTrialAt_ = kTrialRarity * elapsed_;
        if (otherPace_ < pace_) {
            switchWay();
        }
    } else if (measured && elapsed_ >= nextTrialAt_) {
        onTrial_ = true;
        switchWay();
    } else if (!alone_ && (!measured || elapsed_ >= nextMoveAt_)) {
        rebalance();
    }
    warm_ = shares_ == before;
    return !warm_;
}

void SplitTuner::noteMove(double seconds) {
    elapsed_ += seconds;
    nextMoveAt_ = elapsed_ + kMoveRarity * seconds;
}

void SplitTuner::learn() {
    double updates = 0;
    for (const BlockCosts& sum : sums_) {
        updates += sum.work.updates;
    }
    pace_ = std::exchange(seconds_, 0) / updates;
    for (std::size_t index = 0; index < sums_.size(); ++index) {
        const BlockCosts sum = std::exchange(sums_[index], {});
        Device& device = devices_[index];
        if (sum.work.updates > 0 && !alone_) {
            // What was known before a switch is too old to count.
            const double weight = measurements_ > 0 && device.stepping > 0 ? 0.5 : 1;
            device.stepping = std::lerp(device.stepping, sum.stepping / sum.work.updates, weight);
            device.halo = std::lerp(device.halo, sum.halo / updates, weight);
        }
    }
}

double SplitTuner::predictedPace(const std::vector<double>& shares) const {
    double slowest = 0;
    for (std::size_t index = 0; index < shares.size(); ++index) {
        if (shares[index] > 0) {
            slowest =
                std::max(slowest, shares[index] * devices_[index].stepping + devices_[index].halo);
        }
    }
    return slowest;
}

std::vector<double> SplitTuner::balancedShares() const {
    std::vector<double> rates;
    rates.reserve(devices_.size());
    for (const Device& device : devices_) {
        rates.push_back(device.stepping > 0 ? 1 / device.stepping : 0);
    }
    // All finish at the same time, each having spent on halos what it did before.
    double forgone = 0;
    for (std::size_t index = 0; index < rates.size(); ++index) {
        forgone += rates[index] * devices_[index].halo;
    }
    const double finish = (1 + forgone) / std::reduce(rates.begin(), rates.end());
    std::vector<double> shares;
    for (std::size_t index = 0; index < rates.size(); ++index) {
        const double share = rates[index] * (finish - devices_[index].halo);
        shares.push_back(share < kLeastShare / static_cast<double>(rates.size() - 1) ? 0 : share);
    }
    return normalised(shares);
}

void SplitTuner::rebalance() {
    if (std::vector<double> aim = balancedShares();
        predictedPace(aim) < (1 - kWorthMoving) * predictedPace(shares_)) {
        shares_ = std::move(aim);
    }
}

void SplitTuner::switchWay() {
    alone_ = !alone_;
    measurements_ = 0;
    std::swap(pace_, otherPace_);
    shares_ = balancedShares();
    const auto largest = std::ranges::max_element(shares_) - shares_.begin();
    for (Index index = 0; index < std::ssize(shares_); ++index) {
        if (alone_) {
            shares_[index] = index == largest ? 1 : 0;
        } else if (onTrial_) {
            // A device that was left out may suit what the grid has become.
            shares_[index] = std::max(shares_[index], kLeastShare);
        }
    }
    shares_ = normalised(shares_);
}

} // namespace tessera
