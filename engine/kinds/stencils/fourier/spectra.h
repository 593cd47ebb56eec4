#pragma once

#include "distribute/slab_fourier.h"
#include "kinds/stencils/compiler/program.h"

namespace tessera::stencil {

enum class Loan { ToRead, ToReplace };
using Borrower = std::function<void(const CellArray&)>;
/// Has the cells of a layer that are held here used, in the host's memory.
using Lender = std::function<void(Index layer, Loan loan, const Borrower& use)>;

/// One piece of work on spectra. It travels to ranks as it is.
struct SpectrumOrder {
    enum class Kind {
        /// Finds the library and the memory. It comes first, and involves no other rank.
        Prepare,
        /// These take the layer as the operand, or as the factor or a part of it.
        TakeOperand,
        TakeKernel,
        TakeRealPart,
        AddImaginaryPart,
        /// Gives the layer the inverse transform of the operand times the factor.
        Multiply,
        /// These are for the exponential.
        Weigh,
        FinishStage
    };

    Kind kind;
    /// Of the transform's target, which sets the precision.
    Storage storage = Storage::F32;
    Index layer = 0;
    Index factor = 0;
    Exponential exponential{};
    Index stage = 0;
    double timeStep = 0;

    bool replacesLayer() const { return kind == Kind::Multiply || kind == Kind::FinishStage; }
};

/// The spectra of a simulation, or one rank's modes of them, in the host's memory.
class Spectra {
public:
    /// The program must outlive it.
    Spectra(const Program& program, Holding holding, const Execution& execution, Lender lend);

    /// Returns false if it took a factor that is not finite. Throws MemoryError or
    /// UnavailableError.
    bool obey(const SpectrumOrder& order);

private:
    const Program& program_;
    Holding holding_;
    Execution execution_;
    Lender lend_;
    std::map<Storage, std::function<bool(const SpectrumOrder&)>> byPrecision_;
};

} // namespace tessera::stencil
