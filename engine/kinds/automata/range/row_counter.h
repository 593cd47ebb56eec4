#pragma once

#include "kinds/automata/range/edge_lines.h"
#include "kinds/automata/range/kernels/host_rows.h"

#include <bitset>
#include <span>

namespace tessera {

/// Counts the neighbourhoods of a row of cells, and then of each row below. It keeps running sums
/// of the latest rows in each direction that an edge line takes, so a line of any length costs a
/// subtraction.
template <class Loops> class RowCounter {
public:
    using Sum = typename Loops::Sum;
    using Count = typename Loops::Count;

    /// Memory enough for rows of this many words.
    static Index bytesFor(std::span<const EdgeLine> lines, Index radius, Index words) {
        const Index rows = 1 + directionsOf(lines).count() * ringRows(radius);
        return (sizeof(Count) + rows * sizeof(Sum)) * pitchFor(radius, words) +
               lines.size() * sizeof(Line);
    }

    /// Rows that it is given reach this much further on each side than those that it counts.
    static Index haloWords(Index radius) { return ceilDiv(radius, kWordCells); }

    RowCounter(const Loops& loops, std::span<const EdgeLine> lines, Index radius, Index words,
               std::byte* memory)
        : loops_(loops), lines_(lines), radius_(radius), words_(words),
          pitch_(pitchFor(radius, words)), counts_(reinterpret_cast<Count*>(memory)),
          zeros_(reinterpret_cast<Sum*>(counts_ + pitch_) + kPadding) {
        std::fill_n(memory, (sizeof(Count) + sizeof(Sum)) * pitch_, std::byte{});
        Sum* next = zeros_ - kPadding + pitch_;
        const Directions directions = directionsOf(lines);
        for (std::size_t direction = 0; direction < rings_.size(); ++direction) {
            if (directions[direction]) {
                rings_[direction] = next + kPadding;
                next += ringRows(radius) * pitch_;
            }
        }
        placedLines_ = reinterpret_cast<Line*>(next);
    }

    /// Moves down, so that this is the bottom row of the neighbourhoods.
    void addRow(const CellWord* cells) {
        newestSlot_ = newestSlot_ + 1 < ringRows(radius_) ? newestSlot_ + 1 : 0;
        ++rowsAdded_;
        const Index words = words_ + 2 * haloWords(radius_);
        for (std::size_t direction = 0; direction < rings_.size(); ++direction) {
            if (rings_[direction] == nullptr) {
                continue;
            }
            const Point step = kLineDirections[direction];
            Sum* sums = sumsOf(direction, 0);
            sums[-1] = sums[words * kWordCells] = 0;
            if (step.y == 0) {
                loops_.sumAlong(cells, words, sums);
            } else {
                loops_.sumDown(cells, words, sumsOf(direction, 1) - step.x, sums);
            }
        }
        Index placed = 0;
        for (const EdgeLine& line : lines_) {
            if (radius_ - line.last.y < rowsAdded_) {
                const Sum* last = sumsAt(line.direction, line.last);
                const Sum* before = sumsAt(line.direction, line.before);
                const auto weight = static_cast<Sum>(std::abs(line.weight));
                placedLines_[placed++] =
                    line.weight > 0 ? Line{last, before, weight} : Line{before, last, weight};
            }
        }
        loops_.addLines(placedLines_, placed, words_, counts_);
    }

    /// Rows above the first that was added count as empty.
    const Count* counts() const { return counts_; }

private:
    using Line = typename Loops::Line;
    using Directions = std::bitset<kLineDirections.size()>;

    /// A cache line on each side of a row of sums, where lines start from.
    static constexpr Index kPadding = 64 / sizeof(Sum);

    static Directions directionsOf(std::span<const EdgeLine> lines) {
        Directions directions;
        for (const EdgeLine& line : lines) {
            directions.set(line.direction);
        }
        return directions;
    }
    /// The rows of sums to keep: the neighbourhood's own, and the two above it.
    static Index ringRows(Index radius) { return 2 * radius + 3; }
    static Index pitchFor(Index radius, Index words) {
        return (words + 2 * haloWords(radius)) * kWordCells + 2 * kPadding;
    }

    /// The newest row has age 0.
    Sum* sumsOf(std::size_t direction, Index age) const {
        const Index slot = newestSlot_ - age + (age > newestSlot_ ? ringRows(radius_) : 0);
        return age < rowsAdded_ ? rings_[direction] + slot * pitch_ : zeros_;
    }
    /// At an offset from the first cell that is counted.
    const Sum* sumsAt(std::size_t direction, Point offset) const {
        return sumsOf(direction, radius_ - offset.y) + haloWords(radius_) * kWordCells + offset.x;
    }

    const Loops& loops_;
    std::span<const EdgeLine> lines_;
    Index radius_;
    Index words_;
    Index pitch_;
    Count* counts_;
    Sum* zeros_;
    std::array<Sum*, kLineDirections.size()> rings_{};
    Line* placedLines_ = nullptr;
    Index newestSlot_ = 0;
    Index rowsAdded_ = 0;
};

} // namespace tessera
