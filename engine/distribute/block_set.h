#pragma once

#include "distribute/sharing.h"

namespace tessera {

/// The leader's handle on the blocks of one partition. The ranks keep them for as long as it lives.
class BlockSet : Pinned {
public:
    using DetailsFor = std::function<std::optional<Message>(int rank)>;

    /// `cut` is what `cutting` gives. Each holder passes `details` to CuttableModel::makeBlock.
    BlockSet(const Sharing& sharing, const Model& model, const Cutting& cutting, Partition cut,
             const Message& details = {});
    ~BlockSet() { leader_->tellAll(Order::Destroy, number_); }

    Index number() const { return number_; }
    const Partition& cut() const { return cut_; }
    const std::vector<GridPart>& parts() const { return parts_; }
    /// The status of the whole set: the total memory, and the maximum of each other figure.
    const BlockStatus& status() const { return status_; }

    /// Sends an order to each holder for which `detailsFor` gives details. Returns an answer for
    /// every rank, which is empty for those left out.
    std::vector<Message> askSome(Order order, const DetailsFor& detailsFor) const;
    /// Sends an order to every rank that holds a block, and returns the answers that are not empty.
    std::vector<Message> askAll(Order order, const Message& details = {}) const;
    /// Orders every holder to advance, and has `take` read the start of each answer. Returns what
    /// it cost each rank.
    std::vector<BlockCosts> advance(const Message& details,
                                    const std::function<void(Message&)>& take = {}) const;

private:
    std::shared_ptr<Leader> leader_;
    Index number_;
    Partition cut_;
    std::vector<GridPart> parts_;
    BlockStatus status_;
};

} // namespace tessera
