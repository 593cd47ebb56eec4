#pragma once

#include "distribute/leader.h"

namespace tessera {

/// The blocks of one cut, as their leader sees them. The ranks keep them for as long as this lives.
class BlockSet {
public:
    /// `ranks` says how each runs its block.
    BlockSet(Leader& leader, const Model& model, const Grid& grid, const Cutting& cutting,
             std::span<const Execution> ranks);
    BlockSet(const BlockSet&) = delete;
    BlockSet& operator=(const BlockSet&) = delete;
    ~BlockSet() { leader_.tellAll(Order::Destroy, number_); }

    const Decomposition& cut() const { return cut_; }
    /// The memory of all together, and the most of each other figure.
    const BlockStatus& status() const { return status_; }

    /// Orders the ranks that have a block. The answers of the rest are empty.
    std::vector<Message> ask(Order order, const std::function<Message(int rank)>& detailsFor) const;
    /// The same for all. It returns only the answers that there are.
    std::vector<Message> ask(Order order, const Message& details = {}) const;

    Bitmap read(const Region& region) const;
    void write(const Bitmap& cells);
    /// Only the cells that change ranks pass through the leader.
    void inherit(const BlockSet& old);

private:
    /// Orders the ranks that hold any of a region.
    std::vector<Message>
    askAbout(Order order, const Region& region,
             const std::function<Message(const Region& part)>& detailsFor) const;

    Leader& leader_;
    Index number_;
    Decomposition cut_;
    BlockStatus status_;
};

} // namespace tessera
