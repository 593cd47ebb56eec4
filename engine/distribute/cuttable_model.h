#pragma once

#include "distribute/sharing.h"

namespace tessera {

/// A model whose grid can be cut into blocks. That is all that `hybrid` and `mpi` need of it.
class CuttableModel : public Model {
public:
    /// Makes an empty simulation that holds no cells itself, and leads the ranks that do.
    virtual std::unique_ptr<Simulation> distribute(const Sharing& sharing,
                                                   const Execution& execution) const = 0;
    /// Makes one rank's block. `details` are what the leading simulation gave its BlockSet.
    virtual std::unique_ptr<Block> makeBlock(const Cutting& cutting, Message& details, Team& team,
                                             const Execution& execution) const = 0;
    /// Where a view's picture shows a block. Empty if it does not show all the cuts.
    virtual Region regionShowing(const FieldView& view, const Box& block) const = 0;

protected:
    using Model::Model;

    /// A copy of the model for the threads of `hybrid`, which may outlive the original.
    virtual std::shared_ptr<const Model> copy() const = 0;

private:
    std::unique_ptr<Simulation> makeShared(const Execution& execution,
                                           const Interrupt& interrupt) const final;
};

} // namespace tessera
