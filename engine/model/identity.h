#pragma once

#include "base/region.h"

#include <optional>
#include <string>
#include <vector>

namespace tessera {

/// What a pattern does when it is left to run.
struct Identity {
    enum class Kind {
        /// It has no live cells, or loses them all.
        Empty,
        StillLife,
        Oscillator,
        Spaceship,
        /// Its population rises by as much in every period, as that of a gun or a puffer does.
        LinearGrowth,
        /// Its population repeats, but its parts fly apart.
        Scattering,
        Unknown
    };

    Kind kind = Kind::Unknown;
    /// The generations that were run to find this out.
    Index steps = 0;
    /// The generations before it first is what `kind` says.
    Index settlesAfter = 0;
    /// Of the cells if they repeat, and otherwise of the population. Zero if there is none.
    Index period = 0;
    /// How far it moves in a period. Of linear growth, how far its front does.
    Point displacement;

    // The rest are for a pattern that repeats, but for the code of linear growth.

    /// Catagolue's name for it. Empty if the rule or the grid has none.
    std::string apgcode;
    /// The births and deaths in a generation, on average.
    double heat = 0;
    /// Of the cells that ever live, the share that ever change.
    double volatility = 0;
    Index leastPopulation = 0;
    Index mostPopulation = 0;
    /// Holds every phase, if it moves along with the pattern from where that is now.
    Region envelope;

    bool repeats() const {
        return kind == Kind::StillLife || kind == Kind::Oscillator || kind == Kind::Spaceship;
    }
};

std::string_view nameOf(Identity::Kind kind);

/// "c/4 diagonal", "2c/7 orthogonal" or "(2,1)c/6 oblique". Empty unless it is a spaceship.
std::string speedOf(const Identity& identity);

/// The facts for people to read: a name and a text for each.
std::vector<std::pair<std::string, std::string>> factsOf(const Identity& identity);

} // namespace tessera
