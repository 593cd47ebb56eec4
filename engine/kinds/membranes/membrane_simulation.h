#pragma once

#include "kinds/membranes/carpet.h"
#include "kinds/membranes/membrane_model.h"
#include "kinds/membranes/view.h"

namespace tessera {

/// A membrane system's configuration, and the carpet of the steps that led to it. `advance` throws
/// InputError if a count overflows or memory runs out, and keeps the last configuration.
class MembraneSimulation : public ChunkedSimulation {
public:
    const membrane::System& system() const { return *system_; }
    const membrane::Family* family() const { return family_.get(); }
    const membrane::Carpet& carpet() const { return carpet_; }
    /// Valid until the state changes.
    const membrane::View& view() const;
    /// The membranes of a family that hold a solution, once that is decided: the first thousand,
    /// counted from the first leaf.
    const std::vector<Index>& solutions() const;

    void restart() final;
    double stateBytes() const override;
    bool hasStopped() const final { return halted_; }
    MemoryUse memory() const override;
    Values values() const final;
    std::uint64_t checksum() const final { return view().checksum(); }
    void sample(const Viewport& viewport, Residence residence, Samples& samples) const final;

    /// The view's position is the membrane to inspect.
    Sight sightAt(const FieldView& view, std::optional<Point> point) const final;

    /// A family's state is just its step, and restoring it repeats the steps.
    Index chunkCount() const override { return 1; }
    /// The last chunks, which hold the carpet.
    Index carpetChunks() const { return family_ ? 0 : carpet_.pieces(); }
    void save(const RecordSink& sink) const final;

protected:
    MembraneSimulation(const MembraneModel& model, const Execution& execution);

    Chunk saveChunk(Index index) const override;
    void restoreChunk(Index index, const Chunk& chunk) override;
    membrane::Launcher& launcher() const { return *launcher_; }
    membrane::Carpet& ownCarpet() { return carpet_; }
    /// Empties the carpet, and drops all that was known of the configuration.
    void forget();

    virtual void setUp() = 0;
    virtual membrane::View makeView() const = 0;
    /// Tries from one to so many steps. One without firings is the halt, and changes nothing.
    virtual std::vector<membrane::Firings> stepSome(Index most) = 0;

private:
    Index advanceSome(Index steps, const Interrupt& interrupt) final;

    std::shared_ptr<const membrane::System> system_;
    std::shared_ptr<const membrane::Family> family_;
    std::unique_ptr<membrane::Launcher> launcher_;
    membrane::Carpet carpet_;
    /// The carpet only grows, so each of its full chunks is packed just once.
    mutable std::vector<Record> packedCarpet_;
    bool halted_ = false;
    mutable std::optional<membrane::View> view_;
    mutable std::optional<std::vector<Index>> solutions_;
};

// A membrane system's carpet, written atomically. The steps run across, and the rules down.
void saveCarpetTable(const std::filesystem::path& path, const Saving& saving);
void saveCarpetImage(const std::filesystem::path& path, const Saving& saving);

} // namespace tessera
