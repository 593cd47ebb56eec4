#include "kinds/automata/hash/leaf_stepper.h"

#include "kinds/automata/cpu/small_patch_kernel.h"

namespace tessera {
namespace {

/// Runs the kernel for patches, with two squares side by side in each of its 64-bit lanes. They
/// spoil only each other's borders, which are lost anyway.
class CircuitLeafStepper final : public LeafStepper {
public:
    CircuitLeafStepper(std::shared_ptr<const SmallPatchKernel> kernel, int planes)
        : kernel_(std::move(kernel)), planes_(planes) {}

    int leafLevel() const override { return 4; }

    void step(std::span<const Square> squares, int steps, int phase, std::uint32_t* results,
              int stride) const override {
        alignas(64) std::array<std::uint32_t, kSide * kLanes * kPlaneLimit> rows;
        const Index pitch = planes_ * kLanes;
        for (Index first = 0; first < std::ssize(squares); first += kLanes) {
            const Index count = std::min(kLanes, std::ssize(squares) - first);
            const auto forEachGroup = [&](const auto& visit) {
                for (Index lane = 0; lane < count; lane += 4) {
                    for (int plane = 0; plane < planes_; ++plane) {
                        visit(first + lane, std::min<Index>(4, count - lane), plane,
                              rows.data() + plane * kLanes + lane);
                    }
                }
            };
            forEachGroup([&](Index square, Index size, int plane, std::uint32_t* lanes) {
                spread(squares.subspan(square, size), plane, lanes, pitch);
            });
            // A short step needs fewer of the outer rows.
            kernel_->evolve({.cells = reinterpret_cast<cpu_pass::Lane*>(
                                 rows.data() + (kSide / 4 - steps) * pitch),
                             .inside = nullptr,
                             .patches = ceilDiv(count, 2),
                             .rows = kSide / 2 + Index{2} * steps,
                             .depth = steps,
                             .phase = phase});
            forEachGroup([&](Index square, Index size, int plane, const std::uint32_t* lanes) {
                collect(lanes + kSide / 4 * pitch, pitch, size,
                        results + square * stride + plane * kPlaneWords, stride);
            });
        }
    }

private:
    static constexpr Index kSide = 32;
    static constexpr Index kLanes = 2 * cpu_pass::kPatchLanes;
    static constexpr Index kPlaneWords = 8;

    using Vector = long long __attribute__((vector_size(16)));
    using Four = std::array<Vector, 4>;

    static Vector load(const std::uint32_t* from) {
        return _mm_loadu_si128(reinterpret_cast<const __m128i*>(from));
    }
    static void store(std::uint32_t* to, Vector words) {
        _mm_storeu_si128(reinterpret_cast<__m128i*>(to), words);
    }

    static Four transposed(const Four& in) {
        const Four pairs{_mm_unpacklo_epi32(in[0], in[1]), _mm_unpacklo_epi32(in[2], in[3]),
                         _mm_unpackhi_epi32(in[0], in[1]), _mm_unpackhi_epi32(in[2], in[3])};
        return {_mm_unpacklo_epi64(pairs[0], pairs[1]), _mm_unpackhi_epi64(pairs[0], pairs[1]),
                _mm_unpacklo_epi64(pairs[2], pairs[3]), _mm_unpackhi_epi64(pairs[2], pairs[3])};
    }

    /// Puts one plane of up to four squares into four lanes, with a word for each row.
    static void spread(std::span<const Square> squares, int plane, std::uint32_t* lanes,
                       Index pitch) {
#pragma GCC unroll 4
        for (Index band = 0; band < 4; ++band) {
            Four upper;
            Four lower;
#pragma GCC unroll 4
            for (std::size_t lane = 0; lane < 4; ++lane) {
                const Square& square = squares[std::min(lane, squares.size() - 1)];
                const Index word = plane * kPlaneWords + band % 2 * 4;
                const Vector west = load(square[band / 2 * 2] + word);
                const Vector east = load(square[band / 2 * 2 + 1] + word);
                upper[lane] = _mm_unpacklo_epi16(west, east);
                lower[lane] = _mm_unpackhi_epi16(west, east);
            }
            upper = transposed(upper);
            lower = transposed(lower);
#pragma GCC unroll 4
            for (Index row = 0; row < 4; ++row) {
                store(lanes + (8 * band + row) * pitch, upper[row]);
                store(lanes + (8 * band + 4 + row) * pitch, lower[row]);
            }
        }
    }

