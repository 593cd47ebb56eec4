#pragma once

#include "kinds/stencils/compiler/terms.h"

namespace tessera::stencil {

class HostValues;
struct Moment;

/// A factor as it is written.
struct WrittenFactor {
    bool isKernel = false;
    Term real;
    std::optional<Term> imaginary;
    Place place = 0;
};

/// A Fourier operation is written out as a read of a scratch layer. This gives each stage that has
/// such reads the transforms that fill those layers for it. All of it throws InputError.
class TransformLowering {
public:
    TransformLowering(Program& program, HostValues& values) : program_(program), values_(values) {}

    /// Returns the read. The operand's type is the transform's.
    NodeId add(const Term& operand, const WrittenFactor& factor);
    /// The layers of transforms that these nodes read, with those of one operand together.
    std::vector<Index> layersIn(std::span<const NodeId> roots) const;
    std::vector<Index> transformsFor(std::span<const NodeId> roots, const Moment& moment);
    /// Returns its number. It is worked out in this layer.
    Index factorOf(const WrittenFactor& written, Index layer, const Moment& moment);

    const std::vector<Stage>& fills() const { return fills_; }
    /// For `etd`, by component.
    std::map<Index, WrittenFactor>& linearParts() { return linearParts_; }

private:
    struct Written {
        Term operand;
        WrittenFactor factor;
    };

    Operand operandOf(const Term& term, Index layer, const Moment& moment);

    Program& program_;
    HostValues& values_;
    /// By layer.
    std::map<Index, Written> written_;
    std::map<Index, WrittenFactor> linearParts_;
    std::vector<Stage> fills_;
    /// Of operands, by the roots and the transforms of their fills.
    std::map<std::pair<std::vector<NodeId>, std::vector<Index>>, Index> keys_;
    /// By key and layer.
    std::map<std::pair<Index, Index>, Index> fillNumbers_;
};

/// Fails unless the edges are all joined.
void requireTorus(const Program& program, std::string_view what);

} // namespace tessera::stencil
