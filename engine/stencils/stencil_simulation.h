#pragma once

#include "core/simulation.h"
#include "stencils/kernels/call.h"
#include "stencils/program.h"

namespace tessera::stencil {

/// A component's cells in its own type, x fastest.
using Cells = std::string;

Value valueAt(const Cells& cells, Storage storage, Index index);

/// A model's fields on one backend. They start as zeros. `advance` throws Error, naming the field
/// and the step, if one turns to NaN or infinity.
class StencilSimulation : public Simulation {
public:
    /// Throws UnavailableError if the backend cannot run here, and InputError if the fields would
    /// not fit.
    static std::unique_ptr<StencilSimulation> make(std::shared_ptr<const Program> program,
                                                   const Execution& execution);

    const Program& program() const { return *program_; }
    /// It takes effect from the next step, and compiles nothing.
    void setParameter(Index parameter, double value);
    void setSeed(std::uint64_t seed) { seed_ = static_cast<Index>(seed); }
    /// Gives the fields that have start values those.
    void start();
    /// Whether the model's `stop` holds. It then makes no more steps.
    bool hasStopped() const;

    virtual Cells read(Index component) const = 0;
    virtual void write(Index component, const Cells& cells) = 0;

    Values values() const final;
    std::uint64_t checksum() const final;
    /// The middle slice of the shown field, from its least value to its greatest.
    void sample(const Viewport& viewport, Residence residence, Samples& samples) const final;
    Index chunkCount() const final { return std::ssize(program_->components); }
    Chunk saveChunk(Index index) const final;
    void restoreChunk(Index index, const Chunk& chunk) final;

protected:
    struct Failure {
        Index step;
        Index component;
    };

    StencilSimulation(std::shared_ptr<const Program> program, const Execution& execution);

    /// With no fields yet.
    Call callFor(Index step) const;
    /// It may only be queued.
    virtual void runStage(Index stage, Index step) = 0;
    /// As many as `preferredSteps`, from this one.
    virtual void runPass(Index step) { runStep(step); }
    void runStep(Index step);
    /// Waits for the stages. It tells of the first that wrote something not finite.
    virtual std::optional<Failure> finishStages() = 0;
    /// In any number of parts, of at most 2^31 terms each.
    virtual std::vector<Tally> tally(Index reduction, const Call& call) const = 0;

private:
    Index advanceSome(Index steps, const Interrupt& interrupt) final;
    void requireFinite();
    double reduce(Index reduction) const;
    std::vector<Value> evaluate(std::span<const NodeId> roots) const;

    std::shared_ptr<const Program> program_;
    std::vector<double> parameters_;
    Index seed_ = 1;
    /// The passes between interrupts.
    Index batch_ = 1;
};

/// Of anything but a read or a reduction.
Value leafValue(const Node& node, const Call& call, const Triple& cell);
/// "64x64x128"
std::string formatShape(const Program& program);

} // namespace tessera::stencil
