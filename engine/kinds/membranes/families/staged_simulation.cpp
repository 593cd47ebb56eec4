#include "kinds/membranes/families/family.h"
#include "kinds/membranes/selection.h"

#include <utility>

namespace tessera::membrane {
namespace {

class StagedSimulation final : public MembraneSimulation {
public:
    StagedSimulation(const MembraneModel& model, const Execution& execution)
        : MembraneSimulation(model, execution), stageEnds_(family()->stageEnds()),
          words_(ceilDiv(Index{1} << family()->divisions(), kWordCells)),
          planes_(launcher().allocate(Size{family()->planes(), pitchFor(words_)}.area(),
                                      "a configuration of 2^" +
                                          std::to_string(family()->divisions()) + " membranes")) {
        restart();
    }

private:
    Sheet sheet() const { return {planes_.get(), pitchFor(words_)}; }

    void setUp() override {
        outer_.assign(system().start.begin(), system().start.begin() + kFirstLeaf);
        if (!std::exchange(atStart_, true)) {
            launcher().begin(0);
            launcher().launch(StartPlanes{{{sheet(), 1}}, family()->planesHeldAtStart()}, words_,
                              family()->planes());
            launcher().finish();
        }
    }

    View makeView() const override {
        Leaves leaves{system(), launcher(), sheet()};
        family()->describe(carpet().steps(), leaves);
        return {system(), launcher(), outer_, family()->leavesAfter(carpet().steps()),
                std::move(leaves.symbols)};
    }

    /// A launch takes about a tenth of a second at most, and has few enough tallies.
    Index stepsInStint() const {
        constexpr Index kMostSteps = 256;
        const Index wordSteps =
            launcher().device().isGpu() ? 1 << 28 : Index{execution().threads} << 21;
        return std::clamp<Index>(wordSteps / words_, 1, kMostSteps);
    }

    std::vector<Firings> stepSome(Index most) override {
        const Index first = carpet().steps() + 1;
        const auto end = std::ranges::lower_bound(stageEnds_, first);
        const Index steps =
            std::min({most, stepsInStint(), end != stageEnds_.end() ? *end - first + 1 : most});
        Stint stint{launcher(), sheet(), first, first + steps - 1,
                    std::vector<std::vector<Amount>>(steps)};
        atStart_ = false;
        family()->run(end - stageEnds_.begin(), stint);

        std::vector<Firings> made;
        for (const std::vector<Amount>& firings : stint.firings) {
            OuterStep step(system(), outer_);
            for (const auto& [rule, times] : firings) {
                step.apply(rule, times);
            }
            std::tie(outer_, made.emplace_back()) = std::move(step).finish();
        }
        return made;
    }

    std::vector<Index> stageEnds_;
    /// Of a plane, once all leaves are there.
    Index words_;
    WordMemory planes_;
    /// Clearing the planes again would take as long as many steps.
    bool atStart_ = false;
    Configuration outer_;
};

} // namespace

std::unique_ptr<MembraneSimulation> makeStagedSimulation(const MembraneModel& model,
                                                         const Execution& execution) {
    return std::make_unique<StagedSimulation>(model, execution);
}

} // namespace tessera::membrane
