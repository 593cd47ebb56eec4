#pragma once

#include "base/colour.h"
#include "base/field_view.h"
#include "device/execution.h"
#include "kinds/automata/cells/grid.h"

#include <memory>
#include <string>
#include <vector>

namespace tessera {

class ArrayModel;
class FieldModel;
class GridSimulation;
class MembraneModel;
class Simulation;

/// How one of a cell's states is shown.
struct StateStyle {
    /// May be empty.
    std::string name;
    /// Nothing leaves it to the colour theme.
    std::optional<Colour> colour;

    bool operator==(const StateStyle&) const = default;
};

/// What to compute. Immutable, so threads share it freely.
class Model {
public:
    Model() = default;
    Model(const Model&) = delete;
    Model& operator=(const Model&) = delete;
    virtual ~Model() = default;

    /// The rule, in its canonical spelling.
    virtual std::string name() const = 0;
    /// What a file must carry, besides the name, to run elsewhere. Usually nothing.
    virtual std::string definition() const = 0;
    /// From 2 to 256. State 0 is dead, and all others count as live. Only automata have any.
    virtual const std::vector<StateStyle>& states() const = 0;
    /// The live cells of a soup take the states from 1 to this, in equal shares.
    virtual int highestSoupState() const = 0;
    /// How many cells an effect can cross in one step.
    virtual Index radius() const = 0;

    /// A sentence or two for people, if it has any.
    virtual std::string about() const { return {}; }

    virtual const Grid& grid() const = 0;
    /// Its size, for reports: one for each axis of a grid.
    virtual std::vector<Index> sides() const;
    /// What Work::updates counts, in the plural, unless that is cells.
    virtual std::optional<std::string_view> workUnit() const { return {}; }
    /// Automata heed no view.
    virtual FieldView firstView() const { return {}; }
    /// Where the cells of a view's picture may lie.
    virtual Region frameOf(const FieldView& /*view*/) const { return grid().bounds(); }

    /// The same dynamics on another grid. Throws InputError if they cannot run there.
    virtual std::shared_ptr<const Model> on(const Grid& grid) const = 0;

    /// An empty state at generation 0, on one device. Throws UnavailableError if the backend cannot
    /// run here, and InputError, before allocating, if the state would not fit.
    virtual std::unique_ptr<Simulation> instantiate(const Execution& execution) const;
    /// The same for exactly the extent of a grid, which then never grows: a block, say.
    virtual std::unique_ptr<GridSimulation> instantiateFixed(const Grid& grid,
                                                             const Execution& execution) const = 0;

    /// Null unless its cells hold numbers rather than states.
    virtual const FieldModel* fields() const { return nullptr; }
    /// Null unless it is a membrane system.
    virtual const MembraneModel* membranes() const { return nullptr; }
    /// Null unless it is an array program.
    virtual const ArrayModel* arrays() const { return nullptr; }
    /// Whether it is one that a user sizes, and that devices can share.
    bool hasGrid() const { return membranes() == nullptr && arrays() == nullptr; }
    /// Otherwise its pictures show levels, through a FieldView.
    bool hasStates() const { return !states().empty(); }
};

} // namespace tessera
