
#include "kinds/automata/cpu/host_planes.h"
#include "kinds/automata/cpu/small_patch_kernel.h"

#include <array>
#include <bit>
#include <cstring>

namespace tessera {
namespace {

constexpr std::size_t kBlockCells = 9;

/// The reverse of `spreadToBytes`.
constexpr std::uint64_t gatherFromBytes(std::uint64_t bytes) {
    return (bytes & kLowBitOfBytes) * 0x0102040810204080 >> 56U;
}

/// One patch of a batch, at a byte a cell.
class UnpackedPatch {
public:
    UnpackedPatch(const cpu_pass::PatchBatch& batch, Index lane, int planes, bool emptyStaysEmpty)
        : batch_(batch), lane_(lane), planes_(planes) {
        for (Index row = 0; row < batch.rows; ++row) {
            CellWord live = 0;
            std::array<std::uint64_t, 8> bytes{};
            for (int plane = 0; plane < planes; ++plane) {
                const CellWord bits = packed(row, plane);
                live |= bits;
                for (std::size_t part = 0; part < bytes.size() && bits != 0; ++part) {
                    bytes[part] |= spreadToBytes(bits >> (8 * part)) << plane;
                }
            }
            std::memcpy(&states_[row * kWordCells], bytes.data(), sizeof bytes);
            changed_[row] = emptyStaysEmpty ? live : kAllCells;
        }
    }

    /// `next(cell)` gives the new state of the cell that it points to.
    template <class Next> void step(Index generation, const Next& next) {
        const CellWord unspoilt = columnMask(0, generation, kWordCells - generation);
        CellWord above = changed_[generation - 1];
        Change* end = changes_.data();
        for (Index row = generation; row < batch_.rows - generation; ++row) {
            const CellWord near = above | changed_[row] | changed_[row + 1];
            above = changed_[row];
            CellWord changed = 0;
            for (CellWord due = (near | near << 1U | near >> 1U) & unspoilt & inside(row); due != 0;
                 due &= due - 1) {
                const int x = std::countr_zero(due);
                const Index place = row * kWordCells + x;
                *end = {static_cast<std::uint16_t>(place), next(&states_[place])};
                // Without a branch, which a soup would make unpredictable.
                const CellWord differs = end->state != states_[place] ? 1 : 0;
                end += differs;
                changed |= differs << x;
            }
            changed_[row] = changed;
            touchedRows_ |= (changed != 0 ? CellWord{1} : 0) << row;
        }
        for (const Change& change : std::span(changes_.data(), end)) {
            states_[change.place] = change.state;
        }
    }

    /// Makes the next step look at every cell.
    void disturb() { changed_.fill(kAllCells); }

    void pack() const {
        for (CellWord rows = touchedRows_; rows != 0; rows &= rows - 1) {
            const Index row = std::countr_zero(rows);
            std::array<std::uint64_t, 8> bytes{};
            std::memcpy(bytes.data(), &states_[row * kWordCells], sizeof bytes);
            for (int plane = 0; plane < planes_; ++plane) {
                CellWord bits = 0;
                for (std::size_t part = 0; part < bytes.size(); ++part) {
                    bits |= gatherFromBytes(bytes[part] >> plane) << (8 * part);
                }
                packed(row, plane) = bits;
            }
        }
    }

private:
    static constexpr std::size_t kCells = cpu_pass::kPatchRows * kWordCells;

    struct Change {
        std::uint16_t place;
        State state;
    };

    CellWord& packed(Index row, int plane) const {
        return batch_.cells[(row * planes_ + plane) * cpu_pass::kPatchLanes + lane_];
    }
    CellWord inside(Index row) const {
        return batch_.inside != nullptr ? batch_.inside[row * cpu_pass::kPatchLanes + lane_]
                                        : kAllCells;
    }

    const cpu_pass::PatchBatch& batch_;
    Index lane_;
    int planes_;
    std::array<State, kCells> states_;
    std::array<Change, kCells> changes_;
    /// By row, in the last generation.
    std::array<CellWord, cpu_pass::kPatchRows> changed_;
    CellWord touchedRows_ = 0;
};

/// The depth is a constant so that the walk is unrolled, and several cells' walks overlap.
template <std::size_t kLevels> class HostTreeKernel final : public SmallPatchKernel {
public:
    explicit HostTreeKernel(const GeneralTree& rule)
        : rule_(rule.tree), oddRoot_(rule.oddRoot),
          emptyStaysEmpty_(rule_.next([](Index, Index) { return State{0}; }) == 0) {
        for (std::size_t level = 0; level < kLevels; ++level) {
            offsets_[level] = rule_.order.at(level).y * kWordCells + rule_.order.at(level).x;
        }
    }

private:
    void evolve(const cpu_pass::PatchBatch& batch) const override {
        std::size_t root = 0;
        const auto next = [offsets = offsets_, entries = rule_.entries.data(),
                           &root](const State* cell) {
            std::size_t entry = root;
#pragma GCC unroll 9
            for (const Index offset : offsets) {
                entry = entries[entry + cell[offset]];
            }
            return static_cast<State>(entry);
        };
        for (Index lane = 0; lane < batch.patches; ++lane) {
            UnpackedPatch patch(batch, lane, planesFor(rule_.states), emptyStaysEmpty_);
            for (Index generation = 1; generation <= batch.depth; ++generation) {
                root = (batch.phase + generation) % 2 == 0 ? oddRoot_ : rule_.root;
                if (oddRoot_ != rule_.root) {
                    patch.disturb();
                }
                patch.step(generation, next);
            }
            patch.pack();
        }
    }

    TreeRule rule_;
    std::uint32_t oddRoot_;
    bool emptyStaysEmpty_;
    std::array<Index, kLevels> offsets_{};
};

template <std::size_t kLevels = 1>
std::unique_ptr<HostKernel> treeKernelOfDepth(const GeneralTree& rule) {
    if constexpr (kLevels < kBlockCells) {
        if (rule.tree.order.size() > kLevels) {
            return treeKernelOfDepth<kLevels + 1>(rule);
        }
    }
    return std::make_unique<HostTreeKernel<kLevels>>(rule);
}

} // namespace

std::unique_ptr<HostKernel> makeHostTreeKernel(const GeneralTree& rule) {
    return treeKernelOfDepth(rule);
}

} // namespace tessera
