#pragma once

#include "kinds/membranes/generic/column_table.h"

#include <memory_resource>
#include <unordered_map>

namespace tessera::membrane {

/// A list of actions on a table's columns. It writes only to free slots, so it can be run again,
/// or given up. A symbol that no action touches keeps its column and costs nothing.
class ActionList {
public:
    /// Unless these are the table's own columns, the list must write nothing.
    ActionList(const ColumnTable& table, std::span<const Column> columns);

    /// Whether any of a symbol is left for the next action to take.
    bool has(Index symbol) const;

    /// Starts an action, and returns its number. Takes must come before gives.
    Index begin();
    /// Makes the action fire only where this symbol, a tag or a mark, was present at the start.
    void guard(Index symbol);
    /// Stops the action from firing where an earlier action has left this mark.
    void veto(Index symbol);
    /// `all` says that none is left anywhere afterwards, or that nobody wants to know.
    void take(Index symbol, Count count = 1, bool all = false);
    void give(Index symbol, Count count = 1);
    void give(const Multiset& objects);
    void mark(Index symbol);
    /// After the last action. Returns how many slots the table must have.
    Index finish();

    void limit(Index action, Quota quota);
    void run();
    /// Whether a count overflowed in the last run. If so, only the firings mean anything.
    bool overflowed() const { return tallies_.front() != 0 || quotaOverflows_; }
    Total firings(Index action) const;
    ColumnCounts given(Index symbol) const { return table_.countsIn(uses_.at(symbol).made); }
    /// The columns that are not empty afterwards. It can be asked only once.
    std::vector<Column> result();

private:
    /// Where a symbol is, as the actions go by.
    struct Use {
        Total total = 0;
        Index old = kNoSlot;
        /// What no action has taken, and what they have given.
        Index left = kNoSlot;
        Index made = kNoSlot;
        /// The last actions to write those, and the first operand to give.
        Index lastTaker = -1;
        Index lastGiver = -1;
        Index firstGift = -1;
    };

    Index freeSlot();
    Index chainOf(Index action);
    /// Joins the present action to the chain of action `last`, and then makes it the new `last`.
    void follow(Index& last);
    void addOperand(const Operand& operand, Use& use);
    void arrangeChains(Index own);

    const ColumnTable& table_;
    std::pmr::monotonic_buffer_resource arena_;
    std::pmr::unordered_map<Index, Use> uses_{&arena_};
    std::vector<bool> slotIsUsed_;
    Index nextSlot_ = 0;

    std::vector<Action> actions_;
    std::vector<Operand> operands_;
    /// One for each operand.
    std::vector<Use*> operandUses_;
    /// For each action by number: another in its chain, and then its place in `actions_`.
    std::vector<Index> links_;
    std::vector<Index> places_;
    /// For each launch: where its chains start.
    std::vector<std::vector<Index>> launches_;
    std::vector<Word> tallies_;
    bool quotaOverflows_ = false;
};

} // namespace tessera::membrane
