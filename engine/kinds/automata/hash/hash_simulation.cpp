#include "kinds/automata/hash/hash_simulation.h"

#include "base/stopwatch.h"
#include "base/text.h"
#include "kinds/automata/cells/share_counter.h"
#include "kinds/automata/hash/stream_switch.h"
#include "kinds/automata/quadtree/tree_cells.h"
#include "kinds/automata/quadtree/tree_measures.h"

#include <map>

namespace tessera {
namespace {

constexpr Index kLeastTorusSide = 32;
constexpr Index kFirstStride = 64;

/// Steps stop doubling once one takes this many seconds, so that checkpoints can still be made.
constexpr double kLongStrideSeconds = 10;
/// A checksum visits every live cell. It is given for so many, or for any in a box of that area.
constexpr Index kChecksumPopulation = Index{1} << 24;
constexpr double kChecksumArea = 0x1p36;

int levelOf(Index side) {
    return std::countr_zero(static_cast<std::uint64_t>(side));
}

Grid withWholeExtent(Grid grid) {
    grid.extent = grid.bounds();
    return grid;
}

class HashSimulation final : public GridSimulation {
public:
    HashSimulation(KernelChoice& kernels, const Grid& grid, const Execution& execution)
        : GridSimulation(withWholeExtent(grid), kernels.rule()->stateCount(), execution),
          leaves_(compile(kernels)),
          // A torus must line up with the nodes.
          tree_({planesFor(stateCount()), leaves_->leafLevel(), grid.grows() ? 1 : 0}),
          memory_(execution.memory > 0 ? execution.memory : availableHostMemory() / 2),
          evolver_(tree_, *leaves_, execution, memory_) {
        const auto* twoStates = std::get_if<TwoStateRule>(&kernels.rule()->dynamics);
        alternates_ = twoStates != nullptr && twoStates->phases.size() > 1;
        if (grid.grows() && !alternates_ && tree_.leafLevel() == Motions::kLeafLevel) {
            streams_.emplace(tree_, evolver_, memory_);
        }
    }

    Index preferredSteps() const override { return std::min(stride_.clamped(), Index{1} << 60); }
    MemoryUse memory() const override {
        return {.host = tree_.bytes() + (streams_ ? streams_->bytes() : 0)};
    }
    bool isSparse() const override { return true; }
    Values diagnostics() const override {
        const Evolver::Counts& counts = evolver_.counts();
        return {{"nodes", tree_.nodeCount()},
                {"hit_rate", 1 - shareOf(counts.computed, counts.needed)},
                {"collections", counts.collections},
                {"stream_jumps", streams_ ? streams_->jumps() : 0}};
    }
    double stateBytes() const override {
        constexpr double kNodeBytes = 36;
        // Counting costs as much as the pattern, so it waits until as many nodes have been made.
        if (const Index now = tree_.nodeCount();
            std::abs(now - countedAt_) > 4 * patternNodes_ || now < patternNodes_) {
            countedAt_ = now;
            patternNodes_ = 0;
            tree_.fold(
                tree_.leafLevel(), Index{0}, [&](NodeId) { return ++patternNodes_; },
                [&](int, const auto&) { return ++patternNodes_; });
        }
        return static_cast<double>(patternNodes_) * kNodeBytes * tree_.format().planes;
    }

    Bitmap read(const Region& region) const override {
        return readCells(tree_, region, lens_.origin);
    }
    bool lookThrough(const Lens& lens) const override {
        lens_ = lens;
        return true;
    }
    std::shared_ptr<const Quadtree> tree() const override {
        return {std::shared_ptr<void>(), &tree_};
    }
    BigRegion reach() const override { return liveBoundsOf(tree_); }
    std::vector<Region> occupied() const override {
        std::vector<Region> squares;
        forEachOccupied(bounds(), [&](const Region& area) { squares.push_back(area); });
        return squares;
    }
    void forEachOccupied(const Region& within,
                         const std::function<void(const Region&)>& visit) const override {
        forEachSquare(tree_, within, lens_.origin,
                      [&](const PlacedNode&, const Region& area) { visit(area); });
    }
    Census census() const override {
        return {populationOf(tree_).clamped(), checksum(), Lens{}.covering(reach())};
    }
    Summary summary() const override {
        const BigRegion live = reach();
        return {.values = {{"population", valueOf(populationOf(tree_))}},
                .content = Lens{}.covering(live),
                .reach = shape().grows() ? std::optional(live) : std::nullopt,
                .sides = shape().grows()
                             ? std::vector{live.width().clamped(), live.height().clamped()}
                             : std::vector<Index>()};
    }
    bool hasChecksum() const override {
        const BigRegion live = reach();
        return Lens{}.reaches(live) && (Lens{}.covering(live).size().area() <= kChecksumArea ||
                                        populationOf(tree_) <= kChecksumPopulation);
    }
    std::uint64_t checksum() const override {
        return hasChecksum() ? checksumOf(tree_) : digestOf(tree_);
    }

