#include "kinds/automata/cpu/host_kernel.h"

#include "kinds/automata/range/row_counter.h"

#include <bit>
#include <limits>

namespace tessera {
namespace {

/// The loops' counts must tell apart all those that the rule can reach.
template <class Loops> class HostRangeKernel final : public HostKernel {
public:
    HostRangeKernel(const RangeRule& rule, const range_host::Loops& all, const Loops& loops)
        : cellLoops_(all), loops_(loops), radius_(rule.radius), states_(rule.states),
          lines_(edgeLinesOf(rule)) {
        for (const RangeRule::Phase& phase : rule.phases) {
            phases_.push_back({rangesOf(phase.birth), rangesOf(phase.survival)});
        }
    }

    Shape shape() const override {
        // A patch is read with the radius all round, so its sides keep in proportion.
        const Index side = std::min(ceilDiv(8 * radius_, kWordCells), kPatchWordLimit) * kWordCells;
        const Size patch{std::max<Index>(1024, side), std::max<Index>(256, side)};
        return {.patch = patch,
                .alignment = kWordCells,
                .scratchBytes = Counter::bytesFor(lines_, radius_, patch.width / kWordCells)};
    }

    void stepPatches(const HostPass& pass, std::span<const Region> patches,
                     std::span<Region> changes, std::byte* scratch) const override {
        for (std::size_t index = 0; index < patches.size(); ++index) {
            changes[index] = stepPatch(pass, patches[index], scratch);
        }
    }

private:
    using Counter = RowCounter<Loops>;
    using Count = typename Loops::Count;
    using Ranges = std::vector<typename Loops::Range>;

    static constexpr Index kPatchWordLimit = 32;
    /// A bit for each cell in a row of a patch, or of a patch and its halo.
    using Row =
        std::array<CellWord, kPatchWordLimit + 2 * ceilDiv(RangeRule::kRadiusLimit, kWordCells)>;

    struct Phase {
        Ranges birth;
        Ranges survival;
    };

    static Ranges rangesOf(const CountSet& counts) {
        Ranges ranges;
        for (const auto [low, high] : counts.ranges()) {
            ranges.push_back({static_cast<Count>(low), static_cast<Count>(high - low)});
        }
        return ranges;
    }

    /// The words of the patch that may be within the radius of a cell in state 1.
    Region reachedPart(const HostPlanes& source, const Region& patch) const {
        const Region near = patch.grown(radius_);
        const Index firstWord = wordOf(near.left);
        const Index words = wordsAcross(near);
        Region live;
        // Rows from both ends in turn, so that a busy patch is seen to be one at once.
        for (Index turn = 0; turn < near.height(); ++turn) {
            const Index y = turn % 2 == 0 ? near.top + turn / 2 : near.bottom - 1 - turn / 2;
            const CellWord* row = source.at(firstWord, y, 0);
            for (Index word = 0; word < words; ++word) {
                if (row[word] != 0) {
                    const Point start{(firstWord + word) * kWordCells, y};
                    live = live.united(Region::at(start, {kWordCells, 1}));
                }
            }
            if (!live.empty() && live.grown(radius_).contains(patch)) {
                break;
            }
        }
        if (live.empty()) {
            return {};
        }
        const Index halo = Counter::haloWords(radius_) * kWordCells;
        return patch.intersected(
            {live.left - halo, live.top - radius_, live.right + halo, live.bottom + radius_});
    }

    Region stepPatch(const HostPass& pass, const Region& patch, std::byte* scratch) const {
        const Region reached = reachedPart(pass.source, patch);
        const GridLayout& layout = pass.source.layout;
        const Index words = wordsAcross(reached);
        const Index halo = Counter::haloWords(radius_);
        Counter counter(loops_, lines_, radius_, words, scratch);
        const auto addRow = [&](Index y) {
            const CellWord* row = pass.source.at(wordOf(reached.left) - halo, y, 0);
            Row live;
            if (layout.planes > 1) {
                cellLoops_.findStateOne(row, words + 2 * halo, layout.planeWords(), layout.planes,
                                        live.data());
            }
            counter.addRow(layout.planes > 1 ? live.data() : row);
        };
        for (Index y = reached.top - radius_; !reached.empty() && y < reached.top + radius_; ++y) {
            addRow(y);
        }

        const Phase& phase = pass.generation % 2 == 0 ? phases_.front() : phases_.back();
        const Index skippedWords = wordOf(reached.left) - wordOf(patch.left);
        const Row none{};
        Row births{};
        Row survivals{};
        Row changedColumns{};
        Row onGrid{};
        for (Index word = 0; word < wordsAcross(patch); ++word) {
            onGrid[word] =
                columnMask(wordOf(patch.left) + word, layout.extent.left, layout.extent.right);
        }
        Region changed;
        for (Index y = patch.top; y < patch.bottom; ++y) {
            const bool counted = y >= reached.top && y < reached.bottom;
            if (counted) {
                addRow(y + radius_);
                loops_.select(phase.birth.data(), std::ssize(phase.birth), counter.counts(), words,
                              &births[skippedWords]);
                loops_.select(phase.survival.data(), std::ssize(phase.survival), counter.counts(),
                              words, &survivals[skippedWords]);
            }
            if (cellLoops_.update({.source = pass.source.at(wordOf(patch.left), y, 0),
                                   .target = pass.target.at(wordOf(patch.left), y, 0),
                                   .words = wordsAcross(patch),
                                   .planeWords = layout.planeWords(),
                                   .planes = layout.planes,
                                   .states = states_,
                                   .births = (counted ? births : none).data(),
                                   .survivals = (counted ? survivals : none).data(),
                                   .onGrid = onGrid.data(),
                                   .changed = changedColumns.data()})) {
                changed = {patch.left, changed.empty() ? y : changed.top, patch.right, y + 1};
            }
        }
        return narrowedTo(changed, changedColumns);
    }

    /// The marked columns of a region that starts at the start of a word.
    static Region narrowedTo(const Region& rows, const Row& columns) {
        Region narrowed;
        for (Index word = 0; word < wordsAcross(rows); ++word) {
            if (const CellWord bits = columns[word]; bits != 0) {
                const Index x = rows.left + word * kWordCells;
                narrowed = narrowed.united({x + std::countr_zero(bits), rows.top,
                                            x + kWordCells - std::countl_zero(bits), rows.bottom});
            }
        }
        return narrowed;
    }

    const range_host::Loops& cellLoops_;
    const Loops& loops_;
    Index radius_;
    int states_;
    std::vector<EdgeLine> lines_;
    std::vector<Phase> phases_;
};

/// Whether a count differs from the one above it by at most 127, through lines of weight 1 or -1.
bool changesFitAByte(const RangeRule& rule) {
    // The weights gained equal those lost.
    Index gained = 0;
    for (int dy = -rule.radius - 1; dy <= rule.radius; ++dy) {
        for (int dx = -rule.radius; dx <= rule.radius; ++dx) {
            gained += std::max(0, rule.weightAt(dx, dy) - rule.weightAt(dx, dy + 1));
        }
    }
    return gained <= std::numeric_limits<std::int8_t>::max() &&
           std::ranges::all_of(edgeLinesOf(rule),
                               [](const EdgeLine& line) { return std::abs(line.weight) == 1; });
}

} // namespace

std::unique_ptr<HostKernel> makeHostRangeKernel(const RangeRule& rule,
                                                InstructionSet instructionSet) {
    constexpr std::array kLoops{range_host::sse2Loops, range_host::avx2Loops,
                                range_host::avx512Loops};
    const range_host::Loops& loops = kLoops.at(static_cast<std::size_t>(instructionSet))();
    const auto make = [&]<class Loops>(const Loops& chosen) -> std::unique_ptr<HostKernel> {
        return std::make_unique<HostRangeKernel<Loops>>(rule, loops, chosen);
    };
    // One more than the weights reach, as M1 lets a rule name that count.
    Index spread = 1;
    for (const int weight : rule.weights) {
        spread += std::abs(weight);
    }
    if (spread <= std::numeric_limits<std::uint16_t>::max()) {
        return changesFitAByte(rule) ? make(loops.bytes) : make(loops.narrow);
    }
    return make(loops.wide);
}

} // namespace tessera
