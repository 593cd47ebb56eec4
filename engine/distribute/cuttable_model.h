#pragma once

#include "distribute/sharing.h"

namespace tessera {

/// A model whose grid can be cut into blocks. That is all that `hybrid` and `mpi` need of it.
class CuttableModel : public Model {
public:
    /// An empty state that holds no cells itself, and leads the ranks that do.
    virtual std::unique_ptr<Simulation> distribute(const Sharing& sharing,
                                                   const Execution& execution) const = 0;
    /// On each rank. `details` are what that simulation gave its BlockSet.
    virtual std::unique_ptr<Block> makeBlock(const Cutting& cutting, Message& details, Team& team,
                                             const Execution& execution) const = 0;
    /// Where a view's picture shows a block. Empty if it does not show all the cuts.
    virtual Region regionShowing(const FieldView& view, const Box& block) const = 0;

protected:
    using Model::Model;

    /// For the threads of `hybrid`, which may outlive this one.
    virtual std::shared_ptr<const Model> copy() const = 0;

private:
    std::unique_ptr<Simulation> makeShared(const Execution& execution,
                                           const Interrupt& interrupt) const final;
};

} // namespace tessera
