#pragma once

#include "distribute/teams/team.h"
#include "model/simulation.h"

namespace tessera {

/// What the leader asks of a rank. Each is followed by the number of a set of blocks.
enum class Order {
    Create,
    Inherit,
    Destroy,
    Advance,
    Fill,
    Write,
    Read,
    Count,
    Sample,
    PackSnapshot,
    WriteSnapshot,
    ReadSnapshot,
    Tally,
    Refresh,
    Transform,
    StartRuns,
    TradeRuns,
    Report,
    Leave
};

/// The answer to Create.
struct BlockStatus {
    /// The steps in a pass and in a round (usually several passes). Multiples of these are fastest.
    Index passSteps = 0;
    Index roundSteps = 0;
    MemoryUse memory;
    double compileSeconds = 0;
};

/// What some steps cost one block, in seconds.
struct BlockCosts {
    /// The time spent stepping the block itself.
    double stepping = 0;
    /// Packing halos, and repairing the cuts.
    double halo = 0;
    double waiting = 0;
    Work work;
};

/// One rank's part of a grid. Each kind of model that can be cut has its own, with its own halos.
class Block : public Capable {
public:
    virtual BlockStatus status() const = 0;
    /// Steps the block. All ranks must call this together. A rank that fails goes on exchanging
    /// halos, so that none is left waiting, and throws at the end.
    virtual BlockCosts advance(Message& details, Message& answer) = 0;
    /// When a grid is cut anew, copies the cells that this block shares with the rank's old one.
    virtual void inherit(const Block& /*old*/) {}
    /// Carries out any other order. Each kind of model defines its own details and answers.
    virtual void obey(Order order, Message& details, Message& answer) = 0;
};

} // namespace tessera
