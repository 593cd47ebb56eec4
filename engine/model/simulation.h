#pragma once

#include "base/box.h"
#include "base/progress.h"
#include "device/device.h"
#include "model/capable.h"
#include "model/readings.h"
#include "model/record.h"

namespace tessera {

/// Seconds spent since the simulation was made.
struct Timings {
    double compile = 0;
    double evolve = 0;
    /// Refreshing the cells beyond the edges, where that is not part of `evolve`.
    double halo = 0;
    /// An array program's copies between host and parallel variables.
    double transfer = 0;
    /// The part of the stepping that was done on something general, while a kernel was compiled.
    double general = 0;

    double stepping() const { return evolve + halo; }
};

/// Cell updates since the simulation was made.
struct Work {
    /// Cells times steps, whether computed or skipped.
    double updates = 0;
    double skipped = 0;

    double computed() const { return updates - skipped; }
    double skippedShare() const { return updates > 0 ? skipped / updates : 0; }
    Work operator+(const Work& other) const {
        return {updates + other.updates, skipped + other.skipped};
    }
    Work operator-(const Work& other) const {
        return {updates - other.updates, skipped - other.skipped};
    }
};

enum class Stop {
    Finished,
    Interrupted,
    /// See Simulation::hasStopped.
    ByModel
};

struct Advance {
    BigCount steps;
    Stop stop = Stop::Finished;
};

/// Called every few milliseconds during a long advance, on the advancing thread. It may use the
/// simulation's const methods, which see the last whole generation, and returns true to stop there.
using Interrupt = std::function<bool()>;

/// A piece of a grid that is stepped apart from the rest.
struct GridPart {
    Box box;
    Backend backend;

    bool operator==(const GridPart&) const = default;
};

/// Is told of some cells that were computed, and of the thread that did so. A GPU is thread 0.
using WorkVisitor = std::function<void(const Box& cells, int thread)>;

class SnapshotWriter;

/// A model's state on one backend. One thread uses it at a time.
class Simulation : public Capable {
public:
    /// Makes up to `steps` steps. Without an interrupt nothing stops it early, not even an Alarm.
    /// Throws MemoryError if the state would outgrow memory, and then stays at the last step made.
    Advance advance(const BigCount& steps, const Interrupt& interrupt = {});
    /// Advancing by multiples of this many steps is fastest.
    virtual Index preferredSteps() const { return 1; }
    /// Whether the simulation is still trying out ways to run, so that its speed means little.
    virtual bool isTuning() const { return false; }
    /// Whether the model has declared the run finished. No more steps are made after that.
    virtual bool hasStopped() const { return false; }
    /// Whether a step has failed halfway, or an Alarm has abandoned it. The simulation then has
    /// only its generation, until it is filled again.
    virtual bool isMidStep() const { return false; }

    const BigCount& generation() const { return generation_; }
    void setGeneration(const BigCount& generation);
    /// The generation as kernels see it: modulo 2^62.
    Index clock() const { return clock_; }
    const Timings& timings() const { return timings_; }
    const Work& work() const { return work_; }
    /// Carries over the timings and work of the simulation that this one takes over from.
    void continueCosts(const Simulation& before);
    /// How the simulation runs, with every default resolved.
    const Execution& execution() const { return execution_; }
    /// The backend and algorithm of the moment, where `execution` leaves them to be chosen.
    virtual Execution running() const { return execution_; }
    /// Figures about how the algorithm is doing, for people who time it.
    virtual Values diagnostics() const { return {}; }
    virtual MemoryUse memory() const = 0;
    /// The pieces of the grid that are stepped apart. Empty if the whole state is stepped at once.
    virtual std::vector<GridPart> parts() const { return {}; }
    /// Visits what the last pass computed: all else was skipped. Returns false if the work lies in
    /// no fixed places.
    virtual bool visitWork(const WorkVisitor& /*visit*/) const { return false; }

