#pragma once

// The generic simulator's kernels. A column holds one symbol's count in every membrane.

#include "kinds/membranes/kernels/lanes.h"

#include <array>

namespace tessera::membrane {

/// For a column that is not there: it reads as zeros, and what is written to it is dropped.
inline constexpr Index kNoSlot = -1;

/// So many of a symbol for each firing, and the columns that hold it before and after.
struct Operand {
    Index from = kNoSlot;
    Index to = kNoSlot;
    Word count = 1;
};

/// Membranes before `row` fire freely, that one at most `last` times, and the others not at all.
struct Quota {
    Index row = kCoordinateLimit;
    Word last = 0;
};

/// One rule, or one side of an exchange. It fires as often as it can in each membrane.
struct Action {
    /// Where its firings are tallied.
    Index number = 0;
    /// Among the operands. What it gives comes after what it takes.
    Index firstTaken = 0;
    Index firstGiven = 0;
    Index end = 0;
    /// Columns of zeros and ones: where it may fire, and where it may not.
    Index guard = kNoSlot;
    Index veto = kNoSlot;
    /// Gets a one wherever it fires.
    Operand mark;
    Quota quota;
};

/// The first tally counts overflows. Then come each action's firings, as a low and a high half.
constexpr Index tallyOfAction(Index number) {
    return 1 + 2 * number;
}

/// Selects and executes. A part is a chain of actions, which shares no column with the others.
template <class Counts> struct ApplyActions {
    static constexpr const char* kName = Counts::kWidth == 8 ? "applyNarrow" : "applyWide";
    static constexpr int kHostWords = 256;
    static constexpr int kDeviceWords = 4;

    Sheet columns;
    const Action* actions;
    const Operand* operands;
    /// Each part's first action, and then the end.
    const Index* chains;

    template <class Lanes> TESSERA_ANYWHERE void operator()(const Lanes& lanes) const {
        Word overflows = 0;
        for (Index next = chains[lanes.part]; next < chains[lanes.part + 1]; ++next) {
            const Action action = actions[next];
            std::array<Word, Lanes::kWords> firings;
            select(lanes, action, firings);
            count(lanes, action, firings);
            overflows |= execute(lanes, action, firings);
        }
        if (lanes.any(overflows != 0)) {
            lanes.tally(0, 1);
        }
    }

private:
    /// Calls `visit(firings, the column's word)` for each word of the lanes.
    template <class Lanes, class Firings, class Visit>
    TESSERA_ANYWHERE void alongside(const Lanes& lanes, Index slot, Firings& firings,
                                    const Visit& visit) const {
        Word* __restrict const column = columns[slot];
        for (int index = 0; index < Lanes::kWords; ++index) {
            visit(firings[index], column[lanes.word(index)]);
        }
    }

    template <class Lanes, class Firings>
    TESSERA_ANYWHERE void select(const Lanes& lanes, const Action& action, Firings& firings) const {
        constexpr int kToTop = Counts::kWidth - 1;
        if (action.guard == kNoSlot) {
            firings.fill(~Counts::kTops);
        } else {
            alongside(lanes, action.guard, firings,
                      [](Word& fired, Word guard) { fired = Counts::spread(guard << kToTop); });
        }
        if (action.veto != kNoSlot) {
            alongside(lanes, action.veto, firings,
                      [](Word& fired, Word veto) { fired &= ~Counts::spread(veto << kToTop); });
        }
        for (Index next = action.firstTaken; next < action.firstGiven; ++next) {
            const Operand taken = operands[next];
            if (taken.count == 1) {
                alongside(lanes, taken.from, firings,
                          [](Word& fired, Word left) { fired = Counts::least(fired, left); });
            } else {
                alongside(lanes, taken.from, firings, [=](Word& fired, Word left) {
                    fired = Counts::least(fired, Counts::divided(left, taken.count));
                });
            }
        }
        if (action.quota.row < kCoordinateLimit) {
            const Index lastWord = action.quota.row / Counts::kCounts;
            const Index shift = action.quota.row % Counts::kCounts * Counts::kWidth;
            const Word limits = (lowBits(shift) & ~Counts::kTops) | action.quota.last << shift;
            for (int index = 0; index < Lanes::kWords; ++index) {
                if (const Index word = lanes.word(index); word >= lastWord) {
                    firings[index] = word == lastWord ? Counts::least(firings[index], limits) : 0;
                }
            }
        }
    }

    template <class Lanes, class Firings>
    static TESSERA_ANYWHERE void count(const Lanes& lanes, const Action& action,
                                       const Firings& firings) {
        // Bytes are summed in four groups of 16 bits, and wide counts in two halves.
        constexpr Word kEven = Counts::kWidth == 8 ? 0x00FF'00FF'00FF'00FF : 0xFFFF'FFFF;
        Word even = 0;
        Word odd = 0;
        for (const Word fired : firings) {
            even += fired & kEven;
            odd += (fired >> (Counts::kWidth == 8 ? 8U : 32U)) & kEven;
        }
        if constexpr (Counts::kWidth == 8) {
            const Word groups = even + odd;
            lanes.tally(tallyOfAction(action.number), (groups & 0xFFFF) + (groups >> 16U & 0xFFFF) +
                                                          (groups >> 32U & 0xFFFF) +
                                                          (groups >> 48U));
        } else {
            lanes.tally(tallyOfAction(action.number), even);
            lanes.tally(tallyOfAction(action.number) + 1, odd);
        }
    }

    /// Writes `change(the old word, firings)`, and returns all that it wrote, ORed together.
    template <class Lanes, class Firings, class Change>
    TESSERA_ANYWHERE Word update(const Lanes& lanes, const Operand& operand, const Firings& firings,
                                 const Change& change) const {
        Word written = 0;
        if (operand.to == kNoSlot) {
            return written;
        }
        Word* const to = columns[operand.to];
        const auto write = [&](const auto& read) {
            for (int index = 0; index < Lanes::kWords; ++index) {
                const Index word = lanes.word(index);
                written |= to[word] = change(read(word), firings[index]);
            }
        };
        if (operand.from == kNoSlot) {
            write([](Index) { return Word{0}; });
        } else {
            write([from = columns[operand.from]](Index word) { return from[word]; });
        }
        return written;
    }

    /// Returns the top bits of any counts that overflowed.
    template <class Lanes, class Firings>
    TESSERA_ANYWHERE Word execute(const Lanes& lanes, const Action& action,
                                  const Firings& firings) const {
        Word written = 0;
        for (Index next = action.firstTaken; next < action.end; ++next) {
            const Operand operand = operands[next];
            const bool takes = next < action.firstGiven;
            if (operand.count > 1) {
                const Word mostFirings = takes ? Counts::kMost : Counts::kMost / operand.count;
                const Word each = takes ? -operand.count : operand.count;
                written |= update(lanes, operand, firings, [=](Word old, Word fired) {
                    return (old + fired * each) | Counts::above(fired, mostFirings);
                });
            } else if (takes) {
                update(lanes, operand, firings, [](Word old, Word fired) { return old - fired; });
            } else {
                written |= update(lanes, operand, firings,
                                  [](Word old, Word fired) { return old + fired; });
            }
        }
        update(lanes, action.mark, firings, [](Word old, Word fired) {
            return old | Counts::above(fired, 0) >> (Counts::kWidth - 1);
        });
        return written & Counts::kTops;
    }
};

/// Copies membranes into a new table, which may be wider. A part is a column.
struct GatherRows {
    static constexpr const char* kName = "gatherRows";
    static constexpr int kHostWords = 256;
    static constexpr int kDeviceWords = 4;

