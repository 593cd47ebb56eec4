#pragma once

// Kernels that only look at a configuration, whichever simulator holds it.

#include "device/field_view.h"
#include "kinds/membranes/kernels/lanes.h"

#include <array>

namespace tessera::membrane {

/// A count in each row. A symbol's count is the sum of its terms, whose weights may be negative.
struct Term {
    enum class Form { Bits, OneRow, Bytes, Words };

    Word weight = 1;
    /// Null bits are all set.
    const Word* data = nullptr;
    /// Bits that do not count.
    const Word* except = nullptr;
    Form form = Form::Bits;
    Index row = 0;

    TESSERA_ANYWHERE Word bitsIn(Index group) const {
        return (data != nullptr ? data[group] : kAllCells) &
               ~(except != nullptr ? except[group] : 0);
    }

    /// The outer membranes have negative rows.
    TESSERA_ANYWHERE Word at(Index wanted) const {
        if (form == Form::OneRow || wanted < 0) {
            return form == Form::OneRow && wanted == row ? weight : 0;
        }
        if (form == Form::Bits) {
            return weight * (bitsIn(wordOf(wanted)) >> bitOf(wanted) & 1U);
        }
        return weight *
               (form == Form::Bytes ? Narrow::at(data[wanted / 8], wanted % 8) : data[wanted]);
    }
};

/// Lists of terms.
struct Sums {
    using Group = std::array<Word, kWordCells>;

    const Term* terms;
    /// Each list's first term, and then the end.
    const Index* starts;
    Index rows;

    TESSERA_ANYWHERE Word at(Index list, Index row) const {
        Word sum = 0;
        for (Index next = starts[list]; next < starts[list + 1]; ++next) {
            sum += terms[next].at(row);
        }
        return sum;
    }

    /// Which rows of a group of 64 exist.
    TESSERA_ANYWHERE Word existing(Index group) const { return lowBits(rows - group * kWordCells); }

    /// The same as `at` for a group's rows.
    TESSERA_ANYWHERE Group inGroup(Index list, Index group) const {
        Group sums{};
        for (Index next = starts[list]; next < starts[list + 1] && existing(group) != 0; ++next) {
            const Term term = terms[next];
            const auto add = [&](const auto& countAt) {
                for (Word place = 0; place < kWordCells; ++place) {
                    sums[place] += countAt(place);
                }
            };
            if (term.form == Term::Form::Bits) {
                if (const Word bits = term.bitsIn(group); bits != 0) {
                    add([=](Word place) { return -(bits >> place & 1U) & term.weight; });
                }
            } else if (term.form == Term::Form::Bytes) {
                const auto* bytes = reinterpret_cast<const std::uint8_t*>(term.data + group * 8);
                add([=](Word place) { return bytes[place] * term.weight; });
            } else {
                add([=](Word place) { return term.at(group * kWordCells + place); });
            }
        }
        return sums;
    }

    /// The rows of a group whose sum is this.
    TESSERA_ANYWHERE Word equalTo(Word wanted, Index list, Index group) const {
        const Group sums = inGroup(list, group);
        Word equal = 0;
        for (Word place = 0; place < kWordCells; ++place) {
            equal |= static_cast<Word>(sums[place] == wanted) << place;
        }
        return equal & existing(group);
    }
};

/// `mix` is the sum of a membrane's counts, each times its symbol's key.
constexpr Word hashOfMembrane(Index number, Word mix) {
    return scramble(scramble(static_cast<Word>(number)) + mix);
}

// In the next three, the lanes' word is a group of 64 rows.

struct HashRows {
    static constexpr const char* kName = "hashRows";
    static constexpr int kHostWords = 1;
    static constexpr int kDeviceWords = 1;

    Sums mixes;
    Index firstNumber;

    template <class Lanes> TESSERA_ANYWHERE void operator()(const Lanes& lanes) const {
        const Sums::Group sums = mixes.inGroup(0, lanes.word(0));
        Word hash = 0;
        for (Index place = 0; place < kWordCells; ++place) {
            const Index row = lanes.word(0) * kWordCells + place;
            hash += row < mixes.rows ? hashOfMembrane(firstNumber + row, sums[place]) : 0;
        }
        lanes.tally(0, hash);
    }
};

/// A part is a list: this tallies the rows where its sum is not zero.
struct CountHolders {
    static constexpr const char* kName = "countHolders";
    static constexpr int kHostWords = 1;
    static constexpr int kDeviceWords = 1;

    Sums counts;

