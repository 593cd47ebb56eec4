#pragma once

// The specific simulators hold an object as a plane, with a bit for each membrane, so that one
// operation applies a rule to 64 of them. A count has a plane for each of its binary digits.

#include "kinds/membranes/kernels/lanes.h"

#include <array>

namespace tessera::membrane {

/// A plane's bits in some lanes.
template <int kWords> struct Bits {
    std::array<Word, kWords> words{};

    template <class Make> static TESSERA_ANYWHERE Bits of(const Make& make) {
        Bits made;
        for (int index = 0; index < kWords; ++index) {
            made.words[index] = make(index);
        }
        return made;
    }
    TESSERA_ANYWHERE Bits operator&(const Bits& other) const {
        return of([&](int index) { return words[index] & other.words[index]; });
    }
    TESSERA_ANYWHERE Bits operator|(const Bits& other) const {
        return of([&](int index) { return words[index] | other.words[index]; });
    }
    TESSERA_ANYWHERE Bits operator^(const Bits& other) const {
        return of([&](int index) { return words[index] ^ other.words[index]; });
    }
    /// Those that are not in the other.
    TESSERA_ANYWHERE Bits operator-(const Bits& other) const {
        return of([&](int index) { return words[index] & ~other.words[index]; });
    }
};

/// The leaves of a specific simulator.
struct Planes {
    Sheet sheet;
    /// Bits beyond these are zero.
    Index rows = 0;
};

/// What the kernels on planes have in common.
struct PlaneKernel {
    static constexpr int kHostWords = 16;
    static constexpr int kDeviceWords = 1;

    Planes planes;
};

/// Some membranes, across all planes.
template <class Lanes> class Slice {
public:
    using Set = Bits<Lanes::kWords>;

    TESSERA_ANYWHERE Slice(const Planes& planes, const Lanes& lanes)
        : planes_(planes), lanes_(lanes) {}

    TESSERA_ANYWHERE Set operator[](Index plane) const {
        const Word* const words = planes_.sheet[plane];
        return Set::of([&](int index) { return words[lanes_.word(index)]; });
    }
    TESSERA_ANYWHERE void set(Index plane, const Set& bits) const {
        Word* const words = planes_.sheet[plane];
        for (int index = 0; index < Lanes::kWords; ++index) {
            words[lanes_.word(index)] = bits.words[index];
        }
    }
    TESSERA_ANYWHERE Set all() const {
        return Set::of(
            [&](int index) { return lowBits(planes_.rows - lanes_.word(index) * kWordCells); });
    }
    TESSERA_ANYWHERE bool any(const Set& bits) const {
        Word some = 0;
        for (const Word word : bits.words) {
            some |= word;
        }
        return lanes_.any(some != 0);
    }
    static TESSERA_ANYWHERE Word count(const Set& bits) {
        Word ones = 0;
        for (const Word word : bits.words) {
            ones += onesIn(word);
        }
        return ones;
    }
    TESSERA_ANYWHERE void tally(Index slot, const Set& fired) const {
        lanes_.tally(slot, count(fired));
    }

    /// Fires a rule that takes a plane's object, in those of the free membranes that have it. They
    /// are then no longer free. Returns them.
    TESSERA_ANYWHERE Set take(Index plane, Set& free, Index slot) const {
        const Set held = (*this)[plane];
        const Set fired = held & free;
        if (any(fired)) {
            set(plane, held - fired);
            free = free - fired;
            tally(slot, fired);
        }
        return fired;
    }
    /// Adds one to the count that has its digits in the planes from `first` to before `end`.
    TESSERA_ANYWHERE void increment(Index first, Index end, Set carry) const {
        for (Index digit = first; digit < end; ++digit) {
            const Set old = (*this)[digit];
            set(digit, old ^ carry);
            carry = old & carry;
        }
    }

private:
    Planes planes_;
    Lanes lanes_;
};

/// Leaves one membrane, with the objects of the first so many planes. A part is a plane.
struct StartPlanes : PlaneKernel {
    static constexpr const char* kName = "startPlanes";
    static constexpr int kHostWords = 256;

    Index held;

    template <class Lanes> TESSERA_ANYWHERE void operator()(const Lanes& lanes) const {
        for (int index = 0; index < Lanes::kWords; ++index) {
            const Index word = lanes.word(index);
            planes.sheet[lanes.part][word] = word == 0 && lanes.part < held ? 1 : 0;
        }
    }
};

/// Divides every membrane. A part is a plane: those before `inherited` pass to both daughters, and
/// the next two get the first daughters' object and the second's.
struct DividePlanes : PlaneKernel {
    static constexpr const char* kName = "dividePlanes";

    Index inherited;

    template <class Lanes> TESSERA_ANYWHERE void operator()(const Lanes& lanes) const {
        Word* const plane = planes.sheet[lanes.part];
        const Index words = planes.rows / kWordCells;
        for (int index = 0; index < Lanes::kWords; ++index) {
            const Index word = lanes.word(index);
            if (word * kWordCells >= planes.rows) {
                break;
            }
            const Word held = lanes.part < inherited ? plane[word] : lowBits(planes.rows);
            const Word first = lanes.part == inherited + 1 ? 0 : held;
            const Word second = lanes.part == inherited ? 0 : held;
            if (words == 0) {
                plane[word] = first | second << planes.rows;
            } else {
                plane[word] = first;
                plane[word + words] = second;
            }
        }
    }
};

} // namespace tessera::membrane
