#include "kinds/automata/rules/files/transition_table.h"

#include "base/errors.h"
#include "base/text.h"

#include <fmt/format.h>

#include <utility>

namespace tessera {
namespace {

/// A vector may briefly take twice what is counted.
constexpr Index kTableByteLimit = Index{64} << 20U;
/// In units of about one test of a state against a set.
constexpr Index kTableWorkLimit = 300'000'000;
constexpr Index kWorkOfListing = 8;
constexpr Index kWorkOfLookUp = 60;

/// Nine sets and an output.
constexpr std::size_t kLongestTailKey = 10;

} // namespace

TransitionTable::TransitionTable(int states, const std::vector<Point>& order, bool anyOrder)
    : states_(states), cells_(order.size()), anyOrder_(anyOrder), tree_(states, order) {
    everyState_ = numberOf(~StateSet() >> (kStateLimit - states));
}

std::uint32_t TransitionTable::numberOf(const StateSet& set) {
    const auto [known, added] = setNumbers_.try_emplace(set, sets_.size());
    if (added) {
        sets_.push_back(set);
    }
    return known->second;
}

void TransitionTable::add(SequencePool::Sequence sets, State output) {
    Tails key(sets.begin(), sets.end());
    if (anyOrder_) {
        std::sort(key.begin() + 1, key.end());
    }
    key.push_back(output);
    transitions_.push_back(tailOf(key));
    spend(0);
}

std::uint32_t TransitionTable::tailOf(SequencePool::Sequence key) {
    work_ += kWorkOfLookUp;
    const std::uint32_t number = tailKeys_.numberOf(key);
    if (number < tails_.size()) {
        return number;
    }
    const SequencePool::Sequence sets = key.first(key.size() - 1);
    tails_.push_back(
        {.firstStep = static_cast<std::uint32_t>(steps_.size()),
         .output = static_cast<State>(key.back()),
         .matchesAll = std::ranges::all_of(sets, [&](auto set) { return set == everyState_; })});

    // In any order, each distinct set may be the one that the next neighbour meets.
    const bool anySet = anyOrder_ && sets.size() < cells_;
    const std::size_t choices = anySet ? sets.size() : std::min<std::size_t>(sets.size(), 1);
    const std::size_t first = steps_.size();
    for (std::size_t choice = 0; choice < choices; ++choice) {
        if (choice == 0 || sets[choice] != sets[choice - 1]) {
            steps_.push_back({.set = sets[choice]});
        }
    }
    for (std::size_t step = first, end = steps_.size(); step < end; ++step) {
        std::array<std::uint32_t, kLongestTailKey> rest{};
        const auto met = std::ranges::find(key, steps_[step].set);
        std::copy(met + 1, key.end(), std::copy(key.begin(), met, rest.begin()));
        const std::uint32_t tail = tailOf(std::span(rest).first(sets.size()));
        steps_[step].tail = tail;
    }
    return number;
}

std::vector<TransitionTable::Step> TransitionTable::stepsFrom(const Tails& tails) const {
    std::vector<Step> steps;
    for (const std::uint32_t tail : tails) {
        const std::size_t end =
            tail + 1 < tails_.size() ? tails_[tail + 1].firstStep : steps_.size();
        for (std::size_t step = tails_[tail].firstStep; step < end; ++step) {
            steps.push_back(steps_[step]);
        }
    }
    return steps;
}

std::vector<StateSet> TransitionTable::statesAlikeFor(const std::vector<Step>& steps) {
    std::vector<StateSet> groups{sets_[everyState_]};
    std::vector<bool> met(sets_.size());
    for (const Step& step : steps) {
        if (met[step.set] || std::ssize(groups) == states_) {
            continue;
        }
        met[step.set] = true;
        for (std::size_t group = groups.size(); group-- > 0;) {
            const StateSet inside = groups[group] & sets_[step.set];
            if (inside.any() && inside != groups[group]) {
                groups[group] ^= inside;
                groups.push_back(inside);
            }
        }
        work_ += 2 * std::ssize(groups);
    }
    work_ += std::ssize(met) / 64;
    return groups;
}

void TransitionTable::tidy(Tails& tails) {
    std::size_t kept = 0;
    for (const std::uint32_t tail : tails) {
        if (!std::exchange(tails_[tail].listed, true)) {
            tails[kept++] = tail;
        }
        if (tails_[tail].matchesAll) {
            break;
        }
    }
    tails.resize(kept);
    for (const std::uint32_t tail : tails) {
        tails_[tail].listed = false;
    }
    for (auto run = tails.begin(); run != tails.end();) {
        const State output = tails_[*run].output;
        const auto end = std::find_if(run, tails.end(),
                                      [&](auto tail) { return tails_[tail].output != output; });
        if (end == tails.end() && tails_[tails.back()].matchesAll) {
            tails.erase(run, end - 1);
            return;
        }
        std::sort(run, end);
        run = end;
    }
}

std::uint32_t TransitionTable::nodeFor(const Tails& tails, std::size_t depth) {
    if (depth == cells_) {
        return tails_[tails.front()].output;
    }
    const std::uint32_t list = lists_.numberOf(tails);
    if (list < nodes_.size()) {
        return nodes_[list];
    }
    nodes_.emplace_back();
    const std::vector<Step> steps = stepsFrom(tails);
    std::vector<std::uint32_t> children(states_);
    Tails left;
    for (const StateSet& alike : statesAlikeFor(steps)) {
        const std::size_t first = alike._Find_first();
        left.resize(steps.size());
        std::size_t count = 0;
        for (const Step& step : steps) {
            left[count] = step.tail;
            count += sets_[step.set][first] ? 1 : 0;
        }
        left.resize(count);
        spend(std::ssize(steps) + kWorkOfListing * std::ssize(left) + kWorkOfLookUp);
        tidy(left);
        const std::uint32_t child = nodeFor(left, depth + 1);
        for (std::size_t state = first; state < alike.size(); state = alike._Find_next(state)) {
            children[state] = child;
        }
    }
    spend(kWorkOfLookUp + 2 * Index{states_});
    return nodes_[list] = tree_.node(depth, children);
}

TreeRule TransitionTable::finish() {
    Tails unchanged(cells_, everyState_);
    for (int state = 0; state < states_; ++state) {
        unchanged.front() = numberOf(StateSet().set(state));
        add(unchanged, static_cast<State>(state));
    }
    return tree_.finish(nodeFor(transitions_, 0));
}

void TransitionTable::spend(Index work) {
    work_ += work;
    const Index bytes = tailKeys_.bytes() + lists_.bytes() + tree_.bytes() +
                        8 * (std::ssize(tails_) + std::ssize(steps_)) + 4 * std::ssize(nodes_);
    if (bytes > kTableByteLimit || work_ > kTableWorkLimit) {
        throw InputError(fmt::format(
            "the table is too large: unfinished, its {} take {} and {} steps to make into a tree, "
            "and the limits are {} and {}",
            formatCount(std::ssize(transitions_), "transition"),
            formatBytes(static_cast<double>(bytes)), formatCount(work_),
            formatBytes(kTableByteLimit), formatCount(kTableWorkLimit)));
    }
}

} // namespace tessera