    void sample(const Viewport& viewport, Residence /*residence*/,
                Samples& samples) const override {
        if (!sampleStates(
                viewport, stateCount(), [this](const Region& region) { return read(region); },
                samples)) {
            sampleTree(tree_, viewport, lens_, bounds(), samples.host);
        }
    }

    void clear() override {
        tree_.setRoot(tree_.rootLevel(), 0);
        evolver_.forget();
        edited();
    }
    void keepOnly(const Region& region) override {
        cropCells(tree_, region, lens_.origin);
        edited();
    }
    void plant(const Quadtree& tree) override {
        if (tree.format().middleRow != tree_.format().middleRow) {
            requireMemory("the pattern", 64 * squaresInUse(tree, 4), availableHostMemory());
        }
        const auto limited = [this](const Bitmap& cells) {
            return cells.limitedTo(static_cast<State>(stateCount() - 1));
        };
        copyTree(tree, tree_,
                 highestStateOf(tree) < stateCount() ? std::function<Bitmap(Bitmap)>() : limited);
        if (!shape().grows()) {
            cropCells(tree_, extent());
        }
        edited();
    }

private:
    std::unique_ptr<LeafStepper> compile(KernelChoice& kernels) {
        const ScopedTimer timer(ownTimings().compile);
        return makeLeafStepper(kernels, execution().instructionSet.value_or(InstructionSet::Sse2));
    }

    void edited() {
        // Each descent passes over the whole pattern, so a wide one starts with longer steps.
        stride_ = kFirstStride << std::clamp(tree_.rootLevel() - 14, 0, 6);
        made_ = 0;
        evolver_.tidy();
    }
    void writeCells(const Bitmap& cells) override {
        const Region inside = cells.region().intersected(extent());
        tessera::writeCells(tree_, inside == cells.region() ? cells : cells.cropped(inside),
                            lens_.origin);
        edited();
    }
    void fillCells(const Region& region, const Soup& soup) override {
        const Region inside = region.intersected(extent());
        if (soup.density <= 0 || (soup.density >= 1 && soup.highestState == 1)) {
            tessera::fillCells(tree_, inside, soup.density > 0 ? 1 : 0, lens_.origin);
            return edited();
        }
        constexpr double kOverhead = 2.5;
        requireMemory("a soup of " + formatSize(inside.size()) + " cells",
                      kOverhead * tessera::stateBytes(inside, stateCount()),
                      std::max<Index>(memory_, 1 << 20));
        for (const Region& piece : piecesOf(inside)) {
            tessera::writeCells(tree_, soupIn(piece, soup), lens_.origin);
        }
        edited();
    }

    Index advanceSome(Index steps, const Interrupt& interrupt) override {
        return advanceFar(steps, interrupt).clamped();
    }

    /// One descent could make all the steps, but then nothing could be shown or saved until its
    /// end. So steps double, which adds little: the descents share nearly all their nodes.
    BigCount advanceFar(const BigCount& steps, const Interrupt& interrupt) override {
        const int phase = alternates_ ? static_cast<int>(clock() % 2) : 0;
        const BigCount wanted = phase == 1 ? 1 : std::min(steps, stride_);
        if (tree_.root() == 0) {
            return steps;
        }
        double away = 0;
        const Interrupt untimed = [&] {
            const ScopedTimer timer(away);
            return interrupt();
        };
        const Stopwatch spent;
        const Index updates = evolver_.counts().cellUpdates;
        const std::optional<BigCount> streamed =
            streams_ ? streams_->advance(wanted, untimed) : std::nullopt;
        BigCount made = streamed ? *streamed : (jump(wanted.number(), phase, untimed) ? wanted : 0);
        const double seconds = spent.seconds() - away;
        ownTimings().evolve += seconds;
        addWork({static_cast<double>(evolver_.counts().cellUpdates - updates)});
        if (made == stride_ && seconds < std::max(kLongStrideSeconds, timings().evolve / 8)) {
            stride_ = made_ = made_ + made;
        }
        return made;
    }

