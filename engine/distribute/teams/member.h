#pragma once

#include "distribute/block.h"
#include "model/model.h"

#include "distribute/runs/run_pool.h"
#include <map>

namespace tessera {

/// The start of every answer. All but `Done` are followed by a message for the user.
enum class Outcome { Done, BadInput, NoMemory, Unavailable, Lost, Failed };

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
    /// If `model` is null, the model is rebuilt from the order that creates each block.
    explicit Member(Team& team, std::shared_ptr<const Model> model = nullptr)
        : team_(team), model_(std::move(model)) {}

    Team& team() const { return team_; }
    /// Lets it take part in studies.
    void makeRunsWith(MapperFactory factory) { mappers_ = std::move(factory); }

    /// Never throws: a failure is part of the answer.
    Message obey(Message order);
    /// Obeys orders until told to leave. Every rank but the leader runs this.
    void serve();

private:
    void carryOut(Order order, Index number, Message& details, Message& answer);
    BlockStatus create(Index number, Message& details);
    /// Returns how many threads it has.
    Index startRuns(Index number, Message& details);

    Team& team_;
    /// The last model used, kept because the next block may need its kernels, and the keys that it
    /// was made from, if any.
    std::shared_ptr<const Model> model_;
    std::optional<std::string> keys_;
    /// The rank's blocks, by the number of their set. There are two while a grid is cut anew.
    std::map<Index, std::unique_ptr<Block>> blocks_;
    MapperFactory mappers_;
    std::map<Index, RunPool> pools_;
    RankSeconds seconds_;
    bool leaving_ = false;
};

} // namespace tessera
