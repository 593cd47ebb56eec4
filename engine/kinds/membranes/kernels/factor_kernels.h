#pragma once

// The stages of the factorization system. The letters are the objects of docs/membranes.md.

#include "kinds/membranes/kernels/planes.h"

namespace tessera::membrane {

/// Of the two factors, y and z, there is one `bit` for each i: first y's, and then z's.
struct FactorPlanes {
    /// N
    Index width;
    /// Of the count of w(k).
    Index digits;

    constexpr Index bits() const { return 2 * width; }
    /// After the multiplication, it says where a g has been used.
    constexpr Index p(Index i, Index j) const { return i * width + j; }
    /// u and v, which the output turns into y and z.
    constexpr Index copy(Index bit) const { return p(width, 0) + bit; }
    /// A and B.
    constexpr Index chosen(Index bit, Index value) const { return copy(bits()) + 2 * bit + value; }
    constexpr Index w(Index k) const { return chosen(bits(), 0) + k * digits; }
    constexpr Index unmatched(Index i) const { return w(bits()) + i; }
    constexpr Index matched(Index i) const { return unmatched(width) + i; }
    /// The F of a wrong product, and that of a wrong order.
    constexpr Index failed(Index which) const { return matched(width) + which; }
    constexpr Index ordered() const { return failed(2); }
    /// H(s,f) as 2s + f, and K(s,f,P) as 4s + 2f + P.
    constexpr Index h(Index state) const { return ordered() + 1 + state; }
    constexpr Index k(Index state) const { return h(4) + state; }
    /// Where an r has been used on a bit.
    constexpr Index released(Index bit) const { return k(8) + bit; }
    constexpr Index count() const { return released(bits()); }
};

/// What K(i,s,f,P) and B(i,Q) give: the state of the next H, or one of these.
inline constexpr Index kMisordered = -1;
inline constexpr Index kOrdered = -2;

constexpr Index afterComparing(Index i, Index state, Index q) {
    const bool greater = (state & 4) != 0 || (state & 1) > q;
    const bool aboveOne = (state & 2) != 0;
    if (!greater && (state & 1) < q) {
        return kMisordered;
    }
    if (i == 0) {
        return aboveOne ? kOrdered : kMisordered;
    }
    return (greater ? 2 : 0) + (aboveOne || q != 0 ? 1 : 0);
}

struct FactorKernel : PlaneKernel {
    FactorPlanes at;
    /// Counted from the stage's start.
    Index firstStep;
    Index steps;
};

/// In each step, each zero bit erases one of its partial products, or at last its own copy.
struct EraseZeros : FactorKernel {
    static constexpr const char* kName = "eraseZeros";

    /// For each bit: its partial products, and its copy.
    constexpr Index talliesPerStep() const { return at.bits() * (at.width + 1); }

    template <class Lanes> TESSERA_ANYWHERE void operator()(const Lanes& lanes) const {
        const Slice slice(planes, lanes);
        for (Index done = 0; done < steps; ++done) {
            for (Index bit = 0; bit < at.bits(); ++bit) {
                const Index slots = done * talliesPerStep() + bit * (at.width + 1);
                auto free = slice[at.chosen(bit, 0)];
                // The copy goes last, so a bit without one has nothing left to erase.
                free = free & slice[at.copy(bit)];
                for (Index other = 0; other < at.width && slice.any(free); ++other) {
                    slice.take(bit < at.width ? at.p(bit, other) : at.p(other, bit - at.width),
                               free, slots + other);
                }
                slice.take(at.copy(bit), free, slots + at.width);
            }
        }
    }
};

/// The partial products become weights, and then pairs of weights carry.
struct Multiply : FactorKernel {
    static constexpr const char* kName = "multiply";

    constexpr Index talliesPerStep() const { return at.width * at.width; }

    template <class Lanes> TESSERA_ANYWHERE void operator()(const Lanes& lanes) const {
        const Slice slice(planes, lanes);
        for (Index product = 0; firstStep == 0 && product < talliesPerStep(); ++product) {
            const Index k = product / at.width + product % at.width;
            slice.increment(at.w(k), at.w(k + 1), slice[product]);
            slice.tally(product, slice[product]);
        }
        bool carried = true;
        for (Index done = firstStep == 0 ? 1 : 0; done < steps && carried; ++done) {
            carried = false;
            // Downwards, so that a carry is not used again in the same step.
            for (Index k = at.bits() - 2; k >= 0; --k) {
                for (Index digit = 1; digit < at.digits; ++digit) {
                    if (const auto pairs = slice[at.w(k) + digit]; slice.any(pairs)) {
                        slice.set(at.w(k) + digit, {});
                        slice.increment(at.w(k + 1) + digit - 1, at.w(k + 2), pairs);
                        lanes.tally(done * talliesPerStep() + k, Slice<Lanes>::count(pairs)
                                                                     << (digit - 1));
                        carried = true;
                    }
                }
            }
        }
    }
};

/// The bits of x cancel those of the product. In the next step, m turns any one left into F.
struct CompareProduct : FactorKernel {
    static constexpr const char* kName = "compareProduct";

