#pragma once

#include "kinds/stencils/projection.h"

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

    /// The box must lie within the layer.
    virtual Cells read(const FieldPiece& piece) const = 0;
    virtual void write(const FieldPiece& piece, const Cells& cells) = 0;
    /// From the host, in any type. Throws InputError as `storeValue` does.
    void writeArray(Index layer, const Triple& first, const CellArray& cells);
    double valueAt(Index layer, const Triple& cell) const;
    virtual Survey survey(Index layer, bool withChecksum) const = 0;

    std::uint64_t checksum() const final;
    void sample(const Viewport& viewport, Residence residence, Samples& samples) const final;

    Summary summary() const final;
    bool visitWork(const WorkVisitor& visit) const override {
        visit(schema_->grid.box(), 0);
        return true;
    }
    Sight sightAt(const FieldView& view, std::optional<Point> point) const final;

    void restart() final { start({}); }
    void save(const RecordSink& sink) const final;
    void restore(const Record& record) final;
    double stateBytes() const final { return schema_->stateBytes(); }

protected:
    FieldSimulation(std::shared_ptr<const FieldSchema> schema, const Execution& execution);

    /// See CellTools::paint.
    virtual void paint(Index layer, const Projection& projection, Residence residence,
                       Samples& samples) const = 0;

private:
    ValueRange rangeFor(const FieldView& view) const;

    std::shared_ptr<const FieldSchema> schema_;
    FieldSettings settings_;
};

/// Every layer's pieces in turn: one for each record of a state.
std::vector<FieldPiece> piecesOf(const FieldSchema& schema);
/// The place of a piece's record.
std::vector<Index> placeOf(const FieldPiece& piece);

/// For `start`: gives each layer the cells that it shares with its namesake in another model.
void inheritLayer(const FieldSimulation& from, FieldSimulation& to, Index layer);

} // namespace tessera
