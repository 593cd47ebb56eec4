#include "kinds/membranes/generic/action_list.h"

#include <numeric>
#include <utility>

namespace tessera::membrane {

ActionList::ActionList(const ColumnTable& table, std::span<const Column> columns)
    : table_(table), slotIsUsed_(table.slots) {
    uses_.reserve(2 * columns.size());
    for (const auto& [symbol, slot, total] : columns) {
        uses_[symbol] = {total, slot, slot};
        slotIsUsed_[slot] = true;
    }
}

bool ActionList::has(Index symbol) const {
    const auto found = uses_.find(symbol);
    return found != uses_.end() && found->second.left != kNoSlot;
}

Index ActionList::freeSlot() {
    while (nextSlot_ < table_.slots && slotIsUsed_[nextSlot_]) {
        ++nextSlot_;
    }
    return nextSlot_++;
}

Index ActionList::begin() {
    const Index number = std::ssize(actions_);
    const Index operands = std::ssize(operands_);
    actions_.push_back({number, operands, operands, operands});
    links_.push_back(number);
    return number;
}

Index ActionList::chainOf(Index action) {
    while (links_[action] != action) {
        action = links_[action] = links_[links_[action]];
    }
    return action;
}

void ActionList::follow(Index& last) {
    const Index action = actions_.back().number;
    if (const Index earlier = std::exchange(last, action); earlier >= 0) {
        links_[chainOf(action)] = chainOf(earlier);
    }
}

void ActionList::guard(Index symbol) {
    actions_.back().guard = uses_.at(symbol).old;
}

void ActionList::veto(Index symbol) {
    if (const auto found = uses_.find(symbol); found != uses_.end()) {
        actions_.back().veto = found->second.made;
        follow(found->second.lastGiver);
    }
}

void ActionList::addOperand(const Operand& operand, Use& use) {
    operands_.push_back(operand);
    operandUses_.push_back(&use);
    actions_.back().end = std::ssize(operands_);
}

void ActionList::take(Index symbol, Count count, bool all) {
    Use& use = uses_.at(symbol);
    const Index from = use.left;
    if (all || from == use.old) {
        use.left = all ? kNoSlot : freeSlot();
    }
    addOperand({from, use.left, static_cast<Word>(count)}, use);
    actions_.back().firstGiven = actions_.back().end;
    follow(use.lastTaker);
}

void ActionList::give(Index symbol, Count count) {
    Use& use = uses_[symbol];
    const Index from = use.made;
    if (from == kNoSlot) {
        use.made = freeSlot();
        use.firstGift = std::ssize(operands_);
    }
    addOperand({from, use.made, static_cast<Word>(count)}, use);
    follow(use.lastGiver);
}

void ActionList::give(const Multiset& objects) {
    for (const auto& [object, count] : objects) {
        give(object, count);
    }
}

void ActionList::mark(Index symbol) {
    Use& use = uses_[symbol];
    const Index from = use.made;
    use.made = from == kNoSlot ? freeSlot() : from;
    actions_.back().mark = {from, use.made};
    follow(use.lastGiver);
}

Index ActionList::finish() {
    const Index own = std::ssize(actions_);
    for (auto& [symbol, use] : uses_) {
        if (use.made == kNoSlot || use.left == kNoSlot) {
            continue;
        }
        if (use.left == use.old) {
            operands_[use.firstGift].from = use.old;
        } else {
            // Only now may what was given join what was left.
            begin();
            operands_.insert(operands_.end(), {{use.left, kNoSlot}, {use.made, use.made}});
            actions_.back().firstGiven += 1;
            actions_.back().end += 2;
        }
    }
    places_.resize(actions_.size());
    std::iota(places_.begin(), places_.end(), 0);
    if (table_.launcher->device().isGpu()) {
        arrangeChains(own);
    } else {
        // A core does all actions on a run of rows, while those are in its cache.
        launches_ = {{0, std::ssize(actions_)}};
    }
    return std::max(nextSlot_, table_.slots);
}

/// The rows alone would not keep a GPU busy.
void ActionList::arrangeChains(Index own) {
    std::vector<std::pair<Index, Index>> order;
    for (Index action = 0; action < std::ssize(actions_); ++action) {
        order.emplace_back(chainOf(action), action);
    }
    std::ranges::sort(order);
    launches_ = {{}, {}};
    std::vector<Action> arranged;
    arranged.reserve(order.size());
    for (Index place = 0; place < std::ssize(order); ++place) {
        const auto [chain, action] = order[place];
        if (place == 0 || chain != order[place - 1].first) {
            launches_[action < own ? 0 : 1].push_back(place);
        }
        arranged.push_back(actions_[action]);
        places_[action] = place;
    }
    launches_[0].push_back(own);
    launches_[1].push_back(std::ssize(order));
    actions_ = std::move(arranged);
}

void ActionList::limit(Index action, Quota quota) {
    if (!table_.wide && quota.last > Narrow::kMost) {
        quotaOverflows_ = true;
        quota.last = Narrow::kMost;
    }
    actions_[places_[action]].quota = quota;
}

void ActionList::run() {
    Launcher& launcher = *table_.launcher;
    if (actions_.empty()) {
        tallies_ = {0};
        return;
    }
    launcher.begin(tallyOfAction(std::ssize(actions_)));
    const Action* const actions = launcher.stage(actions_);
    const Operand* const operands = launcher.stage(operands_);
    std::vector<const Index*> chains;
    std::ranges::transform(launches_, std::back_inserter(chains),
                           [&](const auto& starts) { return launcher.stage(starts); });
    for (std::size_t index = 0; index < chains.size(); ++index) {
        const auto launch = [&]<class Counts>(Counts) {
            launcher.launch(ApplyActions<Counts>{table_.sheet(), actions, operands, chains[index]},
                            table_.words(), std::ssize(launches_[index]) - 1);
        };
        table_.wide ? launch(Wide()) : launch(Narrow());
    }
    tallies_ = launcher.finish();
}

Total ActionList::firings(Index action) const {
    return tallies_[tallyOfAction(action)] + (Total{tallies_[tallyOfAction(action) + 1]} << 32U);
}

std::vector<Column> ActionList::result() {
    for (const Action& action : actions_) {
        const Total fired = firings(action.number);
        for (Index next = action.firstTaken; next < std::min(action.end, std::ssize(operandUses_));
             ++next) {
            operandUses_[next]->total +=
                (next < action.firstGiven ? -fired : fired) * operands_[next].count;
        }
    }
    std::vector<Column> columns;
    for (const auto& [symbol, use] : uses_) {
        if (use.total != 0) {
            columns.push_back({symbol, use.made != kNoSlot ? use.made : use.left, use.total});
        }
    }
    std::ranges::sort(columns, {}, &Column::symbol);
    return columns;
}

} // namespace tessera::membrane
