#pragma once

#include "distribute/teams/team.h"
#include "kinds/stencils/blocks/field_cut.h"
#include "kinds/stencils/local_simulation.h"

namespace tessera {

/// Swaps the bands of a block's fields for its neighbours', across the cuts along one axis.
///
/// Under MPI, slices along the last axis go from field to field with no copy between, if MPI can
/// reach them. All else is packed on its own device, into memory that MPI can reach.
class HaloExchange {
public:
    /// All three must outlive it.
    HaloExchange(stencil::LocalSimulation& fields, const FieldCut& cut, Team& team, int axis,
                 const std::set<Index>& components);

    /// Waits until the parcels are ready.
    void pack();
    /// Waits for the neighbours. It must be called even if `pack` was not, or they would wait for
    /// ever.
    void trade();
    /// On a GPU it is only queued.
    void unpack();

private:
    struct Band {
        FieldPiece piece;
        bool isOutgoing;
        int rank;
        int tag;
        /// Null if it travels from or to the field itself.
        Memory buffer;
        CellArray cells;
    };

    Memory bufferFor(const CellArray& cells) const;
    CellArray packedIn(const Band& band) const {
        return CellArray::packed(band.buffer.get(), band.cells.storage, band.cells.size);
    }

    stencil::LocalSimulation& fields_;
    Team& team_;
    bool isOnGpu_;
    bool mayWiden_;
    std::vector<Band> bands_;
    /// By side, each neighbour's rank.
    std::map<int, int> neighbours_;
    /// From each side: LocalSimulation::hasForeignValues.
    std::map<int, std::uint64_t> foreign_;
};

} // namespace tessera
