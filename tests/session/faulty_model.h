#pragma once

#include "base/errors.h"
#include "kinds/automata/automaton.h"
#include "model/kind.h"

#include <atomic>

namespace tessera::test {

/// Life, with a stand-in for `cuda` that runs on the CPU and misbehaves on request.
class FaultyModel final : public Automaton {
public:
    struct Faults {
        /// As after a lost device, everything then throws.
        std::atomic<bool> deviceLost = false;
        /// It makes one step too many in each advance.
        std::atomic<bool> wrongAnswers = false;
    };

    FaultyModel(const Automaton& life, std::shared_ptr<Faults> faults)
        : Automaton(life.rule(), life.grid()), life_(life.on(life.grid())),
          faults_(std::move(faults)) {}

    std::unique_ptr<GridSimulation> instantiateFixed(const Grid& grid,
                                                     const Execution& execution) const override {
        if (execution.backend == Backend::Cuda) {
            return std::make_unique<StandIn>(*life_, execution, faults_);
        }
        return life_->instantiateFixed(grid, execution);
    }

private:
    class StandIn final : public GridSimulation {
    public:
        StandIn(const Automaton& life, const Execution& execution, std::shared_ptr<Faults> faults)
            : GridSimulation(life.grid(), 2, execution), real_(life.instantiate({})),
              faults_(std::move(faults)) {}

        MemoryUse memory() const override { return {}; }
        void sample(const Viewport& viewport, Residence residence,
                    Samples& samples) const override {
            real().sample(viewport, residence, samples);
        }
        Bitmap read(const Region& region) const override { return real().read(region); }
        void writeCells(const Bitmap& cells) override { real().write(cells); }
        void fillCells(const Region& region, const Soup& soup) override {
            real().fill(region, soup);
        }
        Census census() const override { return real().census(); }

    private:
        Index advanceSome(Index steps, const Interrupt& /*interrupt*/) override {
            const Index made = std::min<Index>(steps, 100);
            real().advance(made + (faults_->wrongAnswers ? 1 : 0));
            ownTimings() = real_->timings();
            addWork({extent().size().area() * static_cast<double>(made), 0});
            return made;
        }
        GridSimulation& real() const {
            if (faults_->deviceLost) {
                throw DeviceError("CUDA failed to run: the device fell off the bus");
            }
            return *real_->as<GridSimulation>();
        }

        std::unique_ptr<Simulation> real_;
        std::shared_ptr<Faults> faults_;
    };

    std::shared_ptr<const Automaton> life_;
    std::shared_ptr<Faults> faults_;
};

inline Scenario faultySoup(const std::string& size,
                           const std::shared_ptr<FaultyModel::Faults>& faults) {
    Scenario scenario = loadScenario({.size = size});
    scenario.model = std::make_shared<FaultyModel>(scenario.model->expect<Automaton>(), faults);
    return scenario;
}

} // namespace tessera::test
