#include "kinds/automata/rules/state_conversion.h"

namespace tessera {
namespace {

/// A rule file with as many states as another rule is taken for a variant of it.
bool keepNumbers(const Rule* from, const Rule& to) {
    using enum StateMeaning;
    if (from == nullptr || from->meaning == Own) {
        return from == nullptr || to.meaning == Own || to.stateCount() == 2 ||
               to.stateCount() == from->stateCount();
    }
    return to.stateCount() >= from->stateCount() &&
           (to.meaning == Own || to.meaning == from->meaning);
}

} // namespace

StateConversion::StateConversion(const Rule* from, const Rule& to)
    : keepsNumbers_(keepNumbers(from, to)) {
    for (int state = 1; state < kStateLimit; ++state) {
        int becomes = 1;
        if (keepsNumbers_) {
            becomes = std::min(state, to.stateCount() - 1);
        } else if (from->meaning == StateMeaning::History) {
            becomes = state % 2;
        } else if (from->meaning == StateMeaning::Fading && state > 1) {
            becomes = to.meaning == StateMeaning::Fading && state < to.stateCount() ? state : 0;
        }
        table_.at(state) = static_cast<State>(becomes);
    }
}

Bitmap StateConversion::operator()(Bitmap cells) const {
    if (cells.planes() == 1) {
        return cells;
    }
    if (!keepsNumbers_) {
        return cells.mapped(table_);
    }
    return clamps(cells.highestState()) ? cells.limitedTo(table_.back()) : std::move(cells);
}

} // namespace tessera
