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
    /// `itemSeconds` is the time that one of the loop's `items` took on a single thread.
    ThreadGovernor(double itemSeconds, double items, bool (*isBusy)() = isMachineBusy);

    bool wantsTeam() const { return team_; }
    /// Records the time of one run of the loop, which must have been made as `wantsTeam` said.
    void note(double seconds, double items);

private:
    bool isTeamHopeless(double loopSeconds) const;
    void change(double loss);

    bool (*isBusy_)();
    bool team_;
    bool hadTeam_ = false;
    double lastRun_ = 0;
    /// The seconds that an item takes: first alone, then on the team.
    std::array<double, 2> costs_;
    /// Totals over the runs since the last switch between team and alone. Older runs fade.
    double seconds_ = 0;
    double items_ = 0;
    /// The seconds run since the last switch, and the seconds that the abandoned way had lost.
    double age_ = 0;
    double lastLoss_;
    /// What waking the team took, which is no part of its usual cost.
    double waking_ = 0;
};

} // namespace tessera
