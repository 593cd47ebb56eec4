#pragma once

#include "kinds/arrays/array_model.h"
#include "kinds/arrays/machine.h"
#include "kinds/arrays/picture.h"
#include "kinds/arrays/watchdog.h"

namespace tessera {

Value valueOfCell(array::Cell cell, array::Type type);

/// A running array program. A step is one launch, and the serial code up to the next launch.
/// `advance` throws SourceError for what the program does wrong.
class ArraySimulation final : public ChunkedSimulation, public LendsArrays {
public:
    ArraySimulation(const ArrayModel& model, const Execution& execution);

    // These take a layer of the model's `shown`.
    const std::vector<array::Shown>& shown() const { return shown_; }
    /// A layer's sizes. Empty if the function that owns it is not running.
    std::vector<Index> shapeOf(Index layer) const;
    array::Type typeOf(Index layer) const;
    std::vector<array::Cell> read(Index layer, Index first, Index count) const;

    void restart() override;
    double stateBytes() const override;
    bool hasStopped() const override { return !midStep_ && machine_.finished(); }
    bool isMidStep() const override { return midStep_; }
    MemoryUse memory() const override { return executor_->memory(); }
    /// The scalar outputs.
    Values values() const override;
    Summary summary() const override;
    std::vector<Result> resultArrays(Index mostCells) const override;
    std::uint64_t checksum() const override;
    /// If BLAS has a part in it: its scalar outputs, and up to 256 stretches of each array.
    std::vector<std::vector<double>> roundedResults() const override;
    Sight sightAt(const FieldView& view, std::optional<Point> point) const override;
    void sample(const Viewport& viewport, Residence residence, Samples& samples) const override;

    /// The layout of the chunks follows the lowered code: see Program::layoutDigest. Restoring
    /// throws InputError for chunks that do not suit the program.
    Index chunkCount() const override { return 1 + std::ssize(pieces()); }
    Chunk saveChunk(Index index) const override;
    void restoreChunk(Index index, const Chunk& chunk) override;

private:
    struct Piece {
        array::Address first;
        Index count;
    };

    Index advanceSome(Index steps, const Interrupt& interrupt) override;
    Index makeSteps(Index most);
    void enterFunction();
    array::Array upload(const array::Table& table, const array::Variable& declared);
    void requireInputs() const;
    const array::Array* find(Index layer) const;
    std::vector<array::Cell> download(const Piece& piece) const;
    array::Sheet sheetOf(const FieldView& view) const;

    // In array_chunks.cpp.
    static std::vector<Piece> piecesOf(const array::Array& array);
    /// The pieces of all arrays, with each array listed once.
    const std::vector<Piece>& pieces() const;
    Chunk outline() const;
    void restoreOutline(const Chunk& outline);

    std::shared_ptr<const array::Program> program_;
    array::Signature signature_;
    /// For each input.
    std::vector<std::optional<array::Cell>> scalars_;
    std::map<std::string, std::shared_ptr<const array::Table>> starts_;
    std::vector<array::Shown> shown_;

    /// Whether BLAS or a Fourier transform has a part in it.
    bool backendsRoundDifferently_;
    std::unique_ptr<array::Executor> executor_;
    array::Machine machine_;
    /// For cells on the host, and on a GPU.
    mutable std::array<std::optional<CellTools>, 2> tools_;
    mutable std::vector<Piece> pieces_;
    /// Launches between two waits for the device.
    Index batch_ = 1;
    bool midStep_ = false;
    /// Why the step that was begun last failed, if it did.
    std::exception_ptr fault_;
    array::Watchdog watchdog_;
};

} // namespace tessera