    /// Takes the middle 16 cells of 16 rows from each of `count` lanes.
    static void collect(const std::uint32_t* lanes, Index pitch, Index count,
                        std::uint32_t* results, Index stride) {
        const __m128i lowHalves = _mm_set1_epi32(0xFFFF);
#pragma GCC unroll 2
        for (Index half = 0; half < 2; ++half) {
            Four words;
#pragma GCC unroll 4
            for (Index pair = 0; pair < 4; ++pair) {
                const std::uint32_t* upper = lanes + (8 * half + 2 * pair) * pitch;
                words[pair] = (_mm_srli_epi32(load(upper), 8) & lowHalves) |
                              (_mm_slli_epi32(load(upper + pitch), 8) & ~lowHalves);
            }
            words = transposed(words);
            for (Index lane = 0; lane < count; ++lane) {
                store(results + lane * stride + 4 * half, words[lane]);
            }
        }
    }

    std::shared_ptr<const SmallPatchKernel> kernel_;
    int planes_;
};

/// Holds a square as a byte for each cell. The outcome for the first few neighbours of the rule's
/// decision tree is looked up at once, and for most rules that is all of them.
class TableLeafStepper final : public LeafStepper {
public:
    explicit TableLeafStepper(std::shared_ptr<const Rule> rule)
        : rule_(std::move(rule)), tree_(std::get<TreeRule>(rule_->dynamics)),
          planes_(planesFor(tree_.states)) {
        for (const Point cell : tree_.order) {
            offsets_.push_back(cell.y * kSide + cell.x);
        }
        shortcuts_ = {tree_.root};
        for (; shortcutLevels_ < offsets_.size() &&
               shortcuts_.size() * tree_.states <= kMostShortcuts;
             ++shortcutLevels_) {
            std::vector<std::uint32_t> longer;
            for (const std::uint32_t node : shortcuts_) {
                longer.insert(longer.end(), tree_.entries.begin() + node,
                              tree_.entries.begin() + node + tree_.states);
            }
            shortcuts_ = std::move(longer);
        }
        if (shortcutLevels_ == offsets_.size()) {
            outcomes_.assign(shortcuts_.begin(), shortcuts_.end());
        }
    }

    int leafLevel() const override { return 3; }

    void step(std::span<const Square> squares, int steps, int /*phase*/, std::uint32_t* results,
              int stride) const override {
        constexpr std::array kSteps{&TableLeafStepper::stepOnce<1>, &TableLeafStepper::stepOnce<2>,
                                    &TableLeafStepper::stepOnce<3>, &TableLeafStepper::stepOnce<4>};
        // Several squares take each step together, so that no row is read just after it was
        // written.
        std::array<std::array<Cells, kTogether>, 2> cells{};
        for (std::size_t first = 0; first < squares.size(); first += kTogether) {
            const std::size_t count = std::min(kTogether, squares.size() - first);
            for (std::size_t at = 0; at < count; ++at) {
                spread(squares[first + at], cells[0][at]);
            }
            for (int step = 0; step < steps; ++step) {
                for (std::size_t at = 0; at < count; ++at) {
                    (this->*kSteps[step + 4 - steps])(cells[step % 2][at], cells[1 - step % 2][at]);
                }
            }
            for (std::size_t at = 0; at < count; ++at, results += stride) {
                std::fill_n(results, stride, 0);
                collect(cells[steps % 2][at], results);
            }
        }
    }

private:
    static constexpr Index kSide = 16;
    static constexpr std::size_t kTogether = 4;
    static constexpr std::size_t kMostShortcuts = 1 << 16;
    /// A row of slack on either side lets whole rows be read one cell askew.
    using Cells = std::array<State, kSide*(kSide + 2)>;

    using Keys = std::uint16_t __attribute__((vector_size(16)));
    using SquareRow = State __attribute__((vector_size(kSide)));

    static __m128i rowAt(const State* from) {
        return _mm_loadu_si128(reinterpret_cast<const __m128i*>(from));
    }

    void spread(const Square& square, Cells& cells) const {
        const __m128i bits = _mm_set1_epi64x(static_cast<long long>(0x8040201008040201));
        for (Index half = 0; half < 2; ++half) {
            std::array<SquareRow, kSide / 2> rows{};
            for (Index plane = planes_ - 1; plane >= 0; --plane) {
                const auto leafAt = [&](Index east) {
                    return _mm_loadl_epi64(
                        reinterpret_cast<const __m128i*>(square[2 * half + east] + 2 * plane));
                };
                // Each doubling of the bytes halves the rows that a vector holds.
                const __m128i pairs = _mm_unpacklo_epi8(leafAt(0), leafAt(1));
#pragma GCC unroll 8
                for (Index y = 0; y < kSide / 2; ++y) {
                    const __m128i twice = (y & 4) == 0 ? _mm_unpacklo_epi8(pairs, pairs)
                                                       : _mm_unpackhi_epi8(pairs, pairs);
                    const __m128i four = (y & 2) == 0 ? _mm_unpacklo_epi16(twice, twice)
                                                      : _mm_unpackhi_epi16(twice, twice);
                    const __m128i eight = (y & 1) == 0 ? _mm_unpacklo_epi32(four, four)
                                                       : _mm_unpackhi_epi32(four, four);
                    rows[y] = rows[y] + rows[y] - SquareRow(_mm_cmpeq_epi8(eight & bits, bits));
                }
            }
            std::memcpy(cells.data() + (half * kSide / 2 + 1) * kSide, rows.data(), sizeof rows);
        }
    }