    bool jump(const mpz_class& steps, int phase, const Interrupt& interrupt) {
        const int stepsLevel = BigCount(steps - 1).bits();
        const int own = shape().grows() ? tree_.rootLevel()
                                        : levelOf(std::max(extent().width(), extent().height()));
        // The result is the middle half. Nothing may leave that, even at the speed of light.
        int level = std::max(own + 2, stepsLevel + 3);
        const NodeId start = shape().grows() ? tree_.widened(level) : repeated(own, level);
        std::optional<NodeId> result = evolver_.resultOf(level--, start, steps, phase, interrupt);
        if (!result) {
            return false;
        }
        const int kept = shape().grows() ? level : own;
        tree_.setRoot(kept, tree_.recentred(level, *result, kept));
        if (!shape().grows()) {
            cropCells(tree_, extent());
        }
        return true;
    }

    /// A square of level `level` that is paved with the torus, whose longer side is of level `own`.
    NodeId repeated(int own, int level) {
        const int least = levelOf(std::min(extent().width(), extent().height())) - 1;
        const NodeId root = tree_.widened(own);
        const Index half = Index{1} << (own - 1);
        std::map<std::array<Index, 3>, NodeId> known;
        const auto squareAt = [&](const auto& self, int size, Point corner) -> NodeId {
            const Point cell = shape().wrapped(corner);
            const auto [entry, isNew] = known.try_emplace({size, cell.x, cell.y}, root);
            for (int above = own; isNew && size == least && above > least; --above) {
                const Index child = (((cell.y + half) >> (above - 1)) & 1) * 2 +
                                    (((cell.x + half) >> (above - 1)) & 1);
                entry->second = tree_.childrenOf(above, entry->second)[child];
            }
            if (isNew && size > least) {
                Quad quad{};
                for (int child = 0; child < 4; ++child) {
                    quad[child] = self(self, size - 1, cell + childOffset(size, child));
                }
                entry->second = tree_.join(size, quad);
            }
            return entry->second;
        };
        NodeId node = squareAt(squareAt, own, {});
        for (int size = own + 1; size <= level; ++size) {
            node = tree_.join(size, {node, node, node, node});
        }
        return node;
    }

    std::unique_ptr<LeafStepper> leaves_;
    Quadtree tree_;
    Index memory_;
    Evolver evolver_;
    std::optional<StreamSwitch> streams_;
    /// Whether odd and even generations have different rules.
    bool alternates_ = false;
    /// The most steps that the next descent may make, and the steps of those that led up to it.
    BigCount stride_ = kFirstStride;
    BigCount made_;
    mutable Lens lens_;
    /// The nodes that the pattern needed when last counted, and the table's nodes then.
    mutable Index patternNodes_ = 0;
    mutable Index countedAt_ = 0;
};

} // namespace

std::string obstacleToHashing(const Rule& rule, const Grid& grid) {
    const auto suits = [](Index side) {
        return side >= kLeastTorusSide && std::has_single_bit(static_cast<std::uint64_t>(side));
    };
    if (std::holds_alternative<RangeRule>(rule.dynamics)) {
        return "hash runs only rules on the 3x3 neighbourhood: choose tiles or dense";
    }
    if (!rule.keepsEmptySpaceEmpty()) {
        return "hash cannot run a rule that brings empty space to life: choose dense";
    }
    const bool isRoundTorus = grid.isPlainTorus() && !grid.grows() && suits(grid.extent.width()) &&
                              suits(grid.extent.height()) &&
                              grid.extent == Region::centred(grid.extent.size());
    return grid.edges == Edges::Open || isRoundTorus
               ? ""
               : "hash needs an open grid, or a torus whose sides are powers of two from 32";
}

std::unique_ptr<GridSimulation> makeHashSimulation(KernelChoice& kernels, const Grid& grid,
                                                   const Execution& execution) {
    return std::make_unique<HashSimulation>(kernels, grid, execution);
}

} // namespace tessera