    Word x;

    /// For each w(k), and then each X(i).
    constexpr Index talliesPerStep() const { return at.bits() + at.width; }

    template <class Lanes> TESSERA_ANYWHERE void operator()(const Lanes& lanes) const {
        const Slice slice(planes, lanes);
        for (Index i = 0; firstStep == 0 && i < at.width; ++i) {
            if ((x >> i & 1U) != 0) {
                auto unmatched = slice.all();
                slice.set(at.matched(i), slice.take(at.w(i), unmatched, i));
                slice.set(at.unmatched(i), unmatched);
            }
        }
        if (firstStep + steps == 2) {
            auto free = slice.all();
            for (Index next = 0; next < talliesPerStep(); ++next) {
                slice.take(next < at.bits() ? at.w(next) : at.unmatched(next - at.bits()), free,
                           (steps - 1) * talliesPerStep() + next);
            }
            slice.set(at.failed(0), slice.all() - free);
            slice.set(at.h(0), slice.all());
        }
    }
};

/// H walks down the bits to check that y >= z >= 2, while each F deletes a copy in each step.
struct DeleteLosers : FactorKernel {
    static constexpr const char* kName = "deleteLosers";
    static constexpr Index kComparisons = 16;

    /// For each bit's deletion, and then for each state of H or K with each value of a bit.
    constexpr Index talliesPerStep() const { return at.bits() + kComparisons; }

    template <class Lanes> TESSERA_ANYWHERE void operator()(const Lanes& lanes) const {
        const Slice slice(planes, lanes);
        for (Index done = 0; done < steps; ++done) {
            const Index slots = done * talliesPerStep();
            for (Index which = 0; which < 2; ++which) {
                auto free = slice[at.failed(which)];
                for (Index bit = 0; bit < at.bits() && slice.any(free); ++bit) {
                    slice.take(at.copy(bit), free, slots + bit);
                }
            }
            if (const Index step = firstStep + done; step < at.bits()) {
                compare(slice, at.width - 1 - step / 2, step % 2 == 1, slots + at.bits());
            }
        }
    }

private:
    template <class Slice>
    TESSERA_ANYWHERE void compare(const Slice& slice, Index i, bool withZ, Index slots) const {
        for (Index state = 0; state < (withZ ? 8 : 4); ++state) {
            auto free = slice[withZ ? at.k(state) : at.h(state)];
            slice.set(withZ ? at.k(state) : at.h(state), {});
            for (Index value = 0; value < 2; ++value) {
                const auto fired = slice.take(at.chosen(withZ ? at.width + i : i, value), free,
                                              slots + 2 * state + value);
                const Index made = withZ ? planeAfter(i, state, value) : at.k(2 * state + value);
                slice.set(made, slice[made] | fired);
            }
        }
    }

    constexpr Index planeAfter(Index i, Index state, Index q) const {
        const Index next = afterComparing(i, state, q);
        if (next >= 0) {
            return at.h(next);
        }
        return next == kOrdered ? at.ordered() : at.failed(1);
    }
};

/// The copies that are left become y and z, and then leave, one in each step.
struct SendFactors : FactorKernel {
    static constexpr const char* kName = "sendFactors";

    constexpr Index talliesPerStep() const { return at.bits(); }

    template <class Lanes> TESSERA_ANYWHERE void operator()(const Lanes& lanes) const {
        const Slice slice(planes, lanes);
        auto holders = slice.all();
        for (Index done = 0; done < steps && slice.any(holders); ++done) {
            auto free = holders;
            for (Index bit = 0; bit < at.bits(); ++bit) {
                if (firstStep + done == 0) {
                    slice.set(at.released(bit), slice[at.copy(bit)]);
                    slice.tally(bit, slice[at.copy(bit)]);
                    free = free - slice[at.copy(bit)];
                } else {
                    slice.take(at.copy(bit), free, done * talliesPerStep() + bit);
                }
            }
            holders = holders - free;
        }
    }
};

} // namespace tessera::membrane
