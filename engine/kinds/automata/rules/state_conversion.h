#pragma once

#include "kinds/automata/cells/bitmap.h"
#include "kinds/automata/rules/rule.h"

namespace tessera {

/// What one rule's states become under another. Where the two give their states different meanings,
/// live cells stay live and all others are dead. Otherwise states keep their numbers.
class StateConversion {
public:
    /// `from` is null if the cells' rule is unknown.
    StateConversion(const Rule* from, const Rule& to);

    Bitmap operator()(Bitmap cells) const;
    /// Whether some state up to this one has no counterpart, and so becomes the highest there is.
    bool clamps(State highest) const { return keepsNumbers_ && highest > table_.at(highest); }

private:
    bool keepsNumbers_;
    std::array<State, kStateLimit> table_{};
};

} // namespace tessera
