#pragma once

#include "session/past/history.h"

namespace tessera {

/// What a timeline shows of a history's present stretch: its edits, and each change of backend.
struct Chronicle {
    struct Moment {
        BigCount generation;
        /// The edit's label. Empty where a backend takes over.
        std::string label;
        Backend backend = Backend::Serial;
    };

    BigCount first;
    std::vector<Moment> moments;
    /// History::changes when it was made.
    Index changes = 0;

    static Chronicle of(const History& history);
};

} // namespace tessera
