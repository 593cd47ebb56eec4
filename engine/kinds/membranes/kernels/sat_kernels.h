#pragma once

// The stages of the two SAT systems after generation, which is DividePlanes.

#include "kinds/membranes/kernels/planes.h"

namespace tessera::membrane {

/// The first planes say where each variable is true, and where it is false.
constexpr Index planeOfLiteral(Index variable, bool negated) {
    return 2 * (variable - 1) + (negated ? 1 : 0);
}

/// Variables and clauses count from 1.
struct Literal {
    Index clause;
    Index variable;
    bool negated;

    constexpr Index plane() const { return planeOfLiteral(variable, negated); }
};

/// With active membranes.
struct CellPlanes {
    Index variables;
    Index clauses;
    /// Of the count of r(i,2n), and of r(0,2n).
    Index digits;
    Index spentDigits;

    /// The membranes that have sent out the object of clause k, and so of all before it.
    constexpr Index passed(Index k) const { return 2 * variables + k - 1; }
    constexpr Index spent() const { return passed(clauses + 1); }
    /// The digits of r(i,2n).
    constexpr Index counter(Index i) const { return spent() + spentDigits + (i - 1) * digits; }
    /// One more counter stays empty, for the last to be refilled from.
    constexpr Index count() const { return counter(clauses + 2); }
};

/// The objects r of some literals reach their last index, where those of a clause are alike.
struct Synchronise : PlaneKernel {
    static constexpr const char* kName = "synchronise";

    CellPlanes at;
    const Literal* literals;
    Index count;

    template <class Lanes> TESSERA_ANYWHERE void operator()(const Lanes& lanes) const {
        const Slice slice(planes, lanes);
        for (Index next = 0; next < count; ++next) {
            const Literal literal = literals[next];
            slice.increment(at.counter(literal.clause), at.counter(literal.clause + 1),
                            slice[literal.plane()]);
        }
    }
};

/// A round of two steps for each clause. A membrane that lacks r(1) stalls for good.
struct CheckOut : PlaneKernel {
    static constexpr const char* kName = "checkOut";

    CellPlanes at;
    /// Counted from the stage's start.
    Index firstStep;
    Index steps;

    /// A step's tallies: the membranes that move, and then the firings on each r(i).
    constexpr Index talliesPerStep() const { return at.clauses + 1; }

    template <class Lanes> TESSERA_ANYWHERE void operator()(const Lanes& lanes) const {
        const Slice slice(planes, lanes);
        for (Index done = 0; done < steps; ++done) {
            const Index round = (firstStep + done) / 2 + 1;
            const bool returning = (firstStep + done) % 2 == 1;
            const auto moving = returning ? slice[at.passed(round)] : sendOut(slice, round);
            if (!slice.any(moving)) {
                return;
            }
            slice.tally(done * talliesPerStep(), moving);
            if (returning) {
                shift(slice, lanes, moving, round, done * talliesPerStep());
            }
        }
    }

private:
    template <class Slice> TESSERA_ANYWHERE auto sendOut(const Slice& slice, Index round) const {
        typename Slice::Set holders;
        for (Index digit = at.counter(1); digit < at.counter(2); ++digit) {
            holders = holders | slice[digit];
        }
        const auto moving = round > 1 ? holders & slice[at.passed(round - 1)] : holders;
        slice.set(at.passed(round), moving);
        auto borrow = moving;
        for (Index digit = at.counter(1); digit < at.counter(2); ++digit) {
            const auto old = slice[digit];
            slice.set(digit, old ^ borrow);
            borrow = borrow - old;
        }
        return moving;
    }

    /// The object comes back as r(0), and every r(i) becomes r(i-1).
    template <class Slice, class Lanes, class Set>
    TESSERA_ANYWHERE void shift(const Slice& slice, const Lanes& lanes, const Set& moving,
                                Index round, Index slots) const {
        slice.increment(at.spent(), at.counter(1), moving);
        for (Index digit = 0; digit < at.digits; ++digit) {
            slice.increment(at.spent() + digit, at.counter(1),
                            slice[at.counter(1) + digit] & moving);
        }
        // A GPU waits once for each batch of reads. A core does best to fetch as it goes.
        constexpr int kBatch = Lanes::kWords == 1 ? 12 : 1;
        const Index last = at.clauses - round + 1;
        for (Index digit = 0; digit < at.digits; ++digit) {
            Set held = slice[at.counter(1) + digit];
            for (Index first = 1; first <= last; first += kBatch) {
                std::array<Set, kBatch> above;
                for (int next = 0; next < kBatch; ++next) {
                    above[next] = slice[at.counter(std::min(first + next, last) + 1) + digit];
                }
                for (int next = 0; next < kBatch; ++next) {
                    if (const Index i = first + next; i <= last) {
                        lanes.tally(slots + i, Slice::count(held & moving) << digit);
                        slice.set(at.counter(i) + digit, (held - moving) | (above[next] & moving));
                        held = above[next];
                    }
                }
            }
        }
    }
};

/// With a tissue.
struct TissuePlanes {
    Index variables;
    Index clauses;
    Index literals;

    /// The cells that have traded a literal for r(j).
    constexpr Index traded(Index literal) const { return 2 * variables + literal; }
    /// Those whose counter d has taken r(j), and so all before it.
    constexpr Index passed(Index j) const { return traded(literals) + j - 1; }
    constexpr Index count() const { return passed(clauses + 1); }
};

/// A cell has one object b, so in each step it trades just the first true literal that it has left.
struct TradeLiterals : PlaneKernel {
    static constexpr const char* kName = "tradeLiterals";

    TissuePlanes at;
    /// In the order of their rules. A step has a tally for each.
    const Literal* literals;
    Index firstStep;
    Index steps;

    template <class Lanes> TESSERA_ANYWHERE void operator()(const Lanes& lanes) const {
        const Slice slice(planes, lanes);
        for (Index done = 0; done < steps; ++done) {
            auto free = slice.all();
            // Each earlier step has dealt with at least one literal.
            for (Index next = firstStep + done; next < at.literals && slice.any(free); ++next) {
                const auto traded = slice[at.traded(next)];
                const auto fired = (slice[literals[next].plane()] - traded) & free;
                if (slice.any(fired)) {
                    slice.set(at.traded(next), traded | fired);
                    slice.tally(done * at.literals + next, fired);
                    free = free - fired;
                }
            }
            if (!slice.any(slice.all() - free)) {
                return;
            }
        }
    }
};

/// A step for each clause: the counter d goes on where there is an r(j).
struct CountClauses : PlaneKernel {
    static constexpr const char* kName = "countClauses";

    TissuePlanes at;
    /// Each clause's first literal, and then the end.
    const Index* starts;
    Index firstStep;
    Index steps;

    template <class Lanes> TESSERA_ANYWHERE void operator()(const Lanes& lanes) const {
        const Slice slice(planes, lanes);
        auto moving = firstStep > 0 ? slice[at.passed(firstStep)] : slice.all();
        for (Index done = 0; done < steps && slice.any(moving); ++done) {
            const Index before = firstStep + done;
            decltype(moving) holders;
            for (Index next = starts[before]; next < starts[before + 1]; ++next) {
                holders = holders | slice[at.traded(next)];
            }
            moving = moving & holders;
            slice.set(at.passed(before + 1), moving);
            slice.tally(done, moving);
        }
    }
};

} // namespace tessera::membrane
