// Each rule that may fire becomes an action on the table. The rows first fire as if they were
// alone. Where that overdraws what they share, a quota stops the later ones, and the list is run
// again.

#include "kinds/membranes/generic/action_list.h"
#include "kinds/membranes/selection.h"

namespace tessera::membrane {
namespace {

/// A rule in the list.
struct Planned {
    Index rule;
    Index action;
    /// Of an exchange between cells.
    std::optional<Index> partnerAction;
};

class TableStep {
public:
    TableStep(const System& system, ColumnTable& table)
        : system_(system), table_(table), outer_(system, table.outer), pass_(table, table.columns),
          tags_(std::ranges::lower_bound(table.columns, system.tagOf(0), {}, &Column::symbol),
                table.columns.end()) {}

    /// Nothing if the table first had to be widened, or given more slots.
    std::optional<Firings> attempt() && {
        for (const Index rule : candidates_) {
            plan(rule);
        }
        if (const Index slots = pass_.finish(); slots > table_.slots) {
            table_ =
                table_.gathered(table_.columns, {table_.rows, {}, table_.wide, slots / 8 + slots});
            return std::nullopt;
        }
        pass_.run();
        while (!system_.isTissue && limitEarliestOverdraft()) {
            pass_.run();
        }
        for (const Planned& planned : planned_) {
            outer_.apply(planned.rule, settledFirings(planned));
        }
        if (pass_.overflowed()) {
            return widen();
        }

        std::vector<Column> columns = pass_.result();
        const bool restructures =
            find(columns, dividing()) != nullptr || find(columns, dissolving()) != nullptr;
        std::optional<ColumnTable> next = restructures ? restructured(columns) : std::nullopt;
        if (restructures && !next) {
            return widen();
        }
        auto [outer, firings] = std::move(outer_).finish();
        if (next) {
            table_ = std::move(*next);
        } else {
            table_.columns = std::move(columns);
        }
        std::erase_if(table_.columns,
                      [&](const Column& column) { return column.symbol >= system_.symbolCount(); });
        table_.outer = std::move(outer);
        return std::move(firings);
    }

private:
    // Symbols that last only for the step.
    Index dividing() const { return system_.symbolCount(); }
    Index dissolving() const { return dividing() + 1; }
    Index communicating() const { return dividing() + 2; }
    /// Counts an action's firings in each row.
    Index traceOf(Index action) const { return dividing() + 3 + action; }

    static const Column* find(std::span<const Column> columns, Index symbol) {
        const auto found = std::ranges::lower_bound(columns, symbol, {}, &Column::symbol);
        return found != columns.end() && found->symbol == symbol ? &*found : nullptr;
    }

    std::nullopt_t widen() {
        if (table_.wide) {
            throw CountOverflow();
        }
        table_ = table_.gathered(table_.columns, {table_.rows, {}, true, table_.slots});
        return std::nullopt;
    }

    std::vector<Index> candidates() const {
        std::vector<Index> present;
        for (const Column& column :
             std::span(table_.columns).first(table_.columns.size() - tags_.size())) {
            present.push_back(column.symbol);
        }
        for (const Amount& amount : table_.outer.back().objects) {
            present.push_back(amount.item);
        }
        std::vector<Index> rules = system_.rulesTriggeredBy(present);
        std::ranges::stable_partition(
            rules, [&](Index rule) { return system_.rules[rule].kind == Rule::Kind::Exchange; });
        return rules;
    }

    bool mayHold(Index tag, const Multiset& objects) const {
        return find(tags_, tag) != nullptr && std::ranges::all_of(objects, [&](const Amount& held) {
                   return pass_.has(held.item);
               });
    }

    void plan(Index number) {
        const Rule& rule = system_.rules[number];
        const Index tag = system_.tagOf(rule.label, rule.charge);
        if (rule.kind == Rule::Kind::SendIn ? !mayHold(tag, {}) || outer_.spares(rule.takes) == 0
                                            : !mayHold(tag, rule.takes)) {
            return;
        }
        if (rule.kind == Rule::Kind::Exchange) {
            return planExchange(number);
        }
        planned_.push_back({number, pass_.begin()});
        if (rule.kind == Rule::Kind::Evolution) {
            return planEvolution(rule, tag);
        }
        // Taking the tag is what keeps other rules from occupying the membrane.
        pass_.take(tag);
        if (rule.kind != Rule::Kind::SendIn) {
            pass_.take(rule.takes.begin()->item);
        }
        if (rule.kind == Rule::Kind::SendIn || rule.kind == Rule::Kind::Dissolution) {
            pass_.give(rule.gives.objects);
        }
        if (rule.kind == Rule::Kind::SendIn || rule.kind == Rule::Kind::Division) {
            pass_.give(traceOf(planned_.back().action));
        }
        if (rule.kind == Rule::Kind::Division) {
            pass_.veto(communicating());
            pass_.give(dividing());
        } else {
            pass_.give(rule.kind == Rule::Kind::Dissolution
                           ? dissolving()
                           : system_.tagOf(rule.label, rule.gives.charge));
        }
    }

