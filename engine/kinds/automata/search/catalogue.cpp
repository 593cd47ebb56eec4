#include "kinds/automata/search/catalogue.h"

#include "kinds/automata/objects/apgcode.h"

#include <cmath>
#include <numeric>

namespace tessera::search {
namespace {

constexpr Index kMostKeptCells = Index{1} << 21;
/// apgsearch looks for no longer period of growth.
constexpr Index kGrowthPeriodLimit = 4800;

} // namespace

Catalogue::Entry& Catalogue::entryOf(CellList& cells) {
    constexpr Index kSide = 8;
    if (const Region box = boundsOf(cells); box.width() <= kSide && box.height() <= kSide) {
        std::uint64_t bits = 0;
        for (const auto [x, y] : cells) {
            bits |= std::uint64_t{1} << ((y - box.top) * kSide + x - box.left);
        }
        return small_[bits];
    }
    normalise(cells);
    return large_[{reinterpret_cast<const char*>(cells.data()), cells.size() * sizeof(Point)}];
}

Catalogue::Entry* Catalogue::find(CellList& cells, Index longestPeriod) {
    Entry& entry = entryOf(cells);
    if (entry.object.phases.empty() && entry.watched < longestPeriod) {
        normalise(cells);
        entry.object = watch(cells, longestPeriod);
        entry.watched = longestPeriod;
        keptCells_ += (entry.object.period() + 1) * (std::ssize(cells) + 4);
    }
    return entry.object.period() > 0 && entry.object.period() <= longestPeriod ? &entry : nullptr;
}

PeriodicObject Catalogue::watch(const CellList& cells, Index longestPeriod) {
    plane_.clear();
    plane_.toggle(cells);
    CellList now;
    for (Index age = 1; age <= longestPeriod && !plane_.isQuiet() && !isPastLimits(plane_); ++age) {
        plane_.step(1);
        if (plane_.population() != std::ssize(cells)) {
            continue;
        }
        plane_.list(plane_.reach(), kMostSoupCells, now);
        if (const Point displacement = normalise(now); now == cells) {
            PeriodicObject object{{cells}, displacement};
            plane_.clear();
            plane_.toggle(cells);
            while (object.period() < age) {
                plane_.step(1);
                plane_.list(plane_.reach(), kMostSoupCells, object.phases.emplace_back());
            }
            return object;
        }
    }
    return {};
}

const std::vector<Index>& Catalogue::kindsIn(Entry& entry) {
    if (entry.kinds.empty()) {
        for (CellList& cells : splitOnce(entry.object, table_)) {
            // It is missing only if it is too large to watch.
            Entry* const part = find(cells, entry.object.period());
            const std::vector<Index> kinds =
                part != nullptr ? kindsIn(*part) : std::vector{kindNamed("PATHOLOGICAL")};
            entry.kinds.insert(entry.kinds.end(), kinds.begin(), kinds.end());
        }
    }
    if (entry.kinds.empty()) {
        entry.kinds = {kindNamed(entry.object.apgcode())};
    }
    return entry.kinds;
}

std::optional<std::string> Catalogue::growthOf(const CellList& cells) {
    // In long steps, from each of the first few generations, so that what has settled is skipped.
    std::vector<Index> populations(3 * kGrowthPeriodLimit);
    for (Index first = 0; first < SoupPlane::kLongestStep; ++first) {
        plane_.clear();
        plane_.toggle(cells);
        plane_.advance(first);
        for (Index age = first; age < std::ssize(populations); age += SoupPlane::kLongestStep) {
            if (isPastLimits(plane_)) {
                return "zz_EXPLOSIVE";
            }
            populations[age] = plane_.population();
            plane_.step();
        }
    }
    for (Index period = 1; period < kGrowthPeriodLimit; ++period) {
        const auto rise = [&](Index from) {
            return populations[from + period] - populations[from];
        };
        Index from = 0;
        while (from < kGrowthPeriodLimit && rise(from) == rise(from + period)) {
            ++from;
        }
        if (from == kGrowthPeriodLimit) {
            return rise(0) > 0 ? std::optional(growthCode(populations, period)) : std::nullopt;
        }
    }
    constexpr Index kCommonPeriods = 120;
    if (const auto tail = std::span(populations).last(kGrowthPeriodLimit);
        std::equal(tail.begin() + kCommonPeriods, tail.end(), tail.begin())) {
        return std::nullopt;
    }
    // The power of time that the population goes as, from its sums over all the run and over its
    // start.
    constexpr Index kHalvings = 5;
    const auto sumOver = [&](Index count) {
        return std::accumulate(populations.begin(), populations.begin() + count, Index{0});
    };
    const double power = std::log2(shareOf(sumOver(std::ssize(populations)),
                                           sumOver(std::ssize(populations) >> kHalvings))) /
                             kHalvings -
                         1;
    if (power > 0.75) {
        return power > 1.2 ? "zz_QUADRATIC" : "zz_LINEAR";
    }
    // The copies of a replicator wipe each other out again and again.
    Index peak = 0;
    const bool collapses =
        std::ranges::any_of(std::span(populations).subspan(kGrowthPeriodLimit), [&](Index now) {
            peak = std::max(peak, now);
            return 3 * now < 2 * peak;
        });
    return collapses ? std::optional<std::string>("zz_REPLICATOR") : std::nullopt;
}

Index Catalogue::kindNamed(const std::string& apgcode) {
    const auto [found, isNew] = kinds_.try_emplace(apgcode, std::ssize(names_));
    if (isNew) {
        names_.push_back(apgcode);
    }
    return found->second;
}

void Catalogue::prune() {
    if (keptCells_ > kMostKeptCells) {
        small_.clear();
        large_.clear();
        keptCells_ = 0;
    }
}

} // namespace tessera::search
