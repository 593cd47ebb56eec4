#pragma once

#include "kinds/stencils/field_schema.h"
#include "kinds/stencils/projection.h"
#include "model/simulation.h"

namespace tessera {

/// Some cells of a layer.
struct FieldPiece {
    Index layer = 0;
    Box box;

    bool operator==(const FieldPiece&) const = default;
};

/// A block of a grid that is stepped apart from the rest.
struct FieldPart {
    Box box;
    Backend backend;
};

/// In reading order, so that a large layer never has to be copied whole. Snapshots are laid
/// out in these, so they must not change.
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

    /// None if the whole grid is stepped at once.
    virtual std::vector<FieldPart> parts() const { return {}; }

    std::uint64_t checksum() const final;
    void sample(const Viewport& viewport, Residence residence, Samples& samples) const final;

    /// One for each chunk.
    const std::vector<FieldPiece>& pieces() const;
    Index chunkCount() const final { return std::ssize(pieces()); }
    Chunk saveChunk(Index index) const final;
    void restoreChunk(Index index, const Chunk& chunk) final;

    FieldSimulation* fields() final { return this; }
    const FieldSimulation* fields() const final { return this; }

protected:
    FieldSimulation(std::shared_ptr<const FieldSchema> schema, const Execution& execution);

    /// See CellTools::paint.
    virtual void paint(Index layer, const Projection& projection, Residence residence,
                       Samples& samples) const = 0;

private:
    ValueRange rangeFor(const FieldView& view) const;

    std::shared_ptr<const FieldSchema> schema_;
    FieldSettings settings_;
    /// Listed on first use: a grid too large to list must first be refused by its backend.
    mutable std::vector<FieldPiece> pieces_;
};

/// For `start`: gives each layer the cells that it shares with its namesake in another model.
void inheritLayer(const FieldSimulation& from, FieldSimulation& to, Index layer);

} // namespace tessera
