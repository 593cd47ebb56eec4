#include "kinds/membranes/generic/tree_step.h"

#include "device/host/host_memory.h"
#include "device/host/parallel_for.h"
#include "kinds/membranes/selection.h"

#include <atomic>
#include <numeric>
#include <utility>

namespace tessera::membrane {
namespace {

/// A membrane after its own rules, and before the structure changes.
struct Pending {
    Membrane membrane;
    bool dissolves = false;
    const Rule* division = nullptr;
};

void forEachMembrane(const Execution& execution, Index count,
                     const std::function<void(Index)>& visit) {
    constexpr Index kShare = 64;
    std::atomic<bool> overflowed = false;
    parallelFor(execution, ceilDiv(count, kShare), [&](Index task, int) {
        try {
            for (Index index = task * kShare; index < std::min(count, (task + 1) * kShare);
                 ++index) {
                visit(index);
            }
        } catch (const CountOverflow&) {
            overflowed = true;
        }
    });
    if (overflowed) {
        throw CountOverflow();
    }
}

/// The rules whose objects are all present somewhere. `reference` does without the index.
std::vector<Index> candidatesIn(const System& system, const Configuration& now, bool useIndex) {
    std::vector<bool> isPresent(system.objects.size());
    std::vector<Index> present;
    for (const Membrane& membrane : now) {
        for (const auto& [object, count] : membrane.objects) {
            present.insert(present.end(), isPresent[object] ? 0 : 1, object);
            isPresent[object] = true;
        }
    }
    std::vector<Index> rules(useIndex ? 0 : system.rules.size());
    std::iota(rules.begin(), rules.end(), 0);
    rules = useIndex ? system.rulesTriggeredBy(present) : rules;
    std::erase_if(rules, [&](Index rule) {
        return !std::ranges::all_of(system.rules[rule].takes,
                                    [&](const Amount& taken) { return isPresent[taken.item]; });
    });
    return rules;
}

std::vector<Pending> stepActive(const System& system, const Configuration& now,
                                const Execution& execution, std::vector<Total>& firings) {
    const bool guesses = execution.backend != Backend::Reference;
    const std::vector<Index> candidates = candidatesIn(system, now, guesses);
    std::vector<Choice> choices(now.size());
    choices[kEnvironment] = {now[kEnvironment].objects};
    choices[kSkin] = choose(system, candidates, now[kSkin], nullptr);
    // All can choose at once, as if each had its parent's objects to itself. Only one that then
    // finds its object gone has to choose again.
    forEachMembrane(execution, guesses ? std::ssize(now) - 2 : 0, [&](Index child) {
        const Membrane& membrane = now[2 + child];
        choices[2 + child] = choose(system, candidates, membrane, &now[membrane.parent].objects);
    });
    for (std::size_t index = 2; index < now.size(); ++index) {
        Choice& choice = choices[index];
        Multiset& outside = choices[now[index].parent].left;
        if (!guesses ||
            (choice.is(Rule::Kind::SendIn) && outside.fits(choice.occupier->takes) == 0)) {
            choice = choose(system, candidates, now[index], &outside);
        }
        if (choice.is(Rule::Kind::SendIn)) {
            outside.use(choice.occupier->takes, 1);
        }
    }

    std::vector<Pending> next(now.size());
    forEachMembrane(execution, std::ssize(now), [&](Index index) {
        const Choice& choice = choices[index];
        next[index] = {choice.executed(system, now[index]), choice.is(Rule::Kind::Dissolution),
                       choice.is(Rule::Kind::Division) ? choice.occupier : nullptr};
    });
    for (std::size_t index = 0; index < now.size(); ++index) {
        for (const auto& [rule, times] : choices[index].firings) {
            firings[rule] += times;
        }
        if (choices[index].is(Rule::Kind::SendOut)) {
            next[now[index].parent].membrane.objects.add(choices[index].occupier->gives.objects);
        }
    }
    return next;
}

/// Each exchange in turn pairs its partners in their order. Cells that stay idle may then divide.
class TissueStep {
public:
    TissueStep(const System& system, const Configuration& now)
        : system_(system), cells_(now), made_(now.size()), busy_(now.size()) {}

    Count exchange(const Rule& rule) {
        const Count times = checkedCount(
            std::min(supplyOf(rule.label, rule.takes), supplyOf(rule.partner, rule.gives.objects)));
        share(rule.label, rule.takes, rule.gives.objects, times);
        share(rule.partner, rule.gives.objects, rule.takes, times);
        return times;
    }

    std::vector<Pending> divide(std::vector<Index> candidates, std::vector<Total>& firings) && {
        std::erase_if(candidates,
                      [&](Index rule) { return system_.rules[rule].kind != Rule::Kind::Division; });
        std::vector<Pending> next;
        for (std::size_t index = 0; index < cells_.size(); ++index) {
            Membrane& cell = cells_[index];
            const Multiset nothing;
            const Choice choice =
                busy_[index] ? Choice{cell.objects} : choose(system_, candidates, cell, &nothing);
            for (const auto& [rule, times] : choice.firings) {
                firings[rule] += times;
            }
            cell.objects = choice.left.plus(std::move(made_[index]));
            next.push_back({std::move(cell), false, choice.occupier});
        }
        return next;
    }

private:
    Multiset countedIn(Index label, const Multiset& objects) const {
        return label == kEnvironment ? system_.exhaustible(objects) : objects;
    }

