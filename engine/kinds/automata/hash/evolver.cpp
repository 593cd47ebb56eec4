#include "kinds/automata/hash/evolver.h"

#include "base/text.h"
#include "device/host/parallel_for.h"

#include <utility>

namespace tessera {
namespace {

/// The nodes of a batch whose look-ups are prefetched together.
constexpr Index kPieceNodes = 32;
/// A smaller batch is over before other threads could help.
constexpr Index kLeastSharedNodes = 128;
/// On one thread, most of what a batch touches stays in the core's cache.
constexpr Index kBatchNodes = 1024;
constexpr Index kSharedBatchNodes = 1 << 15;
/// A few milliseconds of work for each thread.
constexpr Index kNodesBetweenInterrupts = 1 << 14;

struct Abandoned {};

/// Reads the nodes above the leaves without the table's indirection.
struct InnerNodes {
    std::uint32_t* words;

    explicit InnerNodes(const NodeTable& table) : words(table.at(0)) {}
    std::uint32_t* operator[](NodeId node) const { return words + std::size_t{node} * 6; }
};

} // namespace

Evolver::Evolver(Quadtree& tree, const LeafStepper& leaves, Execution execution, Index memory)
    : tree_(tree), leaves_(leaves), execution_(std::move(execution)), memory_(memory),
      // The batches under way cannot be collected, so they must leave most of the memory free.
      batchSize_(std::clamp<Index>(memory >> 16, 1,
                                   execution_.threads > 1 ? kSharedBatchNodes : kBatchNodes)) {}

std::optional<NodeId> Evolver::resultOf(int level, NodeId node, const mpz_class& steps, int phase,
                                        const Interrupt& interrupt) {
    setSteps(level, steps, phase);
    return descend(level, Partial, {&node, 1}, interrupt)
               ? std::optional(tree_.wordsOf(level, node)[Partial])
               : std::nullopt;
}

bool Evolver::findWholeResults(int level, std::span<NodeId> nodes, const Interrupt& interrupt) {
    addLevels(level);
    return descend(level, Whole, nodes, interrupt);
}

bool Evolver::descend(int level, Slot slot, std::span<NodeId> nodes, const Interrupt& interrupt) {
    interrupt_ = &interrupt;
    // The level above holds the nodes for any collection.
    NodeList& holder = levels_[level + 1].four;
    holder.reserve(std::ssize(nodes));
    holder.count = std::ssize(nodes);
    std::ranges::copy(nodes, holder.room.begin());
    levels_[level].waiting.reserve(holder.count + 1);
    enlist<false>(levels_[level], slot, nodes);
    try {
        solve(level, slot);
    } catch (const Abandoned&) {
        abandon();
        return false;
    } catch (...) {
        abandon();
        throw;
    }
    std::ranges::copy(holder.all(), nodes.begin());
    holder.count = 0;
    return true;
}

void Evolver::addLevels(int topLevel) {
    const int first = std::max(tree_.leafLevel(), static_cast<int>(levels_.size()) - 1);
    levels_.resize(std::max<std::size_t>(levels_.size(), topLevel + 2));
    for (int number = first; number <= topLevel; ++number) {
        levels_[number].table = &tree_.table(number);
    }
}

void Evolver::setSteps(int topLevel, const mpz_class& steps, int phase) {
    addLevels(topLevel);
    const bool isNewPhase = std::exchange(phase_, phase) != phase;
    const auto lowestBit = static_cast<int>(mpz_scan1(steps.get_mpz_t(), 0));
    mpz_class partial;
    for (int number = tree_.leafLevel() + 1; number < std::ssize(levels_) - 1; ++number) {
        Level& level = levels_[number];
        mpz_fdiv_r_2exp(partial.get_mpz_t(), steps.get_mpz_t(), number - 2);
        level.startsWhole = mpz_tstbit(steps.get_mpz_t(), number - 3) != 0;
        level.hasRest = lowestBit < number - 3;
        if (isNewPhase || (partial != 0 && partial != level.partialSteps)) {
            level.partialSteps = partial;
            for (const NodeId node : std::exchange(level.havePartial, {})) {
                level.table->at(node)[Partial] = Quadtree::kUnknown;
            }
        }
    }
}

template <bool kShared>
void Evolver::enlist(Level& level, Slot slot, std::span<const NodeId> nodes) {
    const InnerNodes words(*level.table);
    std::array<NodeId, 9 * kPieceNodes> own;
    NodeId* const start = kShared ? own.data() : level.waiting.room.data() + level.waiting.count;
    NodeId* next = start;
    for (Index first = 0; first < std::ssize(nodes); first += 64) {
        // Few lack a result, so they are picked out first, without a branch.
        std::uint64_t unknown = 0;
        for (Index at = std::min(std::ssize(nodes), first + 64) - 1; at >= first; --at) {
            const NodeId result =
                std::atomic_ref(words[nodes[at]][slot]).load(std::memory_order_relaxed);
            unknown = 2 * unknown + (result == Quadtree::kUnknown ? 1 : 0);
        }
        for (; unknown != 0; unknown &= unknown - 1) {
            const NodeId node = nodes[first + std::countr_zero(unknown)];
            NodeId& result = words[node][slot];
            const NodeId before = kShared ? std::atomic_ref(result).exchange(
                                                Quadtree::kPending, std::memory_order_relaxed)
                                          : std::exchange(result, Quadtree::kPending);
            *next = node;
            next += before == Quadtree::kUnknown ? 1 : 0;
        }
    }
    if constexpr (kShared) {
        std::copy(start, next,
                  level.waiting.room.data() +
                      std::atomic_ref(level.waiting.count)
                          .fetch_add(next - start, std::memory_order_relaxed));
    } else {
        level.waiting.count += next - start;
    }
}

int Evolver::threadsFor(Index count) const {
    return count >= kLeastSharedNodes ? execution_.threads : 1;
}

template <class Visit> void Evolver::inPieces(Index count, const Visit& visit) {
    if (threadsFor(count) > 1) {
        return parallelFor(execution_, ceilDiv(count, kPieceNodes), [&](Index piece, int thread) {
            visit(std::true_type(), piece * kPieceNodes,
                  std::min(kPieceNodes, count - piece * kPieceNodes), thread);
        });
    }
    for (Index first = 0; first < count; first += kPieceNodes) {
        visit(std::false_type(), first, std::min(kPieceNodes, count - first), 0);
    }
}

void Evolver::stopIfAsked() const {
    if ((*interrupt_)()) {
        throw Abandoned();
    }
}

void Evolver::solve(int level, Slot slot) {
    Level& own = levels_[level];
    if (slot == Partial) {
        own.havePartial.insert(own.havePartial.end(), own.waiting.all().begin(),
                               own.waiting.all().end());
    }
    // Batches of equal size, so that none is too small to be efficient.
    for (Index first = 0, left = own.waiting.count; left > 0;) {
        const Index count = left <= batchSize_ ? left : ceilDiv(left, ceilDiv(left, batchSize_));
        if (counts_.computed >= interruptAt_) {
            interruptAt_ = counts_.computed + kNodesBetweenInterrupts * threadsFor(count);
            stopIfAsked();
        }
        level == tree_.leafLevel() + 1 ? stepLeaves(level, slot, first, count)
                                       : solveBatch(level, slot, first, count);
        counts_.computed += count;
        first += count;
        left -= count;
    }
    own.waiting.count = 0;
}

void Evolver::solveBatch(int level, Slot slot, Index first, Index count) {
    Level& own = levels_[level];
    const bool startsWhole = slot == Whole || own.startsWhole;
    const Slot firstHalf = startsWhole ? Whole : Partial;
    splitInNine(level, firstHalf, first, count);
    solve(level - 1, firstHalf);
    if (slot == Whole || (startsWhole && own.hasRest)) {
        regroupInFour(level, firstHalf, slot, count);
        solve(level - 1, slot);
        joinFour(level, slot, slot, first, count);
    } else {
        joinMiddles(level, slot, firstHalf, first, count);
    }
    own.nine.count = own.four.count = 0;
}

void Evolver::stepLeaves(int level, Slot slot, Index first, Index count) {
    makeRoom(level - 1, count, count);
    Level& own = levels_[level];
    NodeTable& table = *levels_[level - 1].table;
    const InnerNodes nodes(*own.table);
    const int steps =
        slot == Whole ? 1 << (level - 2) : static_cast<int>(own.partialSteps.get_si());
    inPieces(count, [&](auto isShared, Index start, Index size, int thread) {
        const NodeId* batch = own.waiting.room.data() + first + start;
        std::array<LeafStepper::Square, kPieceNodes> squares;
        for (Index at = 0; at < size; ++at) {
            for (int child = 0; child < 4; ++child) {
                __builtin_prefetch(squares[at][child] = table.at(nodes[batch[at]][child]));
            }
        }
        std::array<std::uint32_t, kPieceNodes * LeafCells().size()> cells;
        std::array<NodeId, kPieceNodes> results;
        leaves_.step(std::span(squares).first(size), steps, slot == Partial ? phase_ : 0,
                     cells.data(), table.keyWords());
        if (table.keyWords() == 8) {
            table.internAll<8, isShared>(cells.data(), static_cast<int>(size), results.data(),
                                         thread);
        } else {
            table.internAll<0, isShared>(cells.data(), static_cast<int>(size), results.data(),
                                         thread);
        }
        for (Index at = 0; at < size; ++at) {
            nodes[batch[at]][slot] = results[at];
        }
    });
    counts_.cellUpdates += count * steps << 2 * (level - 1);
}

void Evolver::splitInNine(int level, Slot below, Index first, Index count) {
    makeRoom(level - 1, 5 * count, count);
    Level& own = levels_[level];
    Level& lower = levels_[level - 1];
    const InnerNodes nodes(*own.table);
    const InnerNodes children(*lower.table);
    own.nine.reserve(9 * count);
    lower.waiting.reserve(9 * count + 1);
    inPieces(count, [&](auto isShared, Index start, Index size, int thread) {
        const NodeId* batch = own.waiting.room.data() + first + start;
        for (Index at = 0; at < size; ++at) {
            for (const NodeId child : std::span(nodes[batch[at]], 4)) {
                __builtin_prefetch(children[child]);
                __builtin_prefetch(children[child] + Whole);
            }
        }
        std::array<std::array<Quad, 5>, kPieceNodes> keys;
        keys.front() = {};
        for (Index at = 0; at < size; ++at) {
            const std::uint32_t* node = nodes[batch[at]];
            keys[at] = straddling(children[node[0]], children[node[1]], children[node[2]],
                                  children[node[3]]);
        }
        std::array<NodeId, 5 * kPieceNodes> between;
        lower.table->internAll<4, isShared>(keys.front().front().data(), static_cast<int>(5 * size),
                                            between.data(), thread);
        NodeId* nine = own.nine.room.data() + 9 * start;
        for (Index at = 0; at < size; ++at) {
            std::ranges::copy(interleaved(nodes[batch[at]], between.data() + 5 * at),
                              nine + 9 * at);
        }
        enlist<isShared>(lower, below, {nine, nine + 9 * size});
    });
    own.nine.count = 9 * count;
    counts_.needed += 9 * count;
}

void Evolver::regroupInFour(int level, Slot done, Slot next, Index count) {
    makeRoom(level - 1, 4 * count, count);
    Level& own = levels_[level];
    Level& lower = levels_[level - 1];
    const InnerNodes parts(*lower.table);
    own.four.reserve(4 * count);
    inPieces(count, [&](auto isShared, Index start, Index size, int thread) {
        std::array<Quad, 4 * kPieceNodes> keys;
        keys.front() = {};
        for (Index at = 0; at < size; ++at) {
            std::array<NodeId, 9> results;
#pragma GCC unroll 9
            for (Index part = 0; part < 9; ++part) {
                // Other threads may be marking other nodes of this level as pending.
                results[part] = std::atomic_ref(parts[own.nine.room[9 * (start + at) + part]][done])
                                    .load(std::memory_order_relaxed);
            }
#pragma GCC unroll 4
            for (int quadrant = 0; quadrant < 4; ++quadrant) {
                keys[4 * at + quadrant] = quadrantOf(results.data(), quadrant);
            }
        }
        NodeId* four = own.four.room.data() + 4 * start;
        lower.table->internAll<4, isShared>(keys.front().data(), static_cast<int>(4 * size), four,
                                            thread);
        enlist<isShared>(lower, next, {four, four + 4 * size});
    });
    own.nine.count = 0;
    own.four.count = 4 * count;
    counts_.needed += 4 * count;
}

void Evolver::joinFour(int level, Slot slot, Slot done, Index first, Index count) {
    makeRoom(level - 1, count, count);
    Level& own = levels_[level];
    NodeTable& table = *levels_[level - 1].table;
    const InnerNodes nodes(*own.table);
    const InnerNodes parts(table);
    inPieces(count, [&](auto isShared, Index start, Index size, int thread) {
        std::array<NodeId, 4 * kPieceNodes> keys;
        keys.front() = {};
        for (Index at = 0; at < 4 * size; ++at) {
            keys[at] = parts[own.four.room[4 * start + at]][done];
        }
        std::array<NodeId, kPieceNodes> results;
        table.internAll<4, isShared>(keys.data(), static_cast<int>(size), results.data(), thread);
        for (Index at = 0; at < size; ++at) {
            nodes[own.waiting.room[first + start + at]][slot] = results[at];
        }
    });
}

/// For a result that has no second half: the middle of the nine is taken as it stands.
void Evolver::joinMiddles(int level, Slot slot, Slot done, Index first, Index count) {
    Level& own = levels_[level];
    for (Index start = 0; start < count; start += kPieceNodes) {
        const Index size = std::min(kPieceNodes, count - start);
        makeRoom(level - 2, 4 * size, 1);
        makeRoom(level - 1, size, 1);
        // The second may have undone the first, by collecting.
        NodeTable& smallest = *levels_[level - 2].table;
        smallest.reserve(4 * size);
        const InnerNodes parts(*levels_[level - 1].table);
        std::array<Quad, 4 * kPieceNodes> keys{};
        std::array<NodeId, 4 * kPieceNodes> middles{};
        for (Index at = 0; at < 4 * size; ++at) {
            Quad four =
                quadrantOf(own.nine.room.data() + 9 * (start + at / 4), static_cast<int>(at % 4));
            for (NodeId& part : four) {
                part = parts[part][done];
            }
            if (level - 2 == tree_.leafLevel()) {
                middles[at] = tree_.middleOf(level - 2, four);
            } else {
                keys[at] = {smallest.at(four[0])[3], smallest.at(four[1])[2],
                            smallest.at(four[2])[1], smallest.at(four[3])[0]};
            }
        }
        if (level - 2 > tree_.leafLevel()) {
            smallest.internAll<4, false>(keys.front().data(), static_cast<int>(4 * size),
                                         middles.data(), 0);
        }
        std::array<NodeId, kPieceNodes> results{};
        levels_[level - 1].table->internAll<4, false>(middles.data(), static_cast<int>(size),
                                                      results.data(), 0);
        for (Index at = 0; at < size; ++at) {
            own.table->at(own.waiting.room[first + start + at])[slot] = results[at];
        }
    }
}

void Evolver::makeRoom(int level, Index nodes, Index batch) {
    NodeTable& table = *levels_[level].table;
    const int threads = threadsFor(batch);
    if (threads == 1 && table.hasRoom(nodes)) {
        return;
    }
    if (!table.hasRoom(nodes, threads)) {
        const Index growth = table.bytesWith(nodes, threads) - table.bytes();
        if (tree_.bytes() + growth > memory_ - memory_ / 8) {
            collect();
        }
    }
    // Threads also share the work of indexing a large table again.
    table.reserve(nodes,
                  threads > 1 || table.size() > kSharedBatchNodes ? execution_
                                                                  : Execution{.threads = 1},
                  [this] { stopIfAsked(); });
}

void Evolver::tidy() {
    // An edit is never refused for this, so the bar rises if the pattern alone is above it.
    if (tree_.bytes() > std::max(memory_, 2 * tidiedBytes_)) {
        forget();
    }
}

void Evolver::forget() {
    tree_.collect({}, false);
    listPartials();
    tidiedBytes_ = tree_.bytes();
}

void Evolver::listPartials() {
    for (int number = tree_.leafLevel() + 1; number < std::ssize(levels_) - 1; ++number) {
        Level& level = levels_[number];
        level.havePartial.clear();
        for (NodeId node = 1; node < level.table->size(); ++node) {
            if (level.table->at(node)[Partial] != Quadtree::kUnknown) {
                level.havePartial.push_back(node);
            }
        }
    }
}

void Evolver::collect() {
    std::vector<Quadtree::Held> held;
    for (int level = 0; level < std::ssize(levels_); ++level) {
        held.push_back({level, levels_[level].waiting.all()});
        held.push_back({level - 1, levels_[level].nine.all()});
        held.push_back({level - 1, levels_[level].four.all()});
    }
    ++counts_.collections;
    tree_.collect(held, true);
    // Unless much is freed, the next collection would come at once.
    if (tree_.bytes() > memory_ / 2) {
        tree_.collect(held, false);
    }
    listPartials();
    if (tree_.bytes() > memory_ - memory_ / 4) {
        throw MemoryError("the pattern needs more than the " +
                          formatBytes(static_cast<double>(memory_)) +
                          " that hash may take: raise --memory");
    }
}

void Evolver::abandon() {
    for (Level& level : levels_) {
        for (const NodeId node : level.waiting.all()) {
            std::ranges::replace(std::span(level.table->at(node) + Whole, 2), Quadtree::kPending,
                                 Quadtree::kUnknown);
        }
        level.waiting.count = level.nine.count = level.four.count = 0;
    }
}

} // namespace tessera
