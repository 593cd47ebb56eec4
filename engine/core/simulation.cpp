#include "core/simulation.h"

#include "core/errors.h"

#include <limits>

namespace tessera {

Advance Simulation::advance(Index steps, const Interrupt& interrupt) {
    if (steps > std::numeric_limits<Index>::max() - generation_) {
        throw InputError("the generation would pass its limit of 2^63 - 1");
    }
    const Interrupt interrupted = [&] { return interrupt && interrupt(); };
    Index done = 0;
    while (done < steps) {
        const Index made = done > 0 && interrupted() ? 0 : advanceSome(steps - done, interrupted);
        if (made == 0) {
            return {done, hasStopped() ? Stop::ByModel : Stop::Interrupted};
        }
        done += made;
        generation_ += made;
    }
    return {done, Stop::Finished};
}

void copyState(const Simulation& from, Simulation& to) {
    for (Index index = 0; index < from.chunkCount(); ++index) {
        to.restoreChunk(index, from.saveChunk(index));
    }
    to.setGeneration(from.generation());
}

} // namespace tessera
