#pragma once

#include "distribute/block.h"

namespace tessera {

/// Chooses each device's share of a grid from what their steps cost.
///
/// It aims at shares with which all finish together. Halos may cost more than the slower devices
/// bring, so it also tries the fastest alone, and keeps the better way. Such trials grow ever
/// rarer.
class SplitTuner {
public:
    /// Only their proportions matter.
    explicit SplitTuner(std::vector<double> shares);

    const std::vector<double>& shares() const { return shares_; }
    /// Whether a first choice has been made, and no trial is under way.
    bool settled() const { return nextTrialAt_ > 0 && !onTrial_; }

    /// Tells of steps that took this long by the clock. Returns whether the shares have changed.
    bool note(double seconds, std::span<const BlockCosts> devices);
    /// Tells how long it took to move the cells, which is not to happen often.
    void noteMove(double seconds);

private:
    /// In seconds for each update.
    struct Device {
        /// Of its own cells. Zero until it has been measured.
        double stepping = 0;
        /// Of the whole grid's.
        double halo = 0;
    };

    void learn();
    void rebalance();
    void switchWay();
    /// Seconds for each update of the whole grid.
    double predictedPace(const std::vector<double>& shares) const;
    std::vector<double> balancedShares() const;

    std::vector<double> shares_;
    std::vector<Device> devices_;

    /// The measurement under way. The first steps after a move are left out of it.
    std::vector<BlockCosts> sums_;
    double seconds_ = 0;
    bool warm_ = false;

    bool alone_ = false;
    bool onTrial_ = false;
    /// Measurements since the way was switched.
    int measurements_ = 0;
    /// Of this way, and of the other when it was last used.
    double pace_ = 0;
    double otherPace_ = 0;
    double elapsed_ = 0;
    double nextTrialAt_ = 0;
    double nextMoveAt_ = 0;
};

} // namespace tessera
