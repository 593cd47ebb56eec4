#include "kinds/stencils/running/pass_tuner.h"

#include "base/log.h"
#include "device/kernel_cache.h"

namespace tessera::stencil {
namespace {

/// A shorter run would end before the other plans were compiled.
constexpr double kSecondsBeforeTuning = 0.5;
constexpr double kTrialSeconds = 0.04;

bool isBeingMade(const std::shared_future<PassKernel>& pass) {
    return pass.valid() && !isReady(pass);
}

bool canRun(const std::shared_future<PassKernel>& pass) {
    try {
        pass.get();
        return true;
    } catch (const Error& error) {
        logProblem(std::string("a pass of several steps is not used: ") + error.what());
        return false;
    }
}

} // namespace

PassTuner::PassTuner(std::vector<PassPlan> plans, Maker make,
                     const std::optional<std::filesystem::path>& memory)
    : make_(std::move(make)), memory_(memory.value_or("")) {
    const std::optional<std::string> remembered = readFile(memory_);
    const auto known = std::ranges::find(plans, remembered, describe);
    untried_ = plans;
    if (known != plans.end() || !memory) {
        plans = {known != plans.end() ? *known : plans.front()};
    }
    std::erase(untried_, plans.front());
    entries_.reserve(plans.size());
    for (const PassPlan& plan : plans) {
        entries_.push_back({plan});
    }
    startMaking(entries_.front());
}

void PassTuner::waitForFirstPass(std::chrono::duration<double> patience) {
    Entry& first = entries_.front();
    if (!isReady(first.pass, patience)) {
        return;
    }
    if (!canRun(first.pass)) {
        // The next may suit a smaller device.
        first.plan = untried_.empty() ? PassPlan{} : untried_.front();
        std::erase(untried_, first.plan);
        startMaking(first);
        entries_.erase(
            std::remove_if(entries_.begin() + 1, entries_.end(),
                           [plan = first.plan](const Entry& entry) { return entry.plan == plan; }),
            entries_.end());
        return waitForFirstPass(patience);
    }
    phase_ = entries_.size() > 1 ? Phase::Waiting : Phase::Settled;
}

const PassKernel& PassTuner::pass() const {
    static const PassKernel kNone;
    return phase_ == Phase::Starting ? kNone : entries_[current_].pass.get();
}

void PassTuner::startMaking(Entry& entry) const {
    entry.pass = compileInBackground(
        phase_ == Phase::Starting ? Compilation::Awaited : Compilation::Trial,
        [make = make_, plan = entry.plan] { return plan.steps > 0 ? make(plan) : PassKernel(); });
}

void PassTuner::note(Index steps, double seconds) {
    waited_ += seconds;
    if (phase_ == Phase::Starting) {
        waitForFirstPass({});
    } else if (phase_ == Phase::Waiting && waited_ > kSecondsBeforeTuning) {
        std::for_each(entries_.begin() + 1, entries_.end(),
                      [&](Entry& entry) { startMaking(entry); });
        phase_ = Phase::Compiling;
    } else if (phase_ == Phase::Compiling &&
               std::ranges::none_of(entries_, isBeingMade, &Entry::pass)) {
        phase_ = Phase::Trying;
    } else if (Entry& entry = entries_[current_];
               phase_ == Phase::Trying && std::exchange(entry.warm, true)) {
        entry.steps += steps;
        entry.seconds += seconds;
        if (entry.seconds > kTrialSeconds) {
            tryFrom(current_ + 1);
        }
    }
}

void PassTuner::tryFrom(std::size_t index) {
    for (current_ = index; current_ < entries_.size(); ++current_) {
        if (canRun(entries_[current_].pass)) {
            return;
        }
    }
    entries_ = {*std::ranges::max_element(entries_, {}, &Entry::rate)};
    current_ = 0;
    phase_ = Phase::Settled;
    logNote("the fastest way to step was " + describe(plan()));
    writeCacheEntry(memory_, describe(plan()));
}

} // namespace tessera::stencil
