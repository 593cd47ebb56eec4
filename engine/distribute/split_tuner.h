#pragma once

#include "distribute/block.h"

namespace tessera {

/// Chooses each device's share of a grid from what their steps cost.
///
/// The aim is that all devices finish together. Halos may cost more than the slower devices
/// contribute, so the tuner also tries the fastest device alone, and keeps the better way. These
/// trials become rarer as the run goes on.
class SplitTuner {
public:
    /// Starts from these shares, of which only the proportions matter.
    explicit SplitTuner(std::vector<double> shares);

    const std::vector<double>& shares() const { return shares_; }
    /// Whether a first choice has been made, and no trial is under way.
    bool settled() const { return nextTrialAt_ > 0 && !onTrial_; }

    /// Records some steps that took `seconds` of wall time. Returns whether the shares changed.
    bool note(double seconds, std::span<const BlockCosts> devices);
    /// Records how long moving the cells took, so that costly moves are made rarely.
    void noteMove(double seconds);

private:
    /// One device's measured costs, in seconds for each cell update.
    struct Device {
        /// The stepping time for each update of the device's own cells. Zero until measured.
        double stepping = 0;
        /// The halo time for each update of the whole grid.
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
    /// The measurements since the last switch between sharing and using one device alone.
    int measurements_ = 0;
    /// Seconds for each cell update: the present way, and the other when it was last used.
    double pace_ = 0;
    double otherPace_ = 0;
    double elapsed_ = 0;
    double nextTrialAt_ = 0;
    double nextMoveAt_ = 0;
};

} // namespace tessera
