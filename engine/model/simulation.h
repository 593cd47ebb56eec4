#pragma once

#include "device/device.h"
#include "device/execution.h"
#include "device/viewport.h"
#include "kinds/automata/cells/bitmap.h"

#include <functional>
#include <map>
#include <string>
#include <variant>

namespace tessera {

/// Seconds spent since the simulation was made.
struct Timings {
    double compile = 0;
    double evolve = 0;
    /// Refreshing the cells beyond the edges, where that is not part of `evolve`.
    double halo = 0;
    /// An array program's copies between host and parallel variables.
    double transfer = 0;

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

/// A whole number that does not fit an Index.
struct LargeWhole {
    /// In decimal, after any minus sign.
    std::string digits;

    bool operator==(const LargeWhole&) const = default;
};

using NamedCounts = std::map<std::string, Index>;
using Value = std::variant<Index, double, bool, std::vector<Index>, NamedCounts, LargeWhole>;
/// What a model reports of its state, by name.
using Values = std::map<std::string, Value>;

/// For people to read.
std::string formatValue(const Value& value);
/// The nearest double, of a value that is one number.
std::optional<double> numberIn(const Value& value);

enum class Stop {
    Finished,
    Interrupted,
    /// See Simulation::hasStopped.
    ByModel
};

struct Advance {
    Index steps = 0;
    Stop stop = Stop::Finished;
};

/// Called every few milliseconds during a long advance, on the advancing thread. It may use the
/// simulation's const methods, which see the last whole generation, and returns true to stop there.
using Interrupt = std::function<bool()>;

/// Told the share of a long job that is done, from 0 to 1. Returns true to cancel it.
using Progress = std::function<bool(double share)>;

/// A piece of a state, in a form that every backend of the model understands.
using Chunk = std::vector<std::uint64_t>;

class ArraySimulation;
class FieldSimulation;
class GridSimulation;
class MembraneSimulation;

/// A model's state on one backend. One thread uses it at a time.
class Simulation {
public:
    Simulation(const Simulation&) = delete;
    Simulation& operator=(const Simulation&) = delete;
    virtual ~Simulation() = default;

    /// Throws InputError if the generation would pass 2^63 - 1, and MemoryError if the state would
    /// outgrow memory. The state is then that of the last step made.
    Advance advance(Index steps, const Interrupt& interrupt = {});
    /// Advancing by multiples of this many steps is fastest.
    virtual Index preferredSteps() const { return 1; }
    /// Whether it is still trying out ways to run, so that its speed means little.
    virtual bool isTuning() const { return false; }

    /// Whether the model says that it is done. It then makes no more steps.
    virtual bool hasStopped() const { return false; }

    /// An array program's steps may never end, so they are stopped, or fail, halfway. It then has
    /// only its generation, until it is filled again. This is also true while such a step runs: the
    /// interrupt is then called on another thread, and must not look at the state.
    virtual bool isMidStep() const { return false; }

    Index generation() const { return generation_; }
    void setGeneration(Index generation) { generation_ = generation; }
    const Timings& timings() const { return timings_; }
    const Work& work() const { return work_; }
    /// For one that takes over a run: its timings and work then cover the whole of that.
    void continueCosts(const Simulation& before);
    /// With every default resolved.
    const Execution& execution() const { return execution_; }

    virtual MemoryUse memory() const = 0;
    virtual Values values() const = 0;
    /// The same on every backend.
    virtual std::uint64_t checksum() const = 0;
    virtual void sample(const Viewport& viewport, Residence residence, Samples& samples) const = 0;

    /// The chunks and the generation are the whole state. They are restored in order.
    virtual Index chunkCount() const = 0;
    virtual Chunk saveChunk(Index index) const = 0;
    virtual void restoreChunk(Index index, const Chunk& chunk) = 0;

    /// Null unless the state is a grid of states.
    virtual GridSimulation* grid() { return nullptr; }
    virtual const GridSimulation* grid() const { return nullptr; }
    /// Null unless it is fields of numbers.
    virtual FieldSimulation* fields() { return nullptr; }
    virtual const FieldSimulation* fields() const { return nullptr; }
    /// Null unless it is a membrane system's configuration.
    virtual MembraneSimulation* membranes() { return nullptr; }
    virtual const MembraneSimulation* membranes() const { return nullptr; }
    /// Null unless it is a running array program.
    virtual ArraySimulation* arrays() { return nullptr; }
    virtual const ArraySimulation* arrays() const { return nullptr; }

protected:
    explicit Simulation(Execution execution) : execution_(std::move(execution)) {}

    /// Advances by at most `steps` and returns how many it made, or 0 if it was interrupted and
    /// left the state as it was. It is called until all steps are made, so it should either be
    /// brief or consult `interrupt`, which is never empty.
    virtual Index advanceSome(Index steps, const Interrupt& interrupt) = 0;
    Timings& ownTimings() { return timings_; }
    void addWork(const Work& work) { work_ = work_ + work; }

private:
    Execution execution_;
    Index generation_ = 0;
    Timings timings_;
    Work work_;
};

/// An interrupt that asks `wanted` only between two passes, where stopping wastes no work.
Interrupt betweenPasses(const Simulation& simulation, Interrupt wanted);

/// Copies the state between two simulations of one model, a chunk at a time.
void copyState(const Simulation& from, Simulation& to);

} // namespace tessera
