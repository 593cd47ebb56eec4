#pragma once

#include "kinds/stencils/running/pass_plan.h"
#include "kinds/stencils/running/pipeline/pass_program.h"

namespace tessera::stencil {

/// The schedule of a pass on a GPU: which values a thread holds, and for how long. See
/// kernels/cuda_pass.h.
///
/// In each turn of its loop, every stream gets one more slice of the thread's patch. A stream's
/// `lag` is how many slices it runs behind the turn, and a value's age is the turns since its slice
/// was made.
class Pipeline {
public:
    /// A column and a row. Those outside the patch are other threads'.
    using Spot = std::pair<Index, Index>;

    struct Ages {
        /// That at which the thread gets it, and the last at which it is used.
        Index first;
        Index last;
    };

    /// The values of a component, as they are loaded or as a level leaves them.
    struct Stream {
        Index component = 0;
        Index lag = 0;
        bool isLoaded = false;
        /// Whether other cells than its own depend on it.
        bool reachesOut = false;
        /// Whether it is read off the grid.
        bool isSeenOutside = false;
        std::map<Spot, Ages> spots;
        /// Rows pass through shared memory, and arrive at this age. For each row that is sent, its
        /// place there, in bytes for each thread.
        Index tradeAge = 0;
        std::map<Index, Index> tradedRows;
        /// The components that it is stored as.
        std::vector<Index> targets;
    };

    /// One block of one step.
    struct Level {
        Index block;
        Index step;
        Index lag = 0;
        /// From components to streams.
        std::map<Index, Index> inputs;
        std::map<Index, Index> outputs;
    };

    /// Past a mirror, a patch that starts at this position reads at another offset.
    struct Reflection {
        Index position;
        Index offset;
    };

    /// The program must outlive it.
    Pipeline(const PassProgram& program, const PassPlan& plan);

    const PassProgram& program() const { return program_; }
    const PassPlan& plan() const { return plan_; }
    const std::vector<Stream>& streams() const { return streams_; }
    const std::vector<Level>& levels() const { return levels_; }
    const Triple& patch() const { return patch_; }
    /// The offset counts from the start of the patch.
    std::vector<Reflection> reflectionsOf(int axis, Index offset) const;

    /// Of a tile, in whole patches.
    Size halo() const;
    Size own() const {
        return {plan_.tile[0] - 2 * halo().width, plan_.tile[1] - 2 * halo().height};
    }
    Index tiles() const;
    /// The slices before a band at which its turns start, and after it at which they end.
    Index leadIn() const { return ceilDiv(program_.reachOf(plan_.steps)[2], 2) * 2; }
    Index leadOut() const;
    /// The turns that the loop is written out for.
    Index unrolling() const { return unrolling_; }
    /// Whether the colour of each cell in a turn is known to the compiler.
    bool knowsColours() const;
    bool leavesCopies() const {
        return plan_.steps == 1 && program_.original.stepStages().size() == 1;
    }

    /// What each thread sends in a turn, and what it loads.
    Index tradedBytes() const { return tradedBytes_; }
    Index loadedBytes() const;
    /// The bytes round all that is sent, into which the first and last threads may reach.
    Index sharedMargin() const;
    int sharedBytes() const;

    /// The slices that a block walks through, if so many blocks run at once.
    Index bandSlicesFor(Index resident) const;
    Index blocksFor(Index bandSlices, Index slices) const {
        return tiles() * ceilDiv(slices, bandSlices);
    }

private:
    /// The columns, rows and slices at which a patch reads a component.
    using Taps = std::map<Index, std::set<Triple>>;

    Taps tapsOf(const PassProgram::Block& block) const;
    void addLevel(Level level, const Taps& taps, std::map<Index, Index>& current);
    void markReach(const std::vector<Taps>& taps);
    void settleAges(Stream& stream);
    void chooseUnrolling();

    const PassProgram& program_;
    PassPlan plan_;
    Triple patch_;
    std::vector<Stream> streams_;
    std::vector<Level> levels_;
    Index tradedBytes_ = 0;
    Index unrolling_ = 1;
};

} // namespace tessera::stencil
