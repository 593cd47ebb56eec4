#pragma once

#include "model/simulation.h"
#include "model/snapshot_file.h"

#include <cstdint>

namespace tessera {

/// A colour in sRGB.
struct Colour {
    std::uint8_t red = 0;
    std::uint8_t green = 0;
    std::uint8_t blue = 0;

    bool operator==(const Colour&) const = default;
};

/// How one of a cell's states is shown.
struct StateStyle {
    /// May be empty.
    std::string name;
    /// When unset, the colour theme chooses.
    std::optional<Colour> colour;

    bool operator==(const StateStyle&) const = default;
};

/// Facts about a model that decide how it is run, timed and described.
struct Traits {
    /// The word that reports put before the model's name: "rule" or "model".
    std::string_view noun = "model";
    /// The grid's edges as the options spell them, and a description of the grid, if there is one.
    std::string edges = "none";
    std::string gridTitle;
    /// What Work::updates counts, in the plural, unless that is cells.
    std::optional<std::string_view> workUnit;
    /// The message for when the model stops by itself. The step's number follows it.
    std::string_view ending = "the model's stop condition holds at step";
    /// The steps a second to play at. Zero keeps the user's speed.
    Index pace = 0;
    /// The cost of a cell update, relative to Life's. Zero means that steps vary in cost: such a
    /// model runs to its end, and is not timed to choose a backend.
    double cellCost = 0;
    /// `benchmarkSteps` keeps `serial` busy for a moment. `round` is a number of steps that every
    /// backend can make in whole passes.
    Index benchmarkSteps = 10'000;
    Index round = 1;
    /// Whether a pass leaves its input intact, so that an interrupt or a failure loses nothing.
    bool passesYield = false;
    /// Whether a single step may be the whole run, or never end. See Alarm.
    bool hasLongSteps = false;
    /// Whether backends may round in their own ways, and the model make those differences grow.
    bool roundingGrows = false;

    bool hasEvenSteps() const { return cellCost > 0; }
};

/// What is to be written to a file.
struct Saving {
    const Simulation& simulation;
    std::vector<std::string> comments;
    /// For the formats that hold one layer: the one that is shown, and the one asked for by name.
    FieldView view;
    std::optional<std::string> field;
    /// Reports progress. If it cancels, writing throws Cancelled and any old file is kept.
    Progress progress;
    /// For a model with long steps: a later generation, which whoever opens the file goes on to.
    std::optional<BigCount> generation;
};

/// A kind of file that can be written.
struct Format {
    /// The format's name for people. Empty for a second spelling of an extension.
    std::string title;
    /// In lower case, with the dot.
    std::string_view extension;
    std::function<void(const std::filesystem::path&, const Saving&)> write;
    /// Whether opening the file carries on the run. Otherwise it is an export.
    bool holdsState = false;
    /// The option that names the file.
    std::string_view option = "--out";
    /// Why the format cannot hold this model. Empty if it can.
    std::string obstacle;
};

class Kind;

/// What to compute. Immutable, so threads share it freely.
class Model : public Capable {
public:
    const Kind& kind() const { return kind_; }
    const Traits& traits() const { return traits_; }
    virtual std::string name() const = 0;
    /// A sentence or two for people, if it has any.
    virtual std::string about() const { return {}; }
    /// The model's size, for reports: a side for each axis of its grid.
    virtual std::vector<Index> sides() const = 0;

    /// The styles of the cells' states, from 2 to 256 of them. Empty for a model whose pictures
    /// show levels of a colour map instead, through a FieldView.
    virtual std::vector<StateStyle> states() const { return {}; }
    bool hasStates() const { return !states().empty(); }
    virtual FieldView firstView() const { return {}; }
    /// Where the cells of a view's picture may lie.
    virtual Region frameOf(const FieldView& view) const = 0;
    /// The part of `frameOf` that is worth showing. Along an endless side it follows the content.
    virtual Region extentOf(const FieldView& view, const Region& /*content*/) const {
        return frameOf(view);
    }
    bool isEndless() const { return extentOf({}, {}) != frameOf({}); }

    /// The names of the model's algorithms, the usual one first.
    virtual std::vector<std::string> algorithms() const { return {"dense"}; }
    /// Why one of them cannot run this model on a backend. Empty if it can.
    virtual std::string obstacleTo(std::string_view /*algorithm*/, Backend /*backend*/) const {
        return {};
    }
    /// Throws InputError unless the execution's algorithm, if it names one, can run on its backend.
    void requireAlgorithm(const Execution& execution) const;
    /// An empty state at generation 0. Throws UnavailableError if it cannot run that way here, and
    /// MemoryError, before allocating, if it would not fit. `interrupt` can cancel the wait for MPI
    /// workers.
    std::unique_ptr<Simulation> instantiate(const Execution& execution,
                                            const Interrupt& interrupt = {}) const;

    /// Whether the two models differ only in settings that `configure` can apply while running.
    virtual bool runsLike(const Model& other) const { return this == &other; }
    virtual void configure(Simulation& /*simulation*/) const {}
    /// What `inherit` copies. With `Changes`, whatever is still at the old start takes the new one.
    enum class Inherited { Everything, Changes };
    /// Fills a new simulation of this model from one of another model of its kind. Returns a notice
    /// of anything that was left out. By default it throws InputError.
    virtual std::string inherit(const Model& before, const Simulation& from, Simulation& to,
                                Inherited what) const;

    /// A snapshot's header: the lines that make this model again, and those about the state.
    virtual Keys keys() const = 0;
    virtual Keys keysOfState(const Simulation& /*simulation*/) const { return {}; }
    /// Any records that are part of the model, which a file has before those of the state.
    virtual void saveInputs(const RecordSink& /*sink*/) const {}
    /// The formats that the model can be saved in. The first that holds the state is the usual one.
    virtual std::vector<Format> formats() const;

protected:
    explicit Model(const Kind& kind, Traits traits = {})
        : kind_(kind), traits_(std::move(traits)) {}

    /// Makes the simulation for any backend but `hybrid` and `mpi`.
    virtual std::unique_ptr<Simulation> makeOnDevice(const Execution& execution) const = 0;
    /// Makes the simulation for `hybrid` or `mpi`. By default it throws UnavailableError.
    virtual std::unique_ptr<Simulation> makeShared(const Execution& execution,
                                                   const Interrupt& interrupt) const;

private:
    const Kind& kind_;
    Traits traits_;
};

} // namespace tessera
