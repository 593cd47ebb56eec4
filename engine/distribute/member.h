#pragma once

#include "kinds/automata/blocks/block.h"
#include "kinds/stencils/blocks/field_block.h"

#include <map>

namespace tessera {

/// What the leader asks of a rank. Each is followed by the number of a set of blocks.
enum class Order {
    Create,
    CreateFields,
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

/// The start of every answer. All but `Done` are followed by a message for the user.
enum class Outcome { Done, BadInput, NoMemory, Unavailable, Lost, Failed };

/// The answer to Create.
struct BlockStatus {
    /// Advancing by multiples of these is fastest. A round is usually several passes.
    Index passSteps = 0;
    Index roundSteps = 0;
    MemoryUse memory;
    double compileSeconds = 0;
};

/// Seconds that one rank has spent on each kind of order. Waiting for a neighbour counts as halo.
struct RankSeconds {
    double fill = 0;
    double evolve = 0;
    double halo = 0;
    double output = 0;
};

/// Holds one rank's blocks, and carries out orders on them.
class Member {
public:
    using ModelSource = std::function<std::shared_ptr<const Model>(
        const std::string& name, const std::string& definition, const Grid& grid)>;

    /// Only snapshots need `files`.
    Member(Team& team, ModelSource source, SharedFiles* files = nullptr)
        : team_(team), source_(std::move(source)), files_(files) {}

    Team& team() const { return team_; }

    /// Never throws: a failure is part of the answer.
    Message obey(Message order);
    /// For every rank but the leader. Returns when it is told to leave.
    void serve();

private:
    void carryOut(Order order, Index number, Message& details, Message& answer);
    BlockStatus create(Index number, Message& details);
    BlockCosts advance(Block& block, Message& details);
    BlockStatus createFields(Index number, Message& details);
    void carryOutOnFields(Order order, FieldBlock& block, Message& details, Message& answer);
    void count(const BlockCosts& costs);
    SharedFiles& files() const;
    void packSnapshot(const GridSimulation& cells, Message& details, Message& answer);
    void readSnapshot(GridSimulation& cells, Message& details);

    Team& team_;
    ModelSource source_;
    SharedFiles* files_;
    /// The last one used, whose kernels the next block may need.
    std::shared_ptr<const Model> model_;
    /// There are two while a grid is cut anew.
    std::map<Index, Block> blocks_;
    std::map<Index, FieldBlock> fieldBlocks_;
    /// Some records of a snapshot, between packing and writing.
    std::vector<std::string> packed_;
    RankSeconds seconds_;
    bool leaving_ = false;
};

} // namespace tessera
