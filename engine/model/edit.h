#pragma once

#include "model/simulation.h"

namespace tessera {

/// A change that the user makes to a state. On the same state it always does the same, so history
/// can replay it.
struct Edit {
    struct Outcome;

    /// Throws InputError only before it has changed anything. After a BlowUpError, the state is of
    /// no use.
    std::function<Outcome(Simulation&)> apply;
    /// What `apply` keeps in memory.
    Index bytes = 0;
};

struct Edit::Outcome {
    bool changed = true;
    /// The edit that takes it back. Without one, undoing replays the history up to it.
    std::optional<Edit> inverse;
};

/// An edit of more cells than this should have no inverse, which would take too much memory.
inline constexpr double kMostCellsKept = 1 << 22;

/// For an edit that touches only what `read` gives, which `write` can put back.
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
