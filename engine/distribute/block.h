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
    Report,
    Leave
};

/// The answer to Create.
struct BlockStatus {
    /// Advancing by multiples of these is fastest. A round is usually several passes.
    Index passSteps = 0;
    Index roundSteps = 0;
    MemoryUse memory;
    double compileSeconds = 0;
};

/// What some steps cost one block, in seconds.
struct BlockCosts {
    /// The block itself.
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
    /// Every rank must do this together. One that fails goes on exchanging, so that none is left
    /// waiting, and throws at the end.
    virtual BlockCosts advance(Message& details, Message& answer) = 0;
    /// Copies the cells that it shares with the same rank's block of another cut.
    virtual void inherit(const Block& /*old*/) {}
    /// Any other order. The details and the answer are the kind's own business.
    virtual void obey(Order order, Message& details, Message& answer) = 0;
};

} // namespace tessera