    /// Each cell's place in the shortcuts, in two vectors for each row.
    template <std::size_t kLevels> void findKeys(const State* cells, std::span<Keys> keys) const {
        const std::span<const Index, kLevels> offsets(offsets_.data(), shortcutLevels_);
        const auto states = static_cast<std::uint16_t>(tree_.states);
        const __m128i zero = _mm_setzero_si128();
        for (std::size_t at = 0; at < keys.size(); at += 2, cells += kSide) {
            Keys west{};
            Keys east{};
#pragma GCC unroll 5
            for (const Index offset : offsets) {
                const __m128i neighbours = rowAt(cells + offset);
                west = west * states + Keys(_mm_unpacklo_epi8(neighbours, zero));
                east = east * states + Keys(_mm_unpackhi_epi8(neighbours, zero));
            }
            keys[at] = west;
            keys[at + 1] = east;
        }
    }

    /// Computes the cells that lie at least `kBorder` from the square's edge.
    template <Index kBorder> void stepOnce(const Cells& from, Cells& to) const {
        constexpr Index kRows = kSide - 2 * kBorder;
        std::array<Keys, 2 * kRows> keys;
        // With four neighbours, the commonest case, a row's keys are summed in registers.
        shortcutLevels_ == 5
            ? findKeys<5>(from.data() + (kBorder + 1) * kSide, keys)
            : findKeys<std::dynamic_extent>(from.data() + (kBorder + 1) * kSide, keys);
        const State* outcomes = outcomes_.empty() ? nullptr : outcomes_.data();
        for (Index row = 0; row < kRows; ++row) {
            const Index first = (row + kBorder + 1) * kSide;
            const auto keyAt = [&](Index x) { return keys[2 * row + x / 8][x % 8]; };
            if (outcomes != nullptr) {
#pragma GCC unroll 16
                for (Index x = kBorder; x < kSide - kBorder; ++x) {
                    to[first + x] = outcomes[keyAt(x)];
                }
                continue;
            }
            for (Index x = kBorder; x < kSide - kBorder; ++x) {
                std::uint32_t entry = shortcuts_[keyAt(x)];
                for (const Index offset : std::span(offsets_).subspan(shortcutLevels_)) {
                    entry = tree_.entries[entry + from[first + x + offset]];
                }
                to[first + x] = static_cast<State>(entry);
            }
        }
    }

    void collect(const Cells& cells, std::uint32_t* result) const {
        for (Index y = 0; y < kSide / 2; y += 2) {
            const State* upper = cells.data() + (y + 1 + kSide / 4) * kSide + kSide / 4;
            const __m128i twoRows = _mm_unpacklo_epi64(rowAt(upper), rowAt(upper + kSide));
            for (int plane = 0; plane < planes_; ++plane) {
                result[Index{2} * plane + y / 4] |= static_cast<std::uint32_t>(_mm_movemask_epi8(
                                                        _mm_slli_epi64(twoRows, 7 - plane)))
                                                    << (y % 4 * 8);
            }
        }
    }

    std::shared_ptr<const Rule> rule_;
    const TreeRule& tree_;
    int planes_;
    /// From a cell to each neighbour, in the tree's order.
    std::vector<Index> offsets_;
    /// Where the tree leads after its first levels, by their states as the digits of a number.
    std::vector<std::uint32_t> shortcuts_;
    std::size_t shortcutLevels_ = 0;
    /// The same as bytes, if those levels are the whole tree.
    std::vector<State> outcomes_;
};

} // namespace

std::unique_ptr<LeafStepper> makeLeafStepper(KernelChoice& kernels, InstructionSet instructionSet) {
    auto kernel = std::dynamic_pointer_cast<const SmallPatchKernel>(kernels.host(instructionSet));
    if (kernel->isBitSliced()) {
        return std::make_unique<CircuitLeafStepper>(std::move(kernel),
                                                    planesFor(kernels.rule()->stateCount()));
    }
    return std::make_unique<TableLeafStepper>(kernels.rule());
}

} // namespace tessera
