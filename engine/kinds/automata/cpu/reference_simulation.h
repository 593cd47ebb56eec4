#pragma once

#include "kinds/automata/cpu/host_simulation.h"

namespace tessera {

/// The textbook loop, a cell at a time, straight from the rule's definition. It is the oracle for
/// the other backends, so it shares no stepping code with them, never reads the margin and skips
/// nothing.
class ReferenceSimulation final : public HostSimulation {
public:
    ReferenceSimulation(std::shared_ptr<const Rule> rule, const Grid& grid,
                        const Execution& execution)
        : HostSimulation(*rule, grid, execution), rule_(std::move(rule)) {}

private:
    Index advanceSome(Index steps, const Interrupt& interrupt) override;
    template <class Family> void stepCells(const Family& dynamics, const Region& cells) const;

    std::shared_ptr<const Rule> rule_;
};

} // namespace tessera
