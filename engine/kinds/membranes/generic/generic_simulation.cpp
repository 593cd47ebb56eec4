#include "kinds/membranes/generic/generic_simulation.h"

#include "kinds/membranes/generic/column_table.h"
#include "kinds/membranes/generic/tree_step.h"

namespace tessera::membrane {
namespace {

/// It steps either a table or a tree. A tree is looked at and saved through a table.
class GenericSimulation final : public MembraneSimulation {
public:
    GenericSimulation(const MembraneModel& model, const Execution& execution)
        : MembraneSimulation(model, execution),
          stepsTree_(execution.backend == Backend::Reference || !system().isFlat()) {
        restart();
    }

    double stateBytes() const override {
        double bytes = MembraneSimulation::stateBytes();
        if (table_) {
            return bytes + Size{std::ssize(table_->columns), table_->words()}.area() * sizeof(Word);
        }
        for (const Membrane& membrane : tree_.value()) {
            bytes += static_cast<double>(sizeof(Membrane) +
                                         membrane.objects.distinct() * sizeof(Amount));
        }
        return bytes;
    }

    MemoryUse memory() const override {
        return table_ ? MembraneSimulation::memory() : MemoryUse{static_cast<Index>(stateBytes())};
    }

    Index chunkCount() const override {
        return family() != nullptr ? MembraneSimulation::chunkCount()
                                   : countChunks(table(), carpet());
    }

    Chunk saveChunk(Index index) const override {
        return family() != nullptr ? MembraneSimulation::saveChunk(index)
                                   : chunkOf(table(), carpet(), index);
    }

    void restoreChunk(Index index, const Chunk& chunk) override {
        if (family() != nullptr) {
            return MembraneSimulation::restoreChunk(index, chunk);
        }
        if (index == 0) {
            forget();
            table_ = ColumnTable{&launcher()};
            tree_.reset();
        }
        restoreFrom(chunk, index, system(), table_.value(), ownCarpet());
    }

private:
    const ColumnTable& table() const {
        return table_ ? *table_
                      : table_.emplace(ColumnTable::of(system(), tree_.value(), launcher()));
    }

    void setUp() override {
        tree_ = system().start;
        table_.reset();
        if (!stepsTree_) {
            table();
            tree_.reset();
        }
    }

    View makeView() const override { return table().view(system()); }

    std::vector<Firings> stepSome(Index /*most*/) override {
        if (!stepsTree_) {
            return {stepTable(system(), table_.value())};
        }
        if (!tree_) {
            tree_ = makeView().configuration();
        }
        auto [next, firings] = stepTree(system(), *tree_, execution());
        tree_ = std::move(next);
        table_.reset();
        return {std::move(firings)};
    }

    bool stepsTree_;
    /// At least one is there.
    std::optional<Configuration> tree_;
    mutable std::optional<ColumnTable> table_;
};

} // namespace

std::unique_ptr<MembraneSimulation> makeGenericSimulation(const MembraneModel& model,
                                                          const Execution& execution) {
    if (execution.backend == Backend::Cuda && !model.system().isFlat()) {
        throw UnavailableError("cuda takes tissues and systems of two levels, and " + model.name() +
                               " has a membrane within a child of the skin");
    }
    return std::make_unique<GenericSimulation>(model, execution);
}

} // namespace tessera::membrane
