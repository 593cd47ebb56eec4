#include "study/many/live_sweep.h"

#include "distribute/backends.h"

namespace tessera {

LiveSweep::LiveSweep(const Scenario& start, SweepPlan plan, Index pictureSide)
    : plan_(std::move(plan)), pictureSide_(pictureSide), cells_(plan_.runs()),
      crew_(
          [this](const Message&, const Execution&) -> Mapper {
              return [this](RunBatch& batch, const std::atomic<bool>& cancelled) {
                  advanceOne(batch.first, batch.contents.take<Index>(),
                             [&] { return cancelled.load(); });
                  return Message();
              };
          },
          {}, {.backend = Backend::OpenMp}, nullptr, plan_.runs()) {
    const auto onOneCore = [](const Model& model) {
        std::vector<std::string> notices;
        return instantiateOrFallBack(model, {}, notices);
    };
    while (runs_.size() < cells_.size()) {
        runs_.push_back({{start, {}, onOneCore}});
    }
}

void LiveSweep::advanceOne(Index number, Index steps, const Interrupt& interrupt) {
    Run& run = runs_[number];
    Cell& cell = cells_[number];
    if (cell.failure.empty()) {
        cell.failure = run.runner
                           .failureOf([&] {
                               run.simulation = run.simulation != nullptr
                                                    ? run.simulation
                                                    : &run.runner.start(plan_.variationOf(number));
                               advanceRun(*run.simulation, steps, interrupt);
                               cell.picture = smallPictureOf(run.runner.model(), *run.simulation,
                                                             pictureSide_);
                           })
                           .value_or("");
    }
}

bool LiveSweep::advance(Index steps, const Interrupt& interrupt) {
    return crew_.mapEach(
        std::ssize(cells_), [&](Index) { return Message::of(steps); }, [](RunBatch&) {}, interrupt);
}

} // namespace tessera