    /// In the model's own units, if it has any besides steps.
    virtual std::optional<double> time() const { return std::nullopt; }
    virtual Values values() const = 0;
    virtual Summary summary() const { return {values()}; }
    /// A hash of the state, which is the same on every backend.
    virtual std::uint64_t checksum() const = 0;
    /// False for a state so large that `checksum` is only good for comparing one algorithm's runs.
    virtual bool hasChecksum() const { return true; }
    /// A sample of each variable's numbers, to compare within a tolerance. It is for models whose
    /// checksums may differ between backends, because a library rounds in its own way.
    virtual std::vector<std::vector<double>> roundedResults() const { return {}; }
    virtual void sample(const Viewport& viewport, Residence residence, Samples& samples) const = 0;
    /// Makes the coordinates of samples, sights and edits count through a lens. Returns false if
    /// the state cannot reach that far. Use LensScope, which takes the lens away again.
    virtual bool lookThrough(const Lens& lens) const { return lens == Lens{}; }
    /// Describes what a view shows at a point of its picture or, with no point, as a whole.
    virtual Sight sightAt(const FieldView& /*view*/, std::optional<Point> /*point*/) const {
        return {};
    }

    virtual PictureAxes axesOf(const FieldView& /*view*/) const { return {}; }
    virtual GaugeReading readingOf(const Gauge& /*gauge*/) const { return {}; }
    /// Takes over what another simulation of the model has kept for its pictures.
    virtual void takeMemoriesOf(const Simulation& /*before*/) {}

    /// Returns to the state that the model starts from. The caller sets the generation.
    virtual void restart() = 0;
    /// Readies a simulation that has been used to be filled again.
    virtual void clear() {}
    /// Writes the state as records. With the generation, they are all that `restore` needs.
    virtual void save(const RecordSink& sink) const = 0;
    /// Takes the unpacked records of a simulation of the same model, in order, when it is new or
    /// has been cleared. Throws InputError if they do not suit it.
    virtual void restore(const Record& record) = 0;
    /// A rough upper bound on the bytes of the state's records, unpacked.
    virtual double stateBytes() const = 0;
    /// Has ranks write their own records to a file. Returns false if there are none that can.
    virtual bool saveFromRanks(SnapshotWriter& /*writer*/) const { return false; }

protected:
    explicit Simulation(Execution execution) : execution_(std::move(execution)) {}

    /// Advances by at most `steps` and returns how many it made, or 0 if it was interrupted and
    /// left the state as it was. It is called until all steps are made, so it should either be
    /// brief or consult `interrupt`, which is never empty. It adds its time to `ownTimings`.
    virtual Index advanceSome(Index steps, const Interrupt& interrupt) = 0;
    /// For an algorithm that can make 2^62 steps or more at once. By default, `advanceSome`.
    virtual BigCount advanceFar(const BigCount& steps, const Interrupt& interrupt);
    Timings& ownTimings() { return timings_; }
    void addWork(const Work& work) { work_ = work_ + work; }

private:
    Execution execution_;
    BigCount generation_;
    Index clock_ = 0;
    Timings timings_;
    Work work_;
};

class LensScope : Pinned {
public:
    LensScope(const Simulation& simulation, const Lens& lens)
        : simulation_(simulation), reaches_(simulation.lookThrough(lens)) {}
    ~LensScope() { simulation_.lookThrough({}); }

    bool reaches() const { return reaches_; }
    /// Throws InputError unless single cells can be read and written through the lens.
    void requireCells(const Lens& lens) const;

private:
    const Simulation& simulation_;
    bool reaches_;
};

/// Samples through a lens. What the state cannot reach is empty.
void sampleThrough(const Lens& lens, const Simulation& simulation, const Viewport& viewport,
                   Residence residence, Samples& samples);

using Chunk = std::vector<std::uint64_t>;

/// For a state that lies on no grid, whose records are a numbered sequence.
class ChunkedSimulation : public Simulation {
public:
    virtual Index chunkCount() const = 0;
    void save(const RecordSink& sink) const override;
    void restore(const Record& record) final;

protected:
    using Simulation::Simulation;

    virtual Chunk saveChunk(Index index) const = 0;
    virtual void restoreChunk(Index index, const Chunk& chunk) = 0;
};

/// An interrupt that asks `wanted` only between two passes, where stopping wastes no work.
Interrupt betweenPasses(const Simulation& simulation, Interrupt wanted);

/// Copies the state between two simulations of one model, a record at a time.
void copyState(const Simulation& from, Simulation& to);

} // namespace tessera
