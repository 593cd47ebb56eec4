#include "distribute/block_set.h"

#include "model/kind.h"

namespace tessera {

BlockSet::BlockSet(const Sharing& sharing, const Model& model, const Cutting& cutting,
                   Partition cut, const Message& details)
    : leader_(sharing.leader), number_(leader_->nextNumber()), cut_(std::move(cut)) {
    const std::string family(model.kind().facts().snapshot.family);
    const std::string keys = textOf(model.keys());
    try {
        std::vector<Message> answers = askSome(Order::Create, [&](int rank) {
            return Message::of(family, keys, sharing.ranks[rank], cutting.blocks, cutting.shares) +
                   details;
        });
        for (const int rank : cut_.holders()) {
            const auto block = answers[rank].take<BlockStatus>();
            status_ = {std::max(status_.passSteps, block.passSteps),
                       std::max(status_.roundSteps, block.roundSteps),
                       status_.memory + block.memory,
                       std::max(status_.compileSeconds, block.compileSeconds)};
            parts_.push_back({cut_.block(rank), sharing.ranks[rank].backend});
        }
    } catch (const Error&) {
        leader_->tellAll(Order::Destroy, number_);
        throw;
    }
}

std::vector<Message> BlockSet::askSome(Order order, const DetailsFor& detailsFor) const {
    return leader_->askEach(order, number_, [&](int rank) {
        return std::ranges::binary_search(cut_.holders(), rank) ? detailsFor(rank) : std::nullopt;
    });
}

std::vector<Message> BlockSet::askAll(Order order, const Message& details) const {
    std::vector<Message> answers = askSome(order, [&](int) { return details; });
    std::erase_if(answers, std::mem_fn(&Message::empty));
    return answers;
}

std::vector<BlockCosts> BlockSet::advance(const Message& details,
                                          const std::function<void(Message&)>& take) const {
    std::vector<Message> answers = askSome(Order::Advance, [&](int) { return details; });
    std::vector<BlockCosts> costs(answers.size());
    for (const int rank : cut_.holders()) {
        if (take) {
            take(answers[rank]);
        }
        costs[rank] = answers[rank].take<BlockCosts>();
    }
    return costs;
}

} // namespace tessera
