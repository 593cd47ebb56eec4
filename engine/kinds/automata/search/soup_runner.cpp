#include "kinds/automata/search/soup_runner.h"

namespace tessera::search {
namespace {

constexpr Index kLongStep = SoupPlane::kLongestStep;
constexpr Index kLongestWindow = 7680;

/// The least number of looks after which the population has been repeating for a while.
std::optional<Index> lagOf(std::span<const Index> populations) {
    constexpr Index kLongestLag = 32;
    for (Index lag = 1; lag <= std::min(kLongestLag, std::ssize(populations) / 3); ++lag) {
        if (std::ranges::equal(populations.last(2 * lag),
                               populations.last(3 * lag).first(2 * lag))) {
            return lag;
        }
    }
    return std::nullopt;
}

bool anyMeet(const std::vector<Course>& ships, const std::vector<Course>& all) {
    // Those that keep pace were seen to keep apart.
    return std::ranges::any_of(ships, [&](const Course& ship) {
        return std::ranges::any_of(all, [&](const Course& other) {
            return !ship.keepsPaceWith(other) && ship.meeting(other, 0);
        });
    });
}

} // namespace

SoupRunner::SoupRunner(const Rule& rule, const Execution& resolved)
    : SoupRunner(tableForCensus(rule), soupStepperFor(rule, resolved)) {}

SoupRunner::SoupRunner(const BlockTable& table, const SoupStepper& stepper)
    : plane_(stepper), catalogue_(table, stepper), fleet_(plane_, catalogue_) {}

const std::vector<Index>& SoupRunner::objectsFrom(const CellList& start) {
    fleet_.clear();
    catalogue_.prune();
    objects_.clear();
    if (!settleQuickly(start)) {
        settleSlowly();
    }
    return objects_;
}

bool SoupRunner::hasExploded() {
    if (!isPastLimits(plane_)) {
        return false;
    }
    objects_ = {catalogue_.kindNamed("zz_EXPLOSIVE")};
    return true;
}

bool SoupRunner::settleQuickly(const CellList& start) {
    // How much debris an endless puffer leaves depends on this. apgsearch waits about as long.
    constexpr Index kPatience = 30'000;
    constexpr Index kBetweenLifts = 5 * kLongStep;
    // A multiple of the common periods.
    constexpr Index kBetweenLooks = 120;
    plane_.clear();
    plane_.toggle(start);
    populations_.clear();
    Index window = 0;
    for (generation_ = 0; generation_ < kPatience;) {
        fleet_.dropThoseAtRisk(generation_);
        plane_.step();
        generation_ += kLongStep;
        if (plane_.isQuiet()) {
            if (fleet_.hasLeft(generation_)) {
                countQuietPlane();
                return true;
            }
            continue;
        }
        if (generation_ % kBetweenLifts == 0) {
            fleet_.lift(generation_);
        }
        if (generation_ % kBetweenLooks != 0) {
            continue;
        }
        if (hasExploded()) {
            return true;
        }
        populations_.push_back(plane_.population());
        if (const std::optional<Index> lag = lagOf(populations_)) {
            window = std::min(kLongestWindow, std::max(2 * window, *lag * kBetweenLooks));
            fleet_.dropAll(generation_);
            if (tryToCount(window, Growth::Fails)) {
                return true;
            }
            populations_.clear();
        }
    }
    return false;
}

void SoupRunner::settleSlowly() {
    constexpr Index kFirstWindow = 1280;
    constexpr Index kFirstWait = 120;
    constexpr Index kLastWait = kFirstWait << 8U;
    fleet_.dropAll(generation_);
    Index window = kFirstWindow;
    for (Index wait = kFirstWait;
         !tryToCount(window, wait > kLastWait ? Growth::AnythingGoes : Growth::IsNamed);
         wait *= 4) {
        for (Index waited = 0; waited < wait; waited += kFirstWait) {
            plane_.advance(kFirstWait);
            if (hasExploded()) {
                return;
            }
        }
        window = std::min(kLongestWindow, 8 * wait);
    }
}

void SoupRunner::count(Catalogue::Entry& entry) {
    const std::vector<Index>& kinds = catalogue_.kindsIn(entry);
    objects_.insert(objects_.end(), kinds.begin(), kinds.end());
}

void SoupRunner::countQuietPlane() {
    plane_.step(kLongStep, true);
    plane_.takeClusters([&](CellList& cells) {
        if (Catalogue::Entry* const entry = catalogue_.find(cells, kLongStep)) {
            count(*entry);
        } else {
            objects_.push_back(catalogue_.kindNamed("zz_EXPLOSIVE"));
        }
    });
    for (Catalogue::Entry* const ship : fleet_.entries()) {
        count(*ship);
    }
}

bool SoupRunner::tryToCount(Index generations, Growth growth) {
    for (Index made = 0; made < generations; made += kLongStep) {
        plane_.step(kLongStep, true);
        if (hasExploded()) {
            return true;
        }
    }
    generation_ += generations;
    std::vector<Catalogue::Entry*> entries;
    std::vector<Course> courses;
    std::vector<Course> ships;
    std::vector<CellList> restless;
    plane_.takeClusters([&](CellList& cells) {
        if (growth == Growth::Fails && !restless.empty()) {
            return;
        }
        const Point origin = boundsOf(cells).origin();
        Catalogue::Entry* const entry = catalogue_.find(cells, generations);
        if (entry == nullptr) {
            return restless.push_back(cells);
        }
        entries.push_back(entry);
        courses.emplace_back(entry->object, origin, 0);
        ships.insert(ships.end(), entry->object.moves() ? 1 : 0, courses.back());
    });
    if ((growth == Growth::Fails && !restless.empty()) ||
        (growth != Growth::AnythingGoes && restless.empty() && anyMeet(ships, courses))) {
        return false;
    }
    for (const CellList& cells : restless) {
        const std::string name = catalogue_.growthOf(cells).value_or("PATHOLOGICAL");
        // A puffer may yet turn regular.
        const bool isInDoubt =
            name == "PATHOLOGICAL" || (name == "zz_LINEAR" && generations < kLongestWindow);
        if (isInDoubt && growth != Growth::AnythingGoes) {
            objects_.clear();
            return false;
        }
        objects_.push_back(catalogue_.kindNamed(name));
    }
    for (Catalogue::Entry* const entry : entries) {
        count(*entry);
    }
    return true;
}

} // namespace tessera::search
