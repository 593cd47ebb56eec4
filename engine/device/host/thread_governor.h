#pragma once

#include "device/host/processor.h"

#include <array>

namespace tessera {

/// Decides whether one recurring loop is quicker on its team of threads, or on the caller's alone.
///
/// A team loses on a short loop, and on a busy machine, where it waits for whichever thread has
/// been put aside. Both ways are timed on the loop's own runs. The slower is tried again now and
/// then, so seldom that the trials take about a fortieth of the time.
class ThreadGovernor {
public:
    /// From one item, run alone, of a loop that has so many.
    ThreadGovernor(double itemSeconds, double items, bool (*isBusy)() = isMachineBusy);

    bool wantsTeam() const { return team_; }
    /// After each run, which was made as `wantsTeam` said.
    void note(double seconds, double items);

private:
    bool isTeamHopeless(double loopSeconds) const;
    void change(double loss);

    bool (*isBusy_)();
    bool team_;
    bool hadTeam_ = false;
    double lastRun_ = 0;
    /// Seconds an item: alone, and on the team.
    std::array<double, 2> costs_;
    /// Of the runs since the last change. The older ones fade.
    double seconds_ = 0;
    double items_ = 0;
    /// Since the last change, and what the way that was left then had lost.
    double age_ = 0;
    double lastLoss_;
    /// What waking the team took, which is no part of its usual cost.
    double waking_ = 0;
};

} // namespace tessera
