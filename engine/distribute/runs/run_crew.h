#pragma once

#include "distribute/runs/run_pool.h"
#include "distribute/teams/leader.h"

namespace tessera {

/// The threads, or the ranks, that make a study's runs. Each is given more as it becomes free.
class RunCrew : Pinned {
public:
    /// Under `mpi` it uses `ranks`, or else starts some. See RunPool for the rest.
    RunCrew(const MapperFactory& factory, const Message& recipe, const Execution& execution,
            std::shared_ptr<Leader> ranks, Index mostAtOnce);
    ~RunCrew();

    /// Makes batches until `next` has no more, and has them reduced in the order in which they end.
    /// `interrupt` is asked many times a second. Returns false if it stopped the work, after which
    /// the crew is of no use.
    bool map(std::function<std::optional<RunBatch>()> next,
             const std::function<void(RunBatch&)>& reduce, const Interrupt& interrupt);
    /// Maps `count` runs, from 0, in a batch each.
    bool mapEach(Index count, const std::function<Message(Index)>& contentsOf,
                 const std::function<void(RunBatch&)>& reduce, const Interrupt& interrupt);

private:
    using Batches = std::vector<std::vector<RunBatch>>;

    /// Tops up what each rank holds. `next` is emptied once it has no more.
    Batches deal(std::function<std::optional<RunBatch>()>& next, std::vector<Index>& held) const;
    /// Both are by rank.
    Batches trade(Batches more);
    /// Enough for each thread that none is idle before the next trade.
    Index batchesInHand() const;

    std::optional<RunPool> pool_;
    std::shared_ptr<Leader> ranks_;
    Index number_ = 0;
    /// By rank.
    std::vector<Index> threads_;
    /// A running mean. It is zero until a batch has ended.
    double batchSeconds_ = 0;
};

} // namespace tessera
