#pragma once

#include "kinds/stencils/running/field_layout.h"
#include "kinds/stencils/running/pass_plan.h"

namespace tessera::stencil {

/// A row of a component that a stage reads, counted from the cell's own. Like all here, it is in
/// the axes of `inPassAxes`.
struct RowRead {
    Index component;
    Index dy;
    Index dz;

    auto operator<=>(const RowRead&) const = default;
};

/// In order.
std::vector<RowRead> rowsReadBy(const Program& program, const Stage& stage);

/// The schedule of a pass through a 2-D or 3-D grid on a CPU.
///
/// A thread takes some whole rows of every slice in a band, and walks along z. Each block of each
/// step is a level, which runs a few slices behind the one before, and on fewer of the rows round
/// the tile. What a level makes stays in a ring of slices in the cache, until the last level that
/// needs it has passed.
struct Wavefront {
    /// How far round a tile something is needed.
    struct Halo {
        Triple before{};
        Triple after{};
    };

    /// The values of a component, as the pass finds them or as a level leaves them.
    struct Stream {
        Index component = 0;
        bool isSource = false;
        bool isRead = false;
        Index lag = 0;
        Halo halo;
        /// The slices that are in use at once.
        Index slices = 1;
        /// The component that it ends up as.
        std::optional<Index> target;
    };

    struct Level {
        /// Among a step's.
        Index stage;
        Index step;
        Index lag = 0;
        Halo halo;
        /// Each with its stream for a component.
        std::vector<RowRead> reads;
        /// From components to streams.
        std::map<Index, Index> outputs;
    };

    Wavefront(const Program& program, int steps);

    /// Otherwise a result would be a mere copy of a source, which no level writes.
    bool writesAll() const;

    std::vector<Stream> streams;
    std::vector<Level> levels;

private:
    /// From the streams that a level writes to those that it reads.
    void passNeedsBack(const Program& program, Level& level);
};

/// All that suit the program, by their guessed cost against a block at a time. Their tiles have no
/// depth.
std::multimap<double, PassPlan> wavefrontPlansFor(const Program& program);

} // namespace tessera::stencil