    Total supplyOf(Index label, const Multiset& objects) const {
        const Multiset counted = countedIn(label, objects);
        Total supply = 0;
        for (const Membrane& cell : cells_) {
            if (cell.label == label) {
                // Of nothing, there is more than any count.
                supply += counted.empty() ? Total{1} << 64U : cell.objects.fits(counted);
            }
        }
        return supply;
    }

    void share(Index label, const Multiset& out, const Multiset& in, Count times) {
        const Multiset given = countedIn(label, out);
        const Multiset received = countedIn(label, in);
        for (std::size_t index = 0; index < cells_.size() && times > 0; ++index) {
            Membrane& cell = cells_[index];
            if (const Count own =
                    cell.label == label ? std::min(times, cell.objects.fits(given)) : 0;
                own > 0) {
                cell.objects.use(given, own);
                received.listIn(made_[index], own);
                busy_[index] = true;
                times -= own;
            }
        }
    }

    const System& system_;
    Configuration cells_;
    std::vector<std::vector<Amount>> made_;
    std::vector<bool> busy_;
};

std::vector<Pending> stepTissue(const System& system, const Configuration& now,
                                std::vector<Total>& firings) {
    TissueStep step(system, now);
    const std::vector<Index> candidates = candidatesIn(system, now, false);
    for (const Index rule : candidates) {
        if (system.rules[rule].kind == Rule::Kind::Exchange) {
            firings[rule] = step.exchange(system.rules[rule]);
        }
    }
    return std::move(step).divide(candidates, firings);
}

void dissolve(std::vector<Pending>& tree) {
    for (Index index = std::ssize(tree) - 1; index > kSkin; --index) {
        if (const Membrane& gone = tree[index].membrane; tree[index].dissolves) {
            tree[gone.parent].membrane.objects.add(gone.objects);
        }
    }
    // The new number of each membrane, or of the one that takes its children.
    std::vector<Index> heirs(tree.size());
    Index kept = 0;
    for (std::size_t index = 0; index < tree.size(); ++index) {
        Index& parent = tree[index].membrane.parent;
        parent = heirs[parent];
        heirs[index] = tree[index].dissolves ? parent : kept++;
    }
    std::erase_if(tree, [](const Pending& pending) { return pending.dissolves; });
}

void requireRoomToDivide(const std::vector<Pending>& tree) {
    constexpr double kWorthAsking = 16 << 20;
    // A step holds each membrane's objects this many times over.
    constexpr double kCopies = 4;
    std::vector<double> bytes(tree.size());
    for (Index index = std::ssize(tree) - 1; index > kEnvironment; --index) {
        const Membrane& membrane = tree[index].membrane;
        bytes[index] +=
            static_cast<double>(2 * sizeof(Pending) + membrane.objects.distinct() * sizeof(Amount));
        bytes[membrane.parent] += bytes[index] * (tree[index].division != nullptr ? 2 : 1);
    }
    if (kCopies * bytes[kEnvironment] > kWorthAsking) {
        requireMemory("the next configuration", kCopies * bytes[kEnvironment],
                      availableHostMemory());
    }
}

/// A second daughter is appended with a copy of all that it holds, where divisions are still due.
void divide(std::vector<Pending>& tree) {
    std::vector<std::vector<Index>> children(tree.size());
    for (Index index = 1; index < std::ssize(tree); ++index) {
        children[tree[index].membrane.parent].push_back(index);
    }
    for (Index mother = 0; mother < std::ssize(tree); ++mother) {
        const Rule* const rule = std::exchange(tree[mother].division, nullptr);
        if (rule == nullptr) {
            continue;
        }
        std::vector<Index> subtree{mother};
        for (std::size_t next = 0; next < subtree.size(); ++next) {
            std::ranges::copy(children[subtree[next]], std::back_inserter(subtree));
        }
        std::ranges::sort(subtree);
        const Index daughter = std::ssize(tree);
        children.resize(tree.size() + subtree.size());
        for (const Index original : subtree) {
            Pending copy = tree[original];
            Index& parent = tree.emplace_back(std::move(copy)).membrane.parent;
            if (original != mother) {
                parent = daughter + (std::ranges::lower_bound(subtree, parent) - subtree.begin());
            }
            children[parent].push_back(std::ssize(tree) - 1);
        }
        tree[mother].membrane.objects.add(rule->gives.objects);
        tree[daughter].membrane.objects.add(rule->second.objects);
        tree[daughter].membrane.charge = rule->second.charge;
    }
}

} // namespace

std::pair<Configuration, Firings> stepTree(const System& system, const Configuration& now,
                                           const Execution& execution) {
    std::vector<Total> firings(system.rules.size());
    std::vector<Pending> tree = system.isTissue ? stepTissue(system, now, firings)
                                                : stepActive(system, now, execution, firings);
    dissolve(tree);
    requireRoomToDivide(tree);
    divide(tree);

    std::pair<Configuration, Firings> result;
    for (Pending& pending : tree) {
        result.first.push_back(std::move(pending.membrane));
    }
    for (Index rule = 0; rule < std::ssize(firings); ++rule) {
        if (firings[rule] > 0) {
            result.second.add(rule, firings[rule]);
        }
    }
    return result;
}

} // namespace tessera::membrane
