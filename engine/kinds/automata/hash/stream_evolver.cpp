#include "kinds/automata/hash/stream_evolver.h"

namespace tessera {
namespace {

constexpr Index kBatchSquares = 256;
constexpr Index kSquaresBetweenChecks = 2048;
/// The third word of a key is one of these, or the exponent of a shorter step than the whole.
constexpr std::uint32_t kWholeResult = 1;
constexpr std::uint32_t kUnion = 2;
constexpr int kAnswer = 4;

struct Stopped {
    StreamEvolver::Outcome outcome;
};

const Interrupt kUninterrupted = [] { return false; };

} // namespace

int StreamEvolver::mergedLevelFor(const Quadtree& tree) {
    // The Evolver is the quicker wherever nodes repeat. Where none do, each level has four times as
    // many as the one above.
    int level = kHighestMerge;
    while (level > kLowestMerge && level <= tree.highestLevel() &&
           tree.nodesAt(level - 2) / 3 > tree.nodesAt(level - 1)) {
        --level;
    }
    return level;
}

StreamEvolver::StreamEvolver(Quadtree& tree, Evolver& evolver, int mergedLevel, Index memory)
    : tree_(tree), evolver_(evolver), mergedLevel_(mergedLevel), memory_(memory),
      collections_(tree.collections()), motions_(tree, [this](int level, NodeId node) {
          NodeId result = tree_.wordsOf(level, node)[Evolver::Whole];
          if (result == Quadtree::kUnknown) {
              solvePlain(level, {&node, 1});
              result = tree_.wordsOf(level, node)[Evolver::Whole];
          }
          return result;
      }) {}

StreamEvolver::Outcome StreamEvolver::jump(int exponent, const Interrupt& interrupt) try {
    exponent_ = exponent;
    interrupt_ = &interrupt;
    squares_ = passings_ = 0;
    if (root_ != std::pair(tree_.rootLevel(), tree_.root())) {
        layers_ = {tree_.root(), 0};
        layersLevel_ = tree_.rootLevel();
        root_ = {tree_.rootLevel(), tree_.root()};
    }
    const int level = std::max(tree_.rootLevel() + 2, exponent + 3);
    Layers square{tree_.recentred(layersLevel_, layers_.forward, level),
                  tree_.recentred(layersLevel_, layers_.backward, level)};
    solve(level, {&square, 1});
    tree_.setRoot(level - 1, merged(level - 1, square));
    layers_ = square;
    layersLevel_ = level - 1;
    root_ = {tree_.rootLevel(), tree_.root()};
    return Outcome::Done;
} catch (const Stopped& stopped) {
    return stopped.outcome;
}

bool StreamEvolver::seesPassingStreams() try {
    constexpr NodeId kSamples = 24;
    constexpr NodeId kLeastNodes = 4096;
    interrupt_ = &kUninterrupted;
    // Close ships pass within small nodes, and those that are far apart only within large ones.
    for (const int level : {11, 13}) {
        const NodeId nodes = level <= tree_.highestLevel() ? tree_.nodesAt(level) : 0;
        NodeId passing = 0;
        // Most patterns have no streams, and a third of the samples is enough to tell.
        for (NodeId sample = 0;
             sample < (passing > 0 ? kSamples : kSamples / 3) && nodes >= kLeastNodes; ++sample) {
            const NodeId node = nodes - 1 - sample * (nodes / 2 / kSamples);
            if (tree_.wordsOf(level, node)[Evolver::Whole] != Quadtree::kUnknown) {
                const Layers layers = motions_.sortedResult(level, node);
                passing +=
                    layers.forward != 0 && layers.backward != 0 && motions_.coast(level - 1, layers)
                        ? 1
                        : 0;
            }
        }
        if (passing >= kSamples / 4) {
            return true;
        }
    }
    return false;
} catch (const Stopped&) {
    return false;
}

Index StreamEvolver::bytes() const {
    Index total = motions_.bytes();
    for (const NodeTable& table : memories_) {
        total += table.bytes();
    }
    return total;
}

NodeTable& StreamEvolver::memoryAt(int level) {
    while (std::ssize(memories_) <= level) {
        memories_.emplace_back(4, true);
    }
    return memories_[level];
}

/// Returns the entries that still lack an answer, each once.
std::vector<NodeId> StreamEvolver::coastWherePossible(int level, std::span<const NodeId> entries) {
    std::vector<NodeId> open;
    for (const NodeId entry : entries) {
        std::uint32_t* words = memoryAt(level).at(entry);
        if (words[kAnswer] != Quadtree::kUnknown) {
            continue;
        }
        const Layers square{words[0], words[1]};
        if (const auto result =
                words[2] == kWholeResult ? motions_.coast(level, square) : std::nullopt) {
            words[kAnswer] = result->forward;
            words[kAnswer + 1] = result->backward;
            passings_ += square.forward != 0 && square.backward != 0 ? 1 : 0;
        } else {
            open.push_back(entry);
        }
        if (++squares_ % kSquaresBetweenChecks == 0) {
            stopIfDue();
        }
    }
    std::ranges::sort(open);
    open.erase(std::unique(open.begin(), open.end()), open.end());
    return open;
}

void StreamEvolver::stopIfDue() const {
    if (tree_.bytes() + bytes() > memory_ - memory_ / 4) {
        throw Stopped{Outcome::OutOfRoom};
    }
    if ((*interrupt_)()) {
        throw Stopped{Outcome::Interrupted};
    }
}

/// Replaces each square by its result.
void StreamEvolver::solve(int level, std::span<Layers> squares) {
    NodeTable& table = memoryAt(level);
    const bool isWhole = level - 2 <= exponent_;
    const std::uint32_t question = isWhole ? kWholeResult : exponent_;
    std::vector<Quad> keys;
    keys.reserve(squares.size());
    for (const Layers& square : squares) {
        keys.push_back({square.forward, square.backward, square == Layers{} ? 0 : question, 0});
    }
    std::vector<NodeId> entries(squares.size());
    table.internMany(keys.front().data(), entries);

    const std::vector<NodeId> open = coastWherePossible(level, entries);
    for (Index first = 0; first < std::ssize(open); first += kBatchSquares) {
        std::vector<Layers> batch(std::min(kBatchSquares, std::ssize(open) - first));
        for (Index at = 0; at < std::ssize(batch); ++at) {
            batch[at] = {table.at(open[first + at])[0], table.at(open[first + at])[1]};
        }
        level == mergedLevel_ ? solveMerged(batch) : solveInParts(level, batch);
        for (Index at = 0; at < std::ssize(batch); ++at) {
            table.at(open[first + at])[kAnswer] = batch[at].forward;
            table.at(open[first + at])[kAnswer + 1] = batch[at].backward;
        }
    }
    for (Index at = 0; at < std::ssize(squares); ++at) {
        squares[at] = {table.at(entries[at])[kAnswer], table.at(entries[at])[kAnswer + 1]};
    }
}

void StreamEvolver::solveMerged(std::span<Layers> squares) {
    std::vector<NodeId> nodes;
    for (const Layers& square : squares) {
        nodes.push_back(merged(mergedLevel_, square));
    }
    solvePlain(mergedLevel_, nodes);
    for (std::size_t at = 0; at < nodes.size(); ++at) {
        squares[at] = motions_.sortedResult(mergedLevel_, nodes[at]);
    }
}

void StreamEvolver::solvePlain(int level, std::span<NodeId> nodes) {
    const bool isDone = evolver_.findWholeResults(level, nodes, *interrupt_);
    if (!isDone || isVoid()) {
        throw Stopped{isDone ? Outcome::OutOfRoom : Outcome::Interrupted};
    }
}

void StreamEvolver::solveInParts(int level, std::span<Layers> squares) {
    std::vector<Layers> nine;
    nine.reserve(9 * squares.size());
    for (const Layers& square : squares) {
        const std::array<NodeId, 9> forward = tree_.nineOf(level, square.forward);
        const std::array<NodeId, 9> backward = tree_.nineOf(level, square.backward);
        for (int part = 0; part < 9; ++part) {
            nine.push_back({forward[part], backward[part]});
        }
    }
    if (level - 2 <= exponent_) {
        solve(level - 1, nine);
    } else {
        for (Layers& part : nine) {
            part = {tree_.recentred(level - 1, part.forward, level - 2),
                    tree_.recentred(level - 1, part.backward, level - 2)};
        }
    }
    std::vector<Layers> four(4 * squares.size());
    for (std::size_t at = 0; at < four.size(); ++at) {
        four[at] = join(level - 1, quadrantOf(&nine[at / 4 * 9], static_cast<int>(at % 4)));
    }
    solve(level - 1, four);
    for (std::size_t at = 0; at < squares.size(); ++at) {
        squares[at] =
            join(level - 1, {four[4 * at], four[4 * at + 1], four[4 * at + 2], four[4 * at + 3]});
    }
}

Layers StreamEvolver::join(int level, const std::array<Layers, 4>& children) {
    const auto& [nw, ne, sw, se] = children;
    return {tree_.join(level, {nw.forward, ne.forward, sw.forward, se.forward}),
            tree_.join(level, {nw.backward, ne.backward, sw.backward, se.backward})};
}

NodeId StreamEvolver::merged(int level, const Layers& layers) {
    if (layers.forward == 0 || layers.backward == 0) {
        return layers.forward | layers.backward;
    }
    if (level == tree_.leafLevel()) {
        LeafCells cells{};
        std::ranges::transform(
            std::span(tree_.wordsOf(level, layers.forward), tree_.table(level).keyWords()),
            std::span(tree_.wordsOf(level, layers.backward), tree_.table(level).keyWords()),
            cells.begin(), std::bit_or());
        return tree_.leaf(cells);
    }
    NodeTable& table = memoryAt(level);
    const NodeId entry = table.intern(Quad{layers.forward, layers.backward, kUnion, 0}.data());
    if (table.at(entry)[kAnswer] == Quadtree::kUnknown) {
        Quad quad = tree_.childrenOf(level, layers.forward);
        const Quad others = tree_.childrenOf(level, layers.backward);
        for (int child = 0; child < 4; ++child) {
            quad[child] = merged(level - 1, {quad[child], others[child]});
        }
        table.at(entry)[kAnswer] = tree_.join(level, quad);
    }
    return table.at(entry)[kAnswer];
}

} // namespace tessera
