#pragma once

#include "kinds/automata/hash/leaf_stepper.h"
#include "model/simulation.h"

namespace tessera {

/// Advances a quadtree by Gosper's HashLife. A node's *result* is its middle half, some generations
/// on. That is made from the results of thirteen smaller nodes, nine and then four, and remembered.
///
/// The usual recursion takes one node at a time, and waits for memory at every look-up. This one
/// takes a batch of nodes of one level through each stage together. So look-ups are prefetched by
/// the hundred, leaves fill the lanes of vectors, and a large batch is shared among threads.
///
/// A node of level n remembers two results. The *whole* one is 2^(n-2) generations on. The
/// *partial* one is on by the steps that were asked for, mod 2^(n-2), so any number of steps is one
/// descent.
class Evolver {
public:
    /// Which word of a node holds a result.
    enum Slot { Whole = 4, Partial = 5 };

    struct Counts {
        /// How many results were needed, and how many of them had to be computed.
        Index needed = 0;
        Index computed = 0;
        Index cellUpdates = 0;
        Index collections = 0;
    };

    /// The tree stays within `memory` bytes.
    Evolver(Quadtree& tree, const LeafStepper& leaves, Execution execution, Index memory);

    /// The result of a node, `steps` generations on, which must be from 1 to 2^(level-3). `phase`
    /// is the generation mod 2, and may be 1 only for a single step. Returns nothing if
    /// interrupted, and throws MemoryError if the nodes in use do not fit. What was learnt is kept
    /// either way.
    std::optional<NodeId> resultOf(int level, NodeId node, const mpz_class& steps, int phase,
                                   const Interrupt& interrupt);

    /// Leaves their whole results in some nodes, which a collection may renumber. Returns false if
    /// interrupted.
    bool findWholeResults(int level, std::span<NodeId> nodes, const Interrupt& interrupt);

    /// Frees unused nodes if the tree has outgrown its memory, as edits can make it.
    void tidy();
    /// Frees all that the root does not need, so that the next run starts as the first did.
    void forget();
    const Counts& counts() const { return counts_; }

private:
    /// A list that is written in place, by several threads at once.
    struct NodeList {
        std::vector<NodeId> room;
        Index count = 0;

        void reserve(Index size) { room.resize(std::max<std::size_t>(room.size(), size)); }
        std::span<NodeId> all() { return std::span(room).first(count); }
    };

    struct Level {
        NodeTable* table = nullptr;
        /// The nodes that are waiting for their results.
        NodeList waiting;
        /// For each node of the present batch, its nine and then its four nodes one level down.
        NodeList nine;
        NodeList four;
        /// What the partial results are on by, and which nodes have one.
        mpz_class partialSteps;
        std::vector<NodeId> havePartial;
        /// Whether the partial steps include a whole result of the level below, and any more.
        bool startsWhole = false;
        bool hasRest = false;
    };

    void addLevels(int topLevel);
    bool descend(int level, Slot slot, std::span<NodeId> nodes, const Interrupt& interrupt);
    void setSteps(int topLevel, const mpz_class& steps, int phase);
    void stopIfAsked() const;
    void solve(int level, Slot slot);
    void solveBatch(int level, Slot slot, Index first, Index count);
    void stepLeaves(int level, Slot slot, Index first, Index count);
    void splitInNine(int level, Slot below, Index first, Index count);
    void regroupInFour(int level, Slot done, Slot next, Index count);
    void joinFour(int level, Slot slot, Slot done, Index first, Index count);
    void joinMiddles(int level, Slot slot, Slot done, Index first, Index count);

    /// Calls `visit(isShared, first, count, thread)` for pieces of a batch.
    template <class Visit> void inPieces(Index count, const Visit& visit);
    /// Adds those that lack a result to their level's waiting nodes, each once.
    template <bool kShared>
    static void enlist(Level& level, Slot slot, std::span<const NodeId> nodes);
    int threadsFor(Index count) const;
    void makeRoom(int level, Index nodes, Index batch);
    void collect();
    void listPartials();
    void abandon();

    Quadtree& tree_;
    const LeafStepper& leaves_;
    Execution execution_;
    Index memory_;
    Index tidiedBytes_ = 0;
    Index batchSize_;
    std::vector<Level> levels_;
    int phase_ = 0;
    const Interrupt* interrupt_ = nullptr;
    Index interruptAt_ = 0;
    Counts counts_;
};

} // namespace tessera
