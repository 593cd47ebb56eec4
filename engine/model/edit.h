#pragma once

#include "model/simulation.h"

namespace tessera {

/// A change that the user makes to a state. On the same state it always does the same, so history
/// can replay it.
struct Edit {
    struct Outcome;

    /// Makes the change. An InputError leaves the state untouched, and a BlowUpError leaves it
    /// unusable.
    std::function<Outcome(Simulation&)> apply;
    /// The bytes that `apply` keeps in memory.
    Index bytes = 0;
};

struct Edit::Outcome {
    bool changed = true;
    /// The edit that takes it back. Without one, undoing replays the history up to it.
    std::optional<Edit> inverse;
};

/// The same edit, with its coordinates counted through a lens.
inline Edit throughLens(const Lens& lens, Edit edit) {
    if (lens == Lens{}) {
        return edit;
    }
    const auto apply = [lens, inner = std::move(edit.apply)](Simulation& simulation) {
        const LensScope scope(simulation, lens);
        scope.requireCells(lens);
        Edit::Outcome outcome = inner(simulation);
        return Edit::Outcome{outcome.changed,
                             outcome.inverse ? std::optional(throughLens(lens, *outcome.inverse))
                                             : std::nullopt};
    };
    return {apply, edit.bytes};
}

/// An edit of more cells than this should have no inverse, which would take too much memory.
inline constexpr double kMostCellsKept = 1 << 22;

/// Runs `change` and builds its inverse. `read` must give all that `change` may touch, and `write`
/// must be able to put that back.
template <class Read, class Write>
Edit::Outcome applyReversibly(const std::function<void()>& change, const Read& read, Write write,
                              Index bytes) {
    auto before = read();
    change();
    if (before == read()) {
        return {.changed = false};
    }
    auto restore = [before = std::move(before), write = std::move(write)](Simulation& changed) {
        write(changed, before);
        return Edit::Outcome{};
    };
    return {.inverse = Edit{std::move(restore), bytes}};
}

} // namespace tessera
