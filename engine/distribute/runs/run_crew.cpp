#include "distribute/runs/run_crew.h"

#include "distribute/teams/workers.h"

namespace tessera {
namespace {

constexpr double kTradeSeconds = 0.02;

} // namespace

RunCrew::RunCrew(const MapperFactory& factory, const Message& recipe, const Execution& execution,
                 std::shared_ptr<Leader> ranks, Index mostAtOnce) {
    if (execution.backend != Backend::Mpi) {
        threads_ = {pool_.emplace(factory, recipe, execution, mostAtOnce).threads()};
        return;
    }
    ranks_ = ranks ? std::move(ranks) : workersFor(execution.cluster);
    number_ = ranks_->nextNumber();
    Execution each = execution;
    each.backend = execution.cluster.backend;
    each.threads = execution.cluster.threads;
    const Message details =
        Message::of(recipe.bytes(), execution.algorithm, each, ceilDiv(mostAtOnce, ranks_->size()));
    for (Message& answer :
         ranks_->askEach(Order::StartRuns, number_, [&](int) { return std::optional(details); })) {
        threads_.push_back(answer.take<Index>());
    }
}

RunCrew::~RunCrew() {
    if (ranks_) {
        ranks_->tellAll(Order::Destroy, number_);
    }
}

RunCrew::Batches RunCrew::trade(Batches more) {
    if (pool_) {
        return {pool_->trade(std::move(more.front()), kTradeSeconds)};
    }
    std::vector<Message> answers = ranks_->askEach(Order::TradeRuns, number_, [&](int rank) {
        Message details = Message::of(kTradeSeconds);
        putBatches(details, more[rank]);
        return details;
    });
    std::ranges::transform(answers, more.begin(), takeBatches);
    return more;
}

Index RunCrew::batchesInHand() const {
    // A batch that lasts many trades loses little by waiting for one, and should go to whoever is
    // free.
    constexpr double kMost = 4096;
    return batchSeconds_ == 0
               ? 1
               : 1 + static_cast<Index>(std::min(kMost, 2 * kTradeSeconds / batchSeconds_ + 0.9));
}

RunCrew::Batches RunCrew::deal(std::function<std::optional<RunBatch>()>& next,
                               std::vector<Index>& held) const {
    Batches more(held.size());
    // A turn gives each thread one, so that a short study is spread over all the ranks.
    for (Index turn = 1; turn <= batchesInHand() && next; ++turn) {
        for (std::size_t rank = 0; rank < held.size(); ++rank) {
            for (; held[rank] < turn * threads_[rank]; ++held[rank]) {
                std::optional<RunBatch> batch = next();
                if (!batch) {
                    next = nullptr;
                    return more;
                }
                more[rank].push_back(std::move(*batch));
            }
        }
    }
    return more;
}

bool RunCrew::mapEach(Index count, const std::function<Message(Index)>& contentsOf,
                      const std::function<void(RunBatch&)>& reduce, const Interrupt& interrupt) {
    Index given = 0;
    const auto next = [&] {
        const Index number = given++;
        return number < count ? std::optional(RunBatch{number, 1, contentsOf(number)})
                              : std::nullopt;
    };
    return map(next, reduce, interrupt);
}

bool RunCrew::map(std::function<std::optional<RunBatch>()> next,
                  const std::function<void(RunBatch&)>& reduce, const Interrupt& interrupt) {
    std::vector<Index> held(threads_.size());
    while (next || std::ranges::max(held) > 0) {
        if (interrupt && interrupt()) {
            return false;
        }
        Batches finished = trade(deal(next, held));
        for (std::size_t rank = 0; rank < held.size(); ++rank) {
            for (RunBatch& batch : finished[rank]) {
                --held[rank];
                batchSeconds_ += (batch.seconds - batchSeconds_) / (batchSeconds_ == 0 ? 1 : 8);
                reduce(batch);
            }
        }
    }
    return true;
}

} // namespace tessera
