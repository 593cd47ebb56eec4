#pragma once

#include "distribute/sharing.h"

namespace tessera {

/// The blocks of one cut, as their leader sees them. The ranks keep them for as long as this lives.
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
    /// The memory of all together, and the most of each other figure.
    const BlockStatus& status() const { return status_; }

    /// Orders the holders for which there are details. There is an answer for every rank, and those
    /// of the rest are empty.
    std::vector<Message> askSome(Order order, const DetailsFor& detailsFor) const;
    /// Orders every holder. It returns only the answers that are not empty.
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
