#include "device/host/thread_governor.h"

#include "base/stopwatch.h"

#include <utility>

namespace tessera {
namespace {

/// A loop that takes fewer seconds than this is first assumed to be quicker alone.
constexpr double kWorthATeam = 100e-6;
/// A team is not even tried on a loop shorter than this.
constexpr double kTooShortForATeam = 15e-6;
/// A team takes about this long to start and end, so a loop has none until it has run as long.
constexpr double kStartingATeam = 3e-3;
/// A loss of fewer seconds than this may be chance.
constexpr double kTolerance = 150e-6;
constexpr double kLongestWaking = 1e-3;
/// How far back the runs count. It spans several of the scheduler's turns.
constexpr double kMemory = 0.06;
/// The slower way is tried again after this many times what a trial loses.
constexpr double kPatience = 40;
/// A way that seems to have become slower is still kept for this many times the last loss.
constexpr double kLeastStay = 10;
/// About how long a team waits for a thread that the scheduler has put aside.
constexpr double kSchedulersTurns = 0.03;

/// The time since any loop of this thread last ran on a team.
std::optional<Stopwatch>& sinceLastTeam() {
    thread_local std::optional<Stopwatch> since;
    return since;
}

} // namespace

ThreadGovernor::ThreadGovernor(double itemSeconds, double items, bool (*isBusy)())
    : isBusy_(isBusy),
      team_(itemSeconds * items > kStartingATeam && !isTeamHopeless(itemSeconds * items)),
      costs_{itemSeconds, itemSeconds * (itemSeconds * items > kWorthATeam ? 0.5 : 2)},
      lastLoss_(team_ ? 0 : kStartingATeam / kLeastStay) {}

/// On a busy machine even a trial is costly. A recent team still spins, and would look like load.
bool ThreadGovernor::isTeamHopeless(double loopSeconds) const {
    const std::optional<Stopwatch>& since = sinceLastTeam();
    return loopSeconds < kSchedulersTurns && (!since || since->seconds() > kMemory) && isBusy_();
}

void ThreadGovernor::note(double seconds, double items) {
    if (team_) {
        sinceLastTeam().emplace();
    }
    const double other = costs_.at(team_ ? 0 : 1);
    if (std::exchange(age_, age_ + seconds) == 0 && team_) {
        const double longest = std::exchange(hadTeam_, true) ? kLongestWaking : 4 * kStartingATeam;
        waking_ = std::clamp(seconds - other * items / 2, 0.0, longest);
        seconds -= waking_;
    }
    const double kept = std::min(1.0, kMemory / std::max(seconds_, kMemory));
    seconds_ = seconds_ * kept + seconds;
    items_ = items_ * kept + items;
    const double cost = costs_.at(team_ ? 1 : 0) = seconds_ / items_;

    // The shorter of two runs counts, as one may have been put aside for another program.
    if (std::min(std::exchange(lastRun_, seconds), seconds) < kTooShortForATeam && !team_) {
        return;
    }
    const double loss = seconds_ - other * items_;
    const double trialLoss = std::max({lastLoss_, (other - cost) * items, kTolerance});
    const bool loses = loss > kTolerance && age_ > kLeastStay * lastLoss_;
    if (!loses && (loss > 0 || age_ <= kPatience * trialLoss)) {
        return;
    }
    if (!team_ && isTeamHopeless(cost * items)) {
        lastLoss_ = std::max(lastLoss_, kTolerance);
        age_ = 0;
    } else {
        change(loses ? loss + waking_ : 0);
    }
}

void ThreadGovernor::change(double loss) {
    team_ = !team_;
    lastLoss_ = loss;
    seconds_ = items_ = age_ = waking_ = 0;
}

} // namespace tessera