    void planEvolution(const Rule& rule, Index tag) {
        if (tags_.size() > 1) {
            pass_.guard(tag);
        }
        // Once every kind of membrane has a rule for an object, what is left need not be written.
        const bool takesAll =
            rule.takes.size() == 1 && std::ssize(tags_) <= kWordCells &&
            (emptiedIn_[rule.takes.begin()->item] |=
             Word{1} << (find(tags_, tag) - tags_.data())) == lowBits(std::ssize(tags_));
        for (const auto& [object, count] : rule.takes) {
            pass_.take(object, count, takesAll);
        }
        pass_.give(rule.gives.objects);
    }

    bool isLimited(const Rule& exchange) const {
        return exchange.partner != kEnvironment ||
               std::ranges::any_of(exchange.gives.objects, [&](const Amount& wanted) {
                   return !system_.inexhaustible[wanted.item];
               });
    }

    void planExchange(Index number) {
        const Rule& rule = system_.rules[number];
        if (rule.partner == kEnvironment
                ? outer_.spares(rule.gives.objects) == 0
                : !mayHold(system_.tagOf(rule.partner), rule.gives.objects)) {
            return;
        }
        const auto side = [&](Index label, const Multiset& out, const Multiset& in) {
            const Index action = pass_.begin();
            pass_.guard(system_.tagOf(label));
            for (const auto& [object, count] : out) {
                pass_.take(object, count);
            }
            pass_.give(in);
            if (isLimited(rule)) {
                pass_.give(traceOf(action));
            }
            if (mayDivide()) {
                pass_.mark(communicating());
            }
            return action;
        };
        planned_.push_back({number, side(rule.label, rule.takes, rule.gives.objects)});
        if (rule.partner != kEnvironment) {
            planned_.back().partnerAction = side(rule.partner, rule.gives.objects, rule.takes);
        }
    }

    bool mayDivide() const {
        return !candidates_.empty() &&
               system_.rules[candidates_.back()].kind == Rule::Kind::Division;
    }

    /// The quota that lets these actions, together, fire so many times. They must want more.
    Quota quotaFor(const std::vector<Index>& actions, Count allowed) const {
        std::vector<ColumnCounts> wishes;
        for (const Index action : actions) {
            if (allowed > 0) {
                wishes.push_back(pass_.given(traceOf(action)));
            }
        }
        for (Index row = 0; row < table_.rows && allowed > 0; ++row) {
            for (const ColumnCounts& wished : wishes) {
                if (wished[row] >= allowed) {
                    return {row, static_cast<Word>(allowed)};
                }
                allowed -= wished[row];
            }
        }
        return {0, 0};
    }

    /// The rows up to the first one that takes the skin's last copy of some object have chosen
    /// rightly. Later ones may choose otherwise once they are denied it.
    bool limitEarliestOverdraft() {
        std::map<Index, std::pair<Total, std::vector<Index>>> drawn;
        for (const Planned& planned : planned_) {
            if (const Rule& rule = system_.rules[planned.rule]; rule.kind == Rule::Kind::SendIn) {
                auto& [copies, actions] = drawn[rule.takes.begin()->item];
                copies += pass_.firings(planned.action);
                actions.push_back(planned.action);
            }
        }
        Quota earliest;
        std::vector<Index> limited;
        for (const auto& [object, draws] : drawn) {
            if (const Count spare = outer_.spares(Multiset({{object, 1}})); draws.first > spare) {
                if (const Quota quota = quotaFor(draws.second, spare); quota.row < earliest.row) {
                    earliest = quota;
                    limited = draws.second;
                }
            }
        }
        for (const Index action : limited) {
            pass_.limit(action, earliest);
        }
        return !limited.empty();
    }

    /// An exchange fires as often as its poorer side can. Earlier rules must have been settled.
    Count settledFirings(const Planned& planned) {
        const Rule& rule = system_.rules[planned.rule];
        if (rule.kind != Rule::Kind::Exchange || !isLimited(rule)) {
            return checkedCount(pass_.firings(planned.action));
        }
        const auto supplyOf = [&](Index action, const Multiset& out) {
            return out.empty() ? Total{1} << 100U : pass_.firings(action);
        };
        const Count times = checkedCount(
            std::min(supplyOf(planned.action, rule.takes),
                     planned.partnerAction ? supplyOf(*planned.partnerAction, rule.gives.objects)
                                           : outer_.spares(rule.gives.objects)));
        bool changed = false;
        const auto holdBack = [&](Index action, const Multiset& out) {
            if (supplyOf(action, out) > times) {
                // A cell that gives nothing takes all.
                Quota quota = quotaFor({action}, out.empty() ? std::min<Count>(times, 1) : times);
                quota.last = out.empty() ? times : quota.last;
                pass_.limit(action, quota);
                changed = true;
            }
        };
        holdBack(planned.action, rule.takes);
        if (planned.partnerAction) {
            holdBack(*planned.partnerAction, rule.gives.objects);
        }
        if (changed) {
            pass_.run();
        }
        return times;
    }

