#pragma once

#include "fields/cell_tools.h"
#include "kinds/stencils/blocks/program_part.h"
#include "kinds/stencils/running/pass_plan.h"
#include "kinds/stencils/stencil_simulation.h"

namespace tessera::stencil {

/// What a part of a grid does at the end of a round, if it is cut only along its last axis.
struct RoundEnd {
    /// The thickness of the bands that its neighbours need.
    Index band;
    /// Called once those are made, or at least queued.
    std::function<void()> pack;
    /// Called after that. A GPU is making the rest of the part meanwhile.
    std::function<void()> trade;
};

/// A simulation whose fields are all on one device.
class LocalSimulation : public StencilSimulation {
public:
    /// Without `plans`, it finds the fastest way itself. Throws UnavailableError if the backend
    /// cannot run here, and InputError if the fields would not fit.
    static std::unique_ptr<LocalSimulation> make(std::shared_ptr<const Program> program,
                                                 const Execution& execution,
                                                 std::vector<PassPlan> plans = {});

    /// For a part of a grid. Surveys, reductions and failures then tell only of its own cells.
    void place(const Placement& placement) { placement_ = placement; }

    /// Like `runSteps`, but the halos are left to `end`. After a failure that may not have been
    /// called.
    virtual std::optional<Failure> runRound(Index first, Index count, const RoundEnd& end);
    /// A piece's cells where they lie, to be read or replaced in place. With `mayWiden`, a piece of
    /// whole slices may come as one row of words that takes in its margins.
    virtual CellArray exposed(const FieldPiece& piece, bool mayWiden);
    /// Whether a whole field may hold what the model cannot make. That spreads between parts.
    virtual bool hasForeignValues() const { return false; }
    virtual void expectForeignValues() {}
    const CellTools& tools() const { return tools_; }

    Cells read(const FieldPiece& piece) const final;
    void write(const FieldPiece& piece, const Cells& cells) final;
    Survey survey(Index layer, bool withChecksum) const final;
    void lend(Index layer, Loan loan, const Borrower& use) final;

protected:
    LocalSimulation(std::shared_ptr<const Program> program, const Execution& execution);

    Device& device() const { return device_; }
    const Placement& placement() const { return placement_; }
    virtual CellArray cellsOf(Index component) const = 0;
    virtual void noteWritten(Index /*component*/, const CellArray& /*values*/) {}

private:
    friend class TransposedFields;

    void paint(Index layer, const Projection& projection, Residence residence,
               Samples& samples) const final;

    Placement placement_;
    mutable Device device_;
    CellTools tools_;
};

/// Throws MemoryError, naming the grid, unless so many bytes fit.
void requireRoom(const Program& program, const Device& device, double bytes);

/// For a whole grid. If that is so narrow that its rows would be mostly margin, its longest axis
/// takes the place of x in memory.
std::unique_ptr<LocalSimulation> makeWholeSimulation(const std::shared_ptr<const Program>& program,
                                                     const Execution& execution);

// What `make` chooses from.
std::unique_ptr<LocalSimulation> makeReferenceSimulation(std::shared_ptr<const Program> program,
                                                         const Execution& execution);
std::unique_ptr<LocalSimulation>
makeCompiledSimulation(const std::shared_ptr<const Program>& program, const Execution& execution,
                       std::vector<PassPlan> plans);

} // namespace tessera::stencil
