#pragma once

#include "kinds/stencils/fourier/transform_lowering.h"

namespace tessera::stencil {

/// Where an expression is used.
struct Moment {
    /// In steps, from the end of the one that is being made. Unset for a start value.
    std::optional<double> lag = 0;
    /// A stage of a scheme reads these components in place of the fields.
    std::map<Index, Index> standIns;
    /// What NoiseScale is. Only a rate has one.
    std::optional<NodeId> noiseScale;

    static Moment ofStart() { return {.lag = std::nullopt}; }
    static Moment ofStep() { return {.lag = -1}; }
};

/// Expressions are first written out with leaves for the time, for reductions and for probes. This
/// settles those for each place that uses them. The host computes reductions and probes, and cells
/// get them as parameters.
class HostValues {
public:
    explicit HostValues(Program& program)
        : program_(program), graph_(program.graph), transforms_(program, *this) {}

    TransformLowering& transforms() { return transforms_; }

    /// Returns the number for its leaves. These all throw InputError past a limit.
    Index add(const Reduction& reduction, Place place);
    NodeId probeOf(NodeId id, const Triple& cell);

    Report forHost(const Term& term, const Moment& moment);
    Term forCells(const Term& term, const Moment& moment);
    /// With its long sums as loops.
    Stage stageOf(const Shape& shape, const std::map<Index, Term>& writes, FaultNode fault,
                  const Moment& moment);
    /// The same, of terms that are settled already. The moment is that of their transforms.
    Stage stageOfSettled(const Shape& shape, const std::map<Index, Term>& writes, FaultNode fault,
                         const Moment& moment);

private:
    struct Written {
        Reduction reduction;
        Place place;
    };

    NodeId settled(NodeId id, const Moment& moment, bool isForCells);
    NodeId settledLeaf(NodeId id, const Moment& moment);
    NodeId timeAt(const Moment& moment);
    Index reductionAt(Index written, const Moment& moment);
    NodeId parameterFor(NodeId leaf);
    /// Fails unless all that these read suits a visit to the shape's cells.
    void requireWithin(const Shape& shape, std::span<const NodeId> roots) const;

    Program& program_;
    Graph& graph_;
    TransformLowering transforms_;
    std::vector<Written> written_;
    /// The program's reductions, by their kinds, their roots from before sums became loops, and
    /// their transforms.
    std::map<std::tuple<ReductionKind, std::vector<NodeId>, std::vector<Index>>, Index> numbers_;
};

} // namespace tessera::stencil