    /// Each column's total in the rows that have a mark.
    std::vector<Total> totalsWhere(std::span<const Column> columns, Index mark) const {
        std::vector<Total> totals(columns.size());
        const Column* const marked = find(columns, mark);
        if (marked != nullptr && marked->total == table_.rows) {
            std::ranges::transform(columns, totals.begin(), &Column::total);
        } else if (marked != nullptr) {
            ActionList count(table_, columns);
            for (const Column& column : columns) {
                count.begin();
                count.guard(mark);
                count.take(column.symbol, 1, true);
            }
            count.finish();
            count.run();
            for (Index index = 0; index < std::ssize(totals); ++index) {
                totals[index] = count.firings(index);
            }
        }
        return totals;
    }

    /// The rows that stay, and then those that divide once more.
    ColumnTable::Layout layoutAfter(std::span<const Column> columns) const {
        const Column* const doubled = find(columns, dividing());
        if (doubled != nullptr && doubled->total == table_.rows) {
            return {2 * table_.rows, {}, table_.wide};
        }
        std::vector<Index> sources;
        const auto addRows = [&](const Column* marked, Count wanted) {
            const ColumnCounts marks = table_.countsIn(marked != nullptr ? marked->slot : 0);
            for (Index row = 0; row < table_.rows; ++row) {
                if ((marked != nullptr ? marks[row] : 0) == wanted) {
                    sources.push_back(row);
                }
            }
        };
        addRows(find(columns, dissolving()), 0);
        addRows(doubled, 1);
        return {std::ssize(sources), std::move(sources), table_.wide};
    }

    /// After dissolutions and divisions. Nothing if a count overflows.
    std::optional<ColumnTable> restructured(std::vector<Column> columns) {
        ColumnTable::Layout layout = layoutAfter(columns);
        const Column* const doubled = find(columns, dividing());
        const Index firstDaughter =
            layout.rows - static_cast<Index>(doubled != nullptr ? doubled->total : 0);
        const std::vector<Total> released = totalsWhere(columns, dissolving());
        const std::vector<Total> copied = totalsWhere(columns, dividing());
        for (std::size_t index = 0; index < columns.size(); ++index) {
            columns[index].total += copied[index] - released[index];
            if (system_.isObject(columns[index].symbol) && released[index] > 0) {
                outer_.receive(columns[index].symbol, checkedCount(released[index]));
            }
        }
        std::erase_if(columns, [](const Column& column) { return column.total == 0; });

        std::erase_if(planned_, [&](const Planned& planned) {
            return system_.rules[planned.rule].kind != Rule::Kind::Division ||
                   pass_.firings(planned.action) == 0;
        });
        layout.slots = std::ssize(columns);
        for (const Planned& planned : planned_) {
            const Rule& rule = system_.rules[planned.rule];
            layout.slots += 3 + rule.gives.objects.distinct() + rule.second.objects.distinct();
        }
        // The next step will want as much room as the last ones.
        layout.slots = std::max(layout.slots, std::min(table_.slots, 3 * std::ssize(columns)));
        ColumnTable next = table_.gathered(std::move(columns), layout);
        return furnishDaughters(next, firstDaughter) ? std::optional(std::move(next))
                                                     : std::nullopt;
    }

    /// Both have a copy of their division's trace, which now turns into their own objects and tag.
    bool furnishDaughters(ColumnTable& next, Index firstDaughter) const {
        ActionList list(next, next.columns);
        std::vector<Index> firsts;
        for (const Planned& planned : planned_) {
            const Rule& rule = system_.rules[planned.rule];
            firsts.push_back(2 * std::ssize(firsts));
            for (const Rule::Outcome* outcome : {&rule.gives, &rule.second}) {
                list.begin();
                list.take(traceOf(planned.action));
                list.give(outcome->objects);
                list.give(system_.tagOf(rule.label, outcome->charge));
            }
        }
        list.finish();
        for (const Index action : firsts) {
            list.limit(action, {firstDaughter, 0});
        }
        list.run();
        next.columns = list.result();
        return !list.overflowed();
    }

    const System& system_;
    ColumnTable& table_;
    OuterStep outer_;
    ActionList pass_;
    std::span<const Column> tags_;
    /// A tissue's divisions come last.
    std::vector<Index> candidates_ = candidates();
    std::vector<Planned> planned_;
    /// For an object: the tags under which a rule takes every copy, as bits.
    std::unordered_map<Index, Word> emptiedIn_;
};

} // namespace

Firings stepTable(const System& system, ColumnTable& table) {
    for (;;) {
        if (std::optional<Firings> firings = TableStep(system, table).attempt()) {
            return std::move(*firings);
        }
    }
}

} // namespace tessera::membrane
