#pragma once

#include "kinds/stencils/views/projection.h"
#include "kinds/stencils/views/space_time.h"

namespace tessera {

/// Some cells of a layer.
struct FieldPiece {
    Index layer = 0;
    Box box;

    bool operator==(const FieldPiece&) const = default;
};

/// Cuts a box into pieces in reading order, so that a large layer never has to be copied whole.
/// Snapshots are laid out in these pieces, so they must not change.
std::vector<Box> piecesOf(const Box& box);

/// The time of a model that has one. It is not summed step by step, which would gather rounding.
struct ModelTime {
    double base = 0;
    /// The steps since then, all of one length.
    double steps = 0;
    double step = 0;
    /// What an adaptive scheme will try next, or zero.
    double nextStep = 0;

    double now() const { return steps * step + base; }
    void stepBy(double length) {
        *this = length == step ? *this : ModelTime{now(), 0, length, nextStep};
    }
    /// That of its record, which is of no layer.
    static std::vector<Index> place() { return {-1, 0, 0, 0, 4, 1, 1}; }
};

/// A simulation whose state is fields of numbers. They start as zeros. `advance` throws
/// BlowUpError, naming the field and the step, if one turns to NaN or infinity.
class FieldSimulation : public Simulation {
public:
    const FieldSchema& schema() const { return *schema_; }
    const FieldSettings& settings() const { return settings_; }
    /// They take effect from the next step.
    void configure(FieldSettings settings) { settings_ = std::move(settings); }

    /// Gives each field in turn its start value. `replace` may then write to its layers, before
    /// the next field reads them.
    virtual void start(const std::function<void(Index layer)>& replace) = 0;

    ModelTime& modelTime() { return time_; }
    const ModelTime& modelTime() const { return time_; }
    std::optional<double> time() const final {
        return schema_->hasTime ? std::optional(time_.now()) : std::nullopt;
    }
    /// The distance between cells along each axis, if the model says.
    virtual std::vector<double> spacing() const = 0;
    /// The same along all three axes, with 1 where it does not.
    std::array<double, kAxes> cellSides() const;
    /// That of the middle of a layer's first cell. Without a spacing, positions are cells' numbers.
    double firstPosition(Index layer, int axis) const;
    /// Brings a view up to date, for `read` and `survey`. Other layers always are.
    virtual void refresh(Index layer) const = 0;

    /// The box must lie within the layer.
    virtual Cells read(const FieldPiece& piece) const = 0;
    virtual void write(const FieldPiece& piece, const Cells& cells) = 0;
    /// It grows whenever the layer may have changed.
    Index changesTo(Index layer) const { return changes_[layer]; }
    /// From the host, in any type. Throws InputError as `storeValue` does.
    void writeArray(Index layer, const Triple& first, const CellArray& cells);
    /// These two bring a view up to date first.
    double valueAt(Index layer, const Triple& cell) const;
    std::vector<double> numbersIn(const FieldPiece& piece) const;
    virtual Survey survey(Index layer, bool withChecksum) const = 0;

    std::uint64_t checksum() const final;
    void sample(const Viewport& viewport, Residence residence, Samples& samples) const final;

    Summary summary() const final;
    bool visitWork(const WorkVisitor& visit) const override {
        visit(schema_->grid.box(), 0);
        return true;
    }
    Sight sightAt(const FieldView& view, std::optional<Point> point) const final;
    PictureAxes axesOf(const FieldView& given) const final;
    GaugeReading readingOf(const Gauge& gauge) const final;
    void takeMemoriesOf(const Simulation& before) final;

    void restart() final { start({}); }
    void save(const RecordSink& sink) const final;
    void restore(const Record& record) final;
    double stateBytes() const final { return schema_->stateBytes(); }

protected:
    void noteChanged(Index layer) { ++changes_[layer]; }

    /// To be called before steps are made. Returns how many of them may be made before the next
    /// call.
    Index keepPast(Index steps) const;

    FieldSimulation(std::shared_ptr<const FieldSchema> schema, const Execution& execution);

    /// See CellTools::paint.
    virtual void paint(Index layer, const Projection& projection, Residence residence,
                       Samples& samples) const = 0;

private:
    const SpaceTime& pastUpToNow(Index layer) const;
    void samplePast(Samples& samples) const;

    std::shared_ptr<const FieldSchema> schema_;
    FieldSettings settings_;
    ModelTime time_;
    std::vector<Index> changes_ = std::vector<Index>(schema_->layers.size());
    /// By layer: of each whose history has been looked at, from then on.
    mutable std::map<Index, SpaceTime> pasts_;
};

/// Every stored layer's pieces in turn: one for each record of a state.
std::vector<FieldPiece> piecesOf(const FieldSchema& schema);
/// The place of a piece's record.
std::vector<Index> placeOf(const FieldPiece& piece);

/// For `start`: gives each layer the cells that it shares with its namesake in another model.
void inheritLayer(const FieldSimulation& from, FieldSimulation& to, Index layer);

} // namespace tessera
