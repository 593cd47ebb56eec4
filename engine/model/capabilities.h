#pragma once

#include "base/progress.h"
#include "device/peak.h"
#include "model/drawing/shapes.h"
#include "model/edit.h"
#include "model/identity.h"
#include "model/scenario.h"

namespace tessera {

// The base of the interfaces that only some models or simulations have. Ask for one with
// Capable::as. CuttableModel, in distribute/cuttable_model.h, is asked for in the same way.

class Capability : public Interface {};

/// What the drawing tools put down: a state, or a number in a layer.
struct Brush {
    Index layer = 0;
    double value = 1;

    bool operator==(const Brush&) const = default;
};

/// A model whose state can be drawn on.
class Paintable : public Capability {
public:
    /// The edit that paints a shape, which is given in the coordinates of the view's picture.
    virtual Edit paint(Shape shape, const Brush& brush, const FieldView& view) const = 0;
    /// The brush to offer while this layer is shown.
    virtual Brush brushFor(Index layer) const { return {layer}; }
};

/// What the user has asked to see, as the options spell it.
struct ViewRequest {
    std::optional<std::string> layer;
    /// An axis, and a position along it.
    std::optional<std::pair<int, Index>> slice;
    bool volume = false;
    std::optional<Look> look;
    /// The names of a flow's parts. With none, no flow is drawn.
    std::optional<std::pair<Flow::Marks, std::vector<std::string>>> flow;
};

/// A model with several things to show, such as fields or arrays.
class Layered : public Capability {
public:
    virtual std::vector<std::string> layerNames() const = 0;
    /// Throws InputError if the model has no such view.
    virtual FieldView viewFor(const ViewRequest& request) const = 0;
    /// The nearest view to `view` that the model can show.
    virtual FieldView suited(FieldView view) const { return view.flattened(); }
    /// Throws InputError if the layer cannot be saved: ever, or once the run has ended.
    virtual void requireLayer(Index /*layer*/, bool /*atEnd*/) const {}
    /// The subscript that the model's language gives to the first slice.
    virtual Index firstSubscript() const { return 0; }
};

/// A model that the user can rewrite in the window.
class SourceCode : public Capability {
public:
    struct Language {
        /// The name and extension of the language's files, as in "Stencil models" and ".stencil".
        std::string_view title;
        std::string_view extension;
        /// The keywords, separated by blanks.
        std::string_view keywords;
        std::string_view lineComment;
        /// Whether a changed text takes over the state. Otherwise it starts again.
        bool keepsState;
    };

    virtual Language language() const = 0;
    virtual const std::string& text() const = 0;
    /// The text, with the present values of its parameters written in.
    virtual std::string textWithSettings() const { return text(); }
    /// The model that another text gives, keeping those settings that still suit it. Throws
    /// InputError, which is a SourceError if the place is known.
    virtual std::shared_ptr<const Model> edited(const std::string& text) const = 0;
    /// The code that is generated for a backend.
    virtual std::string kernelText(Backend backend) const = 0;
};

/// A model that can be timed at other sizes.
class Resizable : public Capability {
public:
    /// The grid sides that a sweep should compare. Empty if this model has no size.
    virtual std::vector<Index> sidesToSweep() const = 0;
    /// The model at another size, from its start. Give a side for each axis, or one for all.
    virtual Scenario resized(const std::vector<Index>& sides) const = 0;
    /// Returns `whole`, or a smaller scenario that `reference` can step in about a second. The
    /// execution `fast` may be used to prepare it.
    virtual Scenario reduced(const Scenario& whole, const Execution& /*fast*/) const {
        return whole;
    }
    /// Checks an execution against `reference` on some parts of a scenario. Returns nothing if the
    /// model has no such check.
    virtual std::optional<bool> agreesOnLightCones(const Scenario& /*whole*/,
                                                   const Execution& /*execution*/) const {
        return std::nullopt;
    }
};

/// A model whose states can be run apart, to see whether they repeat or move.
class Identifiable : public Capability {
public:
    struct Question {
        /// The cells to take, alone on an endless plane. When unset, the whole grid is taken.
        std::optional<Region> selection;
        /// What the selection counts through.
        Lens lens;
        /// The most generations to run. When unset, as many as take some seconds.
        std::optional<Index> steps;
        /// If it cancels, `identify` throws Cancelled.
        Progress progress;
    };

    /// Throws InputError if there are too many cells.
    virtual Identity identify(const Simulation& simulation, const Question& question) const = 0;
};

/// A model that can tell the least that one cell update asks of a machine.
class Demanding : public Capability {
public:
    struct Demand {
        /// Zero where they cannot be counted.
        double operations = 0;
        Arithmetic arithmetic = Arithmetic::Logic;
        /// The bytes that a pass reads and writes for each cell, however many steps it makes.
        double bytes = 0;
    };

    virtual Demand demandOn(const Execution& resolved) const = 0;
};

/// A simulation whose results include arrays, which it copies to and from its device.
class LendsArrays : public Capability {
public:
    struct Result {
        std::string name;
        /// The slowest dimension first.
        std::vector<Index> shape;
        std::vector<Value> cells;
    };

    /// The arrays among the results. One of more than `mostCells` cells gives only its shape.
    virtual std::vector<Result> resultArrays(Index mostCells) const = 0;
};

} // namespace tessera