    template <class Lanes> TESSERA_ANYWHERE void operator()(const Lanes& lanes) const {
        const Index group = lanes.word(0);
        const Index first = counts.starts[lanes.part];
        const Index end = counts.starts[lanes.part + 1];
        // Planes that only add need no sums.
        Word holders = 0;
        for (Index next = first; next < end && counts.existing(group) != 0; ++next) {
            const Term term = counts.terms[next];
            if (term.form != Term::Form::Bits || static_cast<Index>(term.weight) <= 0) {
                holders = counts.existing(group) & ~counts.equalTo(0, lanes.part, group);
                break;
            }
            holders |= term.bitsIn(group) & counts.existing(group);
        }
        lanes.tally(lanes.part, onesIn(holders));
    }
};

struct FindRows {
    static constexpr const char* kName = "findRows";
    static constexpr int kHostWords = 1;
    static constexpr int kDeviceWords = 1;

    Sums scores;
    Word wanted;
    /// A bit for each row.
    Word* found;

    template <class Lanes> TESSERA_ANYWHERE void operator()(const Lanes& lanes) const {
        found[lanes.word(0)] = scores.equalTo(wanted, 0, lanes.word(0));
    }
};

/// The lanes' word is a list.
struct ReadRow {
    static constexpr const char* kName = "readRow";
    static constexpr int kHostWords = 1;
    static constexpr int kDeviceWords = 1;

    Sums counts;
    Index lists;
    Index row;
    Word* read;

    template <class Lanes> TESSERA_ANYWHERE void operator()(const Lanes& lanes) const {
        if (const Index list = lanes.word(0); list < lists) {
            read[list] = counts.at(list, row);
        }
    }
};

/// Membranes run across a picture, and wrap like text into bands that have a line for each list.
struct Tiling {
    /// Of the picture, in cells of the viewport.
    Size frame;
    Index membranes = 0;
    Index perBand = 1;
    Index bands = 1;
    Index lists = 1;
    /// Empty lines between the bands.
    Index gap = 0;

    constexpr Index lines() const { return bands * (lists + gap) - gap; }
    /// The membrane in x and the list in y. Both are -1 where there is none.
    constexpr Point at(Point cell) const {
        const Index line = cell.y * lines() / frame.height;
        const Point found{line / (lists + gap) * perBand + cell.x * perBand / frame.width,
                          line % (lists + gap)};
        return Region::at({}, frame).contains(cell) && found.x < membranes && found.y < lists
                   ? found
                   : Point{-1, -1};
    }
};

/// The lanes' word is a sample.
struct PaintSums {
    static constexpr const char* kName = "paintSums";
    static constexpr int kHostWords = 1;
    static constexpr int kDeviceWords = 1;
    static constexpr Index kRingRadius = 9;

    Sums sums;
    Tiling tiling;
    /// The row of the picture's first membrane.
    Index firstRow;
    /// The sum that gets the top level. Zero gives each doubling of a count a level of its own.
    Word top;
    /// Samples to draw a ring round.
    const Point* rings;
    Index ringCount;
    /// The middle of the first sample.
    Point origin;
    Size size;
    Index stride;
    std::uint8_t* samples;

    template <class Lanes> TESSERA_ANYWHERE void operator()(const Lanes& lanes) const {
        if (const Index sample = lanes.word(0); sample < size.width * size.height) {
            samples[sample] =
                static_cast<std::uint8_t>(levelAt({sample % size.width, sample / size.width}));
        }
    }

private:
    TESSERA_ANYWHERE Word levelAt(Point sample) const {
        for (Index ring = 0; ring < ringCount; ++ring) {
            const Point apart = sample - rings[ring];
            const Index square = apart.x * apart.x + apart.y * apart.y;
            if (square < kRingRadius * kRingRadius &&
                square >= (kRingRadius - 3) * (kRingRadius - 3)) {
                return kTopLevel;
            }
        }
        const Point shown = tiling.at(origin + Point{sample.x * stride, sample.y * stride});
        if (shown.x < 0) {
            return kBackdropSample;
        }
        Word sum = sums.at(shown.y, firstRow + shown.x);
        if (top > 0) {
            // Only the top itself is bright, so that a winner stands out.
            return sum < top ? sum * (kTopLevel * 3 / 4) / top : kTopLevel;
        }
        Word level = sum > 0 ? 110 : 0;
        for (; sum > 1 && level < kTopLevel; sum /= 2) {
            level += 26;
        }
        return level < kTopLevel ? level : kTopLevel;
    }
};

} // namespace tessera::membrane