    Sheet from;
    Sheet to;
    /// For each new column.
    const Index* slots;
    /// For each new row. Null repeats the old rows in order.
    const Index* sources;
    Index oldRows;
    Index rows;
    bool wasWide;
    bool isWide;

    template <class Lanes> TESSERA_ANYWHERE void operator()(const Lanes& lanes) const {
        const Word* __restrict const old = from[slots[lanes.part]];
        Word* __restrict const made = to[lanes.part];
        const Index perWord = isWide ? 1 : Narrow::kCounts;
        const Index oldWords = oldRows / perWord;
        const Index words = rows / perWord;
        if (sources == nullptr && wasWide == isWide && oldRows % perWord == 0) {
            for (int index = 0; index < Lanes::kWords; ++index) {
                const Index word = lanes.word(index);
                made[word] = word < words ? old[word < oldWords ? word : word - oldWords] : 0;
            }
            return;
        }
        for (int index = 0; index < Lanes::kWords; ++index) {
            const Index first = lanes.word(index) * perWord;
            Word counts = 0;
            for (Index row = first; row < std::min(first + perWord, rows); ++row) {
                const Index source = sources != nullptr ? sources[row] : row % oldRows;
                counts |= (wasWide ? old[source] : Narrow::at(old[source / 8], source % 8))
                          << ((row - first) * Narrow::kWidth);
            }
            made[lanes.word(index)] = counts;
        }
    }
};

} // namespace tessera::membrane
